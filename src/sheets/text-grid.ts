import { CsvError, parse } from 'csv-parse/sync';
import { InputError } from '../system/errors.js';
import { unescapeFormula } from './formulas.js';
import { faultAt, tidy, type CellGrid, type GridRow } from './grid.js';

/** The most characters that one line, or one row, may hold. */
const LONGEST_ROW = 4 << 20;

/** Excel's note of the separator, a code fence, or the rule under a Markdown table's header. */
const DECORATION = /^\s*(?:"?sep=."?\s*$|```|\|?\s*:?---[-\s|:]*$)/;

/** The parser leaves the quotes on a cell that has spaces after its closing quote. */
const QUOTED_AND_PADDED = /^"(.*)"\s+$/s;

/** The whole lines in each block of a text, whatever ends them. */
function* linesByBlock(text: Iterable<string>, name: string): Generator<string[]> {
  let rest = '';
  for (const block of text) {
    // A carriage return at the very end may be half of a pair.
    const lines = (rest + block).split(/\r?\n|\r(?!$)/);
    rest = lines.pop() ?? '';
    if (lines.length > 0) yield lines;
    if (rest.length > LONGEST_ROW) {
      throw new InputError(`${name} has a line of more than 4 MB.`, 'Check that it is a table or a list.');
    }
  }
  yield [rest.replace(/\r$/, '')];
}

/** The records in some lines of CSV. If they end inside quotes, the last record is left out. */
function recordsIn(csv: string, separator: string): string[][] {
  const options = {
    delimiter: separator,
    record_delimiter: '\n',
    ltrim: separator !== ' ',
    relax_quotes: true,
    relax_column_count: true,
  };
  try {
    return parse(csv, options);
  } catch (error) {
    if (!(error instanceof CsvError) || error.code !== 'CSV_QUOTE_NOT_CLOSED') throw error;
    const whole = Number(error.records);
    return whole > 0 ? parse(csv, { ...options, to: whole }) : [];
  }
}

const linesIn = (record: readonly string[]): number =>
  record.reduce((lines, cell) => (cell.includes('\n') ? lines + cell.split('\n').length - 1 : lines), 1);

function cleanCells(record: readonly string[], separator: string | undefined): string[] {
  const cells = record.map((cell) => {
    const inQuotes = separator && cell.startsWith('"') ? QUOTED_AND_PADDED.exec(cell)?.[1] : undefined;
    return unescapeFormula(tidy(inQuotes ?? cell));
  });
  // Columns that are lined up with spaces have many between them.
  return separator === ' ' ? cells.filter(Boolean) : cells;
}

function* rowsOf(text: Iterable<string>, sheet: string, separator: string | undefined): Generator<GridRow> {
  let number = 1;
  /** The lines of a record whose quotes are still open. */
  let open: string[] = [];
  for (const block of linesByBlock(text, sheet)) {
    const lines = open.concat(block.map((line) => (DECORATION.test(line) ? '' : line)));
    const records =
      separator === undefined ? lines.map((line) => [line]) : recordsIn(`${lines.join('\n')}\n`, separator);
    const first = number;
    for (const record of records) {
      const cells = cleanCells(record, separator);
      if (cells.some(Boolean)) yield { number, cells };
      number += linesIn(record);
    }
    open = lines.slice(number - first);
    if (open.join('').length > LONGEST_ROW) break;
  }
  if (open.length > 0) {
    const advice = 'Close it. If the file was cut short, save it again.';
    throw faultAt({ sheet, row: number }, 'a quotation mark is never closed.', advice);
  }
}

/** CSV, TSV and the like. The text is parsed anew, a block at a time, whenever its rows are asked for. */
export const textGrid = (text: Iterable<string>, name: string): CellGrid => ({
  name,
  separators: ['\t', ',', ';', '|', ' '],
  rows: (separator) => rowsOf(text, name, separator),
});

function cellOf(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (Array.isArray(value)) return value.map(cellOf).join(' ');
  return typeof value === 'string' ? tidy(value) : JSON.stringify(value);
}

function objectAt(sheet: string, row: number, line: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(line);
    if (value instanceof Object) return value as Record<string, unknown>;
  } catch {
    // Reported below, with its row.
  }
  throw faultAt({ sheet, row }, 'this is not a JSON object.', 'JSON Lines has one whole object on each line.');
}

function* objectsOf(text: Iterable<string>, sheet: string): Generator<[row: number, Record<string, unknown>]> {
  let row = 0;
  for (const lines of linesByBlock(text, sheet)) {
    for (const line of lines) {
      row += 1;
      if (line.trim() !== '') yield [row, objectAt(sheet, row, line)];
    }
  }
}

/** JSON Lines, with the keys of all its objects as a header. */
export function jsonGrid(text: Iterable<string>, name: string): CellGrid {
  const found = new Set<string>();
  for (const [, object] of objectsOf(text, name)) for (const key in object) found.add(key);
  const keys = [...found];
  return {
    name,
    separators: [undefined],
    *rows(): Generator<GridRow> {
      yield { number: 0, cells: keys };
      for (const [number, object] of objectsOf(text, name)) {
        yield { number, cells: keys.map((key) => cellOf(object[key])) };
      }
    },
  };
}
