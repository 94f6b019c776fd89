import { column, type Column, type Row } from '../../analysis/tables/table.js';
import type { Sheet } from '../../sheets/writers/format.js';
import { workbookOf } from '../../sheets/writers/xlsx.js';
import { VERSION } from '../../system/version.js';
import type { Report } from '../model.js';

export interface WorkbookContents {
  /** What identifies the results, beside their title, their extent and the version. */
  readonly about: Readonly<Record<string, string | undefined>>;
  /** The columns of one of the report's tables. A table that has none gets no sheet. */
  columnsOf(table: string): readonly Column[] | undefined;
}

const textColumns = (...names: string[]): Column[] => names.map((name) => column(name, 'string', ''));

const sheetOf = (name: string, columns: readonly Column[], rows: readonly Row[]): Sheet => ({
  name,
  columns,
  batches: [rows],
});

/**
 * A sheet for each of the report's tables that has rows, between one on the study and one that explains every column.
 */
export function writeWorkbook(report: Report, contents: WorkbookContents): Promise<Uint8Array> {
  const tables = Object.entries(report.tables).flatMap(([name, rows]) => {
    const columns = contents.columnsOf(name);
    return columns && rows.length > 0 ? { name, rows, columns } : [];
  });
  const about = Object.entries({
    Topic: report.title,
    Extent: report.extent,
    ...contents.about,
    Software: `topictrail ${VERSION}`,
  }).map(([item, value]) => ({ item, value: value ?? null }));
  const meanings = tables.flatMap(({ name: sheet, columns }) =>
    columns.map(({ name, description }) => ({ sheet, column: name, meaning: description })),
  );
  return workbookOf([
    sheetOf('about', textColumns('item', 'value'), about),
    ...tables.map(({ name, columns, rows }) => sheetOf(name, columns, rows)),
    sheetOf('columns', textColumns('sheet', 'column', 'meaning'), meanings),
  ]);
}
