// The program that workbook.ts runs. It reads the workbook that its argument names, and writes the cells to its output.
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { serialize } from 'node:v8';
import type * as Xlsx from '@e965/xlsx';
import yauzl from 'yauzl';
import { errorMessage } from '../system/errors.js';
import { dateOfSerial } from './dates.js';
import { tidy, type GridRow } from './grid.js';

export type WorkbookResult =
  | { readonly kind: 'read'; readonly sheets: readonly { readonly title: string; readonly rows: GridRow[] }[] }
  | { readonly kind: 'unreadable'; readonly cause: string }
  | { readonly kind: 'too-large' };

// Only the CommonJS build of SheetJS loads the code pages of old XLS files by itself.
const xlsx = createRequire(import.meta.url)('@e965/xlsx') as typeof Xlsx;
const { is_date: isDateFormat } = xlsx.SSF as { is_date: (format: string) => boolean };

const MAX_BYTES = 200e6;
const DAYS_FROM_1900_TO_1904 = 1462;

async function unpackedSize(bytes: Buffer): Promise<number> {
  if (bytes.toString('latin1', 0, 2) !== 'PK') return bytes.length;
  const zip = await promisify<Buffer, yauzl.ZipFile>(yauzl.fromBuffer)(bytes);
  let size = 0;
  zip.on('entry', (entry: yauzl.Entry) => (size += entry.uncompressedSize));
  await once(zip, 'end');
  return size;
}

/** A date comes out in ISO 8601, however it is displayed. `shift` is added to the workbook's day numbers. */
function textOf(cell: Xlsx.CellObject | undefined, shift: number): string {
  if (cell?.t === 'e') return '#ERROR!';
  const format = String(cell?.z ?? '');
  if (typeof cell?.v !== 'number' || !isDateFormat(format)) return tidy(String(cell?.v ?? ''));
  const date = new Date(dateOfSerial(cell.v + shift)).toJSON()?.replace('T00:00:00.000Z', '') ?? String(cell.v);
  // A spreadsheet turns "2024-03" into the first of March, and shows it with no day.
  return /d/i.test(format) ? date : date.replace(/-01$/, '');
}

function* rowsOf(sheet: Xlsx.WorkSheet | undefined, shift: number): Generator<GridRow> {
  const rows: ((Xlsx.CellObject | undefined)[] | undefined)[] = sheet?.['!data'] ?? [];
  // A cell that is merged downwards counts for each of its rows.
  for (const { s: first, e: last } of sheet?.['!merges'] ?? []) {
    const cell = rows[first.r]?.[first.c];
    for (const row of rows.slice(first.r, last.r + 1)) if (row && cell) row[first.c] = cell;
  }
  for (const [place, row = []] of rows.entries()) {
    const cells = Array.from(row, (cell) => textOf(cell, shift));
    const links = Array.from(row, (cell) => cell?.l?.Target.replaceAll('&amp;', '&'));
    if (cells.some(Boolean)) yield { number: place + 1, cells, links };
  }
}

async function read(file: string): Promise<WorkbookResult> {
  if (statSync(file).size > MAX_BYTES) return { kind: 'too-large' };
  const bytes = readFileSync(file);
  if ((await unpackedSize(bytes)) > MAX_BYTES) return { kind: 'too-large' };
  const valuesOnly = { cellHTML: false, cellText: false, cellFormula: false };
  const book = xlsx.read(bytes, { ...valuesOnly, dense: true, cellNF: true, UTC: true });
  const shift = book.Workbook?.WBProps?.date1904 ? DAYS_FROM_1900_TO_1904 : 0;
  const sheets = book.SheetNames.map((title) => ({ title, rows: [...rowsOf(book.Sheets[title], shift)] }));
  return { kind: 'read', sheets };
}

const result = await read(process.argv[2] ?? '').catch((error: unknown): WorkbookResult => ({
  kind: 'unreadable',
  cause: errorMessage(error),
}));
process.stdout.write(serialize(result));
