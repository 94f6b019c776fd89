import { InputError } from '../system/errors.js';

export interface GridRow {
  /** As an editor or a spreadsheet numbers it, from 1. */
  readonly number: number;
  readonly cells: readonly string[];
  /** For each cell of a workbook, the target of its hyperlink. */
  readonly links?: readonly (string | undefined)[];
}

/** A text file, or one sheet of a workbook. */
export interface CellGrid {
  /** How messages name it. */
  readonly name: string;
  /** The ways in which its rows might be divided into cells, likeliest first. A workbook has only `undefined`. */
  readonly separators: readonly (string | undefined)[];
  /** Its rows that are not empty. Text that is given no separator has one cell to a line. */
  rows(separator: string | undefined): Iterable<GridRow>;
}

/** A row of a named grid. */
export interface Place {
  readonly sheet: string;
  readonly row: number;
}

export const faultAt = ({ sheet, row }: Place, message: string, advice?: string): InputError =>
  new InputError(`${sheet}, row ${row}: ${message}`, advice);

const LONGEST_QUOTATION = 200;

/** A cell, short enough for a message. */
export const quoted = (cell: string): string =>
  `"${cell.length > LONGEST_QUOTATION ? `${cell.slice(0, LONGEST_QUOTATION)}…` : cell}"`;

const PLAIN = /^[!-~]*$/;
const PADDING = /^[\s\0\u200b\u2060]+|(?<![\s\0\u200b\u2060])[\s\0\u200b\u2060]+$/g;

/** A cell without what nobody sees: padding, and the choice between composed and separate accents. */
export const tidy = (cell: string): string => (PLAIN.test(cell) ? cell : cell.replace(PADDING, '').normalize());

/** A heading or keyword, whatever its case, width and punctuation. */
export const keyword = (cell: string): string =>
  cell
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

const OPENING_ROWS = 100;

/** The first rows of a grid, in which its header is sought. */
export function opening(grid: CellGrid, separator: string | undefined): GridRow[] {
  const rows: GridRow[] = [];
  for (const row of grid.rows(separator)) if (rows.push(row) === OPENING_ROWS) break;
  return rows;
}
