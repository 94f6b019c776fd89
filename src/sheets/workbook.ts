import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { deserialize } from 'node:v8';
import { InputError } from '../system/errors.js';
import type { CellGrid } from './grid.js';
import type { WorkbookResult } from './workbook-process.js';

// The path holds from src/ as well as from dist/.
const READER = fileURLToPath(new URL('../../dist/sheets/workbook-process.js', import.meta.url));

/**
 * The sheets of an XLSX, XLS or ODS file. SheetJS reads it in a process of its own, since it prints warnings for every
 * file from LibreOffice, and since it needs about five times the size of the cells in memory.
 */
export function workbookGrids(file: string, name: string): CellGrid[] {
  const { stdout, status, error } = spawnSync(process.execPath, [READER, file], {
    stdio: ['ignore', 'pipe', 'ignore'],
    maxBuffer: Infinity,
  });
  if (error) throw error;
  const result = status === 0 ? (deserialize(stdout) as WorkbookResult) : undefined;
  if (result?.kind === 'too-large') {
    throw new InputError(`${name} holds more than 200 MB of cells.`, 'Save it as CSV, which may be of up to 2 GB.');
  }
  if (result?.kind !== 'read') {
    const message = `${name} cannot be read as a workbook: ${result?.cause ?? 'its reader was stopped'}.`;
    throw new InputError(message, 'Save it again as XLSX or CSV, with no password.');
  }
  return result.sheets.map(({ title, rows }) => ({
    name: result.sheets.length > 1 ? `${name}, sheet "${title}"` : name,
    separators: [undefined],
    rows: () => rows,
  }));
}
