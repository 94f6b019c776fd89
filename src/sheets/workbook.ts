import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as Xlsx from '@e965/xlsx';
import type * as Fflate from 'fflate';
import { InputError, errorMessage } from '../system/errors.js';
import { dateOfSerial } from './dates.js';
import { tidy, type Grid, type GridRow } from './grid.js';

// Loaded only for a workbook, and at once, since a study's judgements are read as it opens.
const require = createRequire(import.meta.url);

/** A workbook is read into memory, where it takes about five times the room of its XML. */
const MAX_BYTES = 200e6;
const DAYS_FROM_1900_TO_1904 = 1462;

function expandedSize(bytes: Buffer): number {
  if (bytes.toString('latin1', 0, 2) !== 'PK') return bytes.length;
  let size = 0;
  (require('fflate') as typeof Fflate).unzipSync(bytes, { filter: (entry) => (size += entry.originalSize) < 0 });
  return size;
}

function open(xlsx: typeof Xlsx, file: string, name: string): Xlsx.WorkBook {
  const bytes = statSync(file).size <= MAX_BYTES && readFileSync(file);
  // SheetJS prints its doubts about the number formats in every file from LibreOffice, and the library must be silent.
  const methods = { ...console };
  Object.assign(console, { error: () => {} });
  try {
    if (bytes && expandedSize(bytes) <= MAX_BYTES) {
      return xlsx.read(bytes, {
        dense: true,
        cellNF: true,
        cellHTML: false,
        cellText: false,
        cellFormula: false,
        UTC: true,
      });
    }
  } catch (error) {
    const message = `${name} cannot be read as a workbook: ${errorMessage(error)}.`;
    throw new InputError(message, 'Save it again as XLSX or CSV, with no password.', { cause: error });
  } finally {
    Object.assign(console, methods);
  }
  throw new InputError(`${name} holds more than 200 MB of cells.`, 'Save it as CSV, which may be of any size.');
}

/** The sheets of an XLSX, XLS or ODS file. A date comes out in ISO 8601, however it is displayed. */
export function workbookGrids(file: string, name: string): Grid[] {
  const xlsx = require('@e965/xlsx') as typeof Xlsx;
  const book = open(xlsx, file, name);
  const shift = book.Workbook?.WBProps?.date1904 ? DAYS_FROM_1900_TO_1904 : 0;
  const { is_date: isDate } = xlsx.SSF as { is_date: (format: string) => boolean };

  function textOf(cell: Xlsx.CellObject | undefined): string {
    if (cell?.t === 'e') return '#ERROR!';
    const format = String(cell?.z ?? '');
    if (typeof cell?.v !== 'number' || !isDate(format)) return tidy(String(cell?.v ?? ''));
    const date = new Date(dateOfSerial(cell.v + shift)).toJSON()?.replace('T00:00:00.000Z', '') ?? String(cell.v);
    // A spreadsheet turns "2024-03" into the first of March, and shows it with no day.
    return /d/i.test(format) ? date : date.replace(/-01$/, '');
  }

  function* rowsOf(sheet: Xlsx.WorkSheet | undefined): Generator<GridRow> {
    const rows: (Xlsx.CellObject[] | undefined)[] = sheet?.['!data'] ?? [];
    // A cell that is merged downwards speaks for each of its rows.
    for (const { s: first, e: last } of sheet?.['!merges'] ?? []) {
      const cell = rows[first.r]?.[first.c];
      for (const row of rows.slice(first.r, last.r + 1)) if (row && cell) row[first.c] = cell;
    }
    for (const [place, row = []] of rows.entries()) {
      const cells = Array.from(row, textOf);
      const links = Array.from(row, (cell?: Xlsx.CellObject) => cell?.l?.Target.replaceAll('&amp;', '&'));
      if (cells.some(Boolean)) yield { number: place + 1, cells, links };
    }
  }

  return book.SheetNames.map((title) => ({
    name: book.SheetNames.length > 1 ? `${name}, sheet "${title}"` : name,
    separators: [undefined],
    rows: () => rowsOf(book.Sheets[title]),
  }));
}
