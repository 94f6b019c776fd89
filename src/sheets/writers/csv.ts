import { stringify, type Options } from 'csv-stringify/sync';
import type { Cell, Row } from '../../model/table.js';
import { escapeFormula } from '../formulas.js';
import type { Sheet } from './format.js';

const OPTIONS: Options = { cast: { string: escapeFormula, boolean: String }, quoted_match: /\r/ };

/** Lines of CSV, in which no cell runs as a formula. All CSV that we write comes from here. */
export const csvLines = (lines: readonly (readonly (Cell | undefined)[])[]): string => stringify([...lines], OPTIONS);

const csvRows = (names: readonly string[], rows: readonly Row[]): string =>
  csvLines(rows.map((row) => names.map((name) => row[name])));

/** A small table as CSV. The keys of its first row are the header. */
export function csvOf(rows: readonly Row[]): string {
  if (rows[0] === undefined) return '';
  const names = Object.keys(rows[0]);
  return csvLines([names]) + csvRows(names, rows);
}

export async function* encode({ columns, batches }: Sheet): AsyncIterable<string> {
  const names = columns.map(({ name }) => name);
  yield csvLines([names]);
  for await (const rows of batches) yield csvRows(names, rows);
}
