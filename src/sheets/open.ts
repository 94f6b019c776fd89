// This folder reads the tables that people save, and writes tables for them. A file is opened here as one or more
// `CellGrid`s: rows of text cells, from CSV (text-grid.ts), JSON Lines or a workbook. table.ts finds a header and named
// columns in a grid, and url-list.ts finds addresses in one. cells.ts, address.ts and dates.ts say what a cell means.
// writers/ goes the other way, from rows to CSV, JSON Lines, XLSX and Parquet.
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { InputError } from '../system/errors.js';
import { tableText } from '../system/saved-text.js';
import type { CellGrid } from './grid.js';
import { jsonGrid, textGrid } from './text-grid.js';
import { workbookGrids } from './workbook.js';

const HEAD_BYTES = 4096;
/** Node reads no larger file at once. */
const MAX_TEXT_BYTES = 2e9;

/** How a ZIP file (XLSX, ODS) and an OLE file (XLS) start. */
const WORKBOOK = /^(?:PK\x03\x04|\xd0\xcf\x11\xe0)/;
/** How PDF, Parquet, gzip and RTF start. */
const OTHER_FORMAT = /^(?:%PDF|PAR1|\x1f\x8b|\{\\rtf)/;
const BINARY = /[\x01-\x08]/;
const JSON_LINES = /^\s*\{\s*"/;

/** The first bytes of a file that a user named. */
export function headOf(file: string, name = file): Buffer {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new InputError(`There is no file ${name}.`, 'Check its name and its folder.');
  if (!stats.isFile()) throw new InputError(`${name} is not a file.`, 'Name a saved file, not a folder or a pipe.');
  const descriptor = openSync(file, 'r');
  try {
    const head = Buffer.alloc(HEAD_BYTES);
    return head.subarray(0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}

const notATable = (name: string): InputError =>
  new InputError(`${name} is not a table or a list.`, 'Save it as CSV, XLSX or plain text.');

/** The sheets of a file, whose kind is told by its content. `name` is how messages name it. */
export function gridsOf(file: string, name = file): CellGrid[] {
  const head = headOf(file, name).toString('latin1');
  if (WORKBOOK.test(head)) return workbookGrids(file, name);
  if (OTHER_FORMAT.test(head)) throw notATable(name);
  if (statSync(file).size > MAX_TEXT_BYTES) {
    throw new InputError(`${name} is larger than 2 GB.`, 'Divide it into several files.');
  }

  const text = tableText(readFileSync(file));
  const [start = ''] = text;
  if (BINARY.test(start.slice(0, HEAD_BYTES))) throw notATable(name);
  return [JSON_LINES.test(start) ? jsonGrid(text, name) : textGrid(text, name)];
}
