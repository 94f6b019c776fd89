import writeExcelFile, { type Cell as ExcelCell, type Row as ExcelRow } from 'write-excel-file/node';
import type { Cell, Column, Row } from '../../model/table.js';
import { InputError } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import { escapeFormula } from '../formulas.js';
import type { Sheet } from './format.js';

/** A workbook is made in memory, where this many rows of 14 columns took 740 MB. */
export const MAX_ROWS = 250_000;
/** Excel's own limits. */
const MAX_CELL_LENGTH = 32_767;
const MAX_TITLE_LENGTH = 31;

const WIDTH = { least: 10, most: 60, padding: 2, rowsMeasured: 2000 };
const OTHER_FORMATS = 'Export the table as csv, jsonl or parquet.';

/**
 * What XML cannot hold, and the library would drop, and the start of any text that looks like Excel's escape for it.
 */
const NEEDS_ESCAPE = /[\0-\x08\x0b-\x1f\x7f-\x9f\ufffd-\uffff]|_(?=x[\da-f]{4}_)/gi;

const asExcelEscape = (character: string): string =>
  `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`;

function textCell(text: string, column: string): ExcelCell {
  if (text.length > MAX_CELL_LENGTH) {
    const size = counted(text.length, 'character');
    const message =
      `A cell of the column "${column}" has ${size}, more than a spreadsheet holds: ` + `${text.slice(0, 60)}…`;
    throw new InputError(message, OTHER_FORMATS);
  }
  const value = text.replace(NEEDS_ESCAPE, asExcelEscape);
  // The format "@" keeps a cell as text even after it is edited.
  return escapeFormula(text) === text ? value : { value, type: String, format: '@' };
}

function excelCell(cell: Cell | undefined, { name, type }: Column): ExcelCell {
  if (typeof cell === 'string') return type === 'datetime' ? new Date(cell) : textCell(cell, name);
  return typeof cell === 'number' && !Number.isFinite(cell) ? String(cell) : cell;
}

function widthOf({ name, type }: Column, rows: readonly Row[]): number {
  const lengths = type === 'number' ? [] : rows.map((row) => String(row[name] ?? '').length);
  return Math.min(WIDTH.most, Math.max(WIDTH.least, name.length, ...lengths) + WIDTH.padding);
}

/** A workbook with a sheet for each table. */
export async function workbookOf(tables: readonly Sheet[], maxRows = MAX_ROWS): Promise<Buffer> {
  const sheets = [];
  let count = 0;
  for (const { name, columns, batches } of tables) {
    const data: ExcelRow[] = [columns.map((column) => ({ value: column.name, fontWeight: 'bold' }))];
    let firstRows: readonly Row[] | undefined;
    for await (const rows of batches) {
      count += rows.length;
      if (count > maxRows) {
        throw new InputError(`"${name}" is too long for xlsx, which takes ${counted(maxRows, 'row')}.`, OTHER_FORMATS);
      }
      firstRows ??= rows.slice(0, WIDTH.rowsMeasured);
      for (const row of rows) data.push(columns.map((column) => excelCell(row[column.name], column)));
    }
    sheets.push({
      sheet: name.slice(0, MAX_TITLE_LENGTH),
      data,
      columns: columns.map((column) => ({ width: widthOf(column, firstRows ?? []) })),
      stickyRowsCount: 1,
      dateFormat: 'yyyy-mm-dd hh:mm:ss',
    });
  }
  return writeExcelFile(sheets).toBuffer();
}

export async function* encode(sheet: Sheet): AsyncIterable<Uint8Array> {
  yield await workbookOf([sheet]);
}
