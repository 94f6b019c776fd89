import type { Study } from '../../analysis/study.js';
import { TABLES } from '../../analysis/tables/catalog.js';
import { column, type Column, type Row } from '../../analysis/tables/table.js';
import type { Sheet } from '../../sheets/writers/format.js';
import { workbookOf } from '../../sheets/writers/xlsx.js';
import type { Report } from '../model.js';
import type { JsonReport } from './json.js';

const textColumns = (...names: string[]): Column[] => names.map((name) => column(name, 'string', ''));

const sheetOf = (name: string, columns: readonly Column[], rows: readonly Row[]): Sheet => ({
  name,
  columns,
  batches: [rows],
});

/** A sheet for each of the report's tables that has rows, between one on the study and one that explains every column. */
export function writeWorkbook(report: Report, json: JsonReport, study: Pick<Study, 'sources'>): Promise<Uint8Array> {
  const tables = Object.entries(report.tables).flatMap(([name, rows]) => {
    const table = TABLES.find((each) => each.name === name);
    return table && rows.length > 0 ? { name, rows, columns: table.columns(study) } : [];
  });
  const about = Object.entries({
    Topic: report.title,
    Query: report.query ?? null,
    Extent: report.extent,
    Facts: json.digest,
    Judgements: json.judgements?.digest ?? null,
    Software: `topictrail ${json.version}`,
  }).map(([item, value]) => ({ item, value }));
  const meanings = tables.flatMap(({ name: sheet, columns }) =>
    columns.map(({ name, description }) => ({ sheet, column: name, meaning: description })),
  );
  return workbookOf([
    sheetOf('about', textColumns('item', 'value'), about),
    ...tables.map(({ name, columns, rows }) => sheetOf(name, columns, rows)),
    sheetOf('columns', textColumns('sheet', 'column', 'meaning'), meanings),
  ]);
}
