import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { wideOrMarked } from '../extract/charset.js';
import { InputError } from '../system/errors.js';
import type { Grid } from './grid.js';
import { jsonGrid } from './json-grid.js';
import { textGrid } from './text-grid.js';
import { workbookGrids } from './workbook.js';

/** The first bytes of a file that a user named. */
export function headOf(file: string, name = file): Buffer {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new InputError(`There is no file ${name}.`, 'Check its name and its folder.');
  if (!stats.isFile()) throw new InputError(`${name} is not a file.`, 'Name a saved file, not a folder or a pipe.');
  const descriptor = openSync(file, 'r');
  try {
    const head = Buffer.alloc(4096);
    return head.subarray(0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}

/** The sheets of a file, whose kind is told by its content. `name` is how messages name it. */
export function gridsOf(file: string, name = file): Grid[] {
  const head = headOf(file, name);
  const start = head.toString('latin1');
  if (/^(?:PK\x03\x04|\xd0\xcf\x11\xe0)/.test(start)) return workbookGrids(file, name);
  if (/^(?:\xef\xbb\xbf)?\s*\{\s*"/.test(start)) return [jsonGrid(file, name)];
  if (/^(?:%PDF|PAR1|\x1f\x8b|\{\\rtf)/.test(start) || (!wideOrMarked(head) && /[\x01-\x08]/.test(start))) {
    throw new InputError(`${name} is not a table or a list.`, 'Save it as CSV, XLSX or plain text.');
  }
  return [textGrid(file, name)];
}
