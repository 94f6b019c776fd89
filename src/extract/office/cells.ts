import * as XLSX from '@e965/xlsx';
import * as codePages from '@e965/xlsx/dist/cpexcel';
import type { PartialExtraction } from '../context.js';
import { shortfallOf } from '../shortfall.js';
import { lines } from './text.js';

XLSX.set_cptable(codePages);

function cellText(cell: XLSX.CellObject | undefined): string {
  const comments = cell?.c?.map(({ t }) => t) ?? [];
  return [cell?.w ?? cell?.v?.toString() ?? '', ...comments].join(' ');
}

/** Every sheet's name and cells, with numbers and dates as they are shown. */
export function readCells(bytes: Buffer): PartialExtraction {
  const { SheetNames, Sheets } = XLSX.read(bytes, { dense: true, cellFormula: false, cellHTML: false });
  const sheets = SheetNames.map((name) => {
    const rows = (Sheets[name]?.['!data'] ?? []) as XLSX.CellObject[][];
    // The arrays are sparse, and `filter` skips their holes.
    return lines(
      name,
      rows.filter(Boolean).map((row) => row.filter(Boolean).map(cellText).join('\t')),
    );
  });
  // SheetJS skips a sheet that it cannot parse.
  const lost = SheetNames.find((name) => !Sheets[name]);
  return {
    text: lines(sheets),
    reader: 'sheetjs',
    ...(lost === undefined ? {} : shortfallOf('damaged', `the sheet "${lost}" cannot be read`)),
  };
}

/** A page header or footer without its codes for place, font and page number. */
export const withoutCodes = (header: string): string =>
  header.replace(/&(?:"[^"]*"|\d+|K[\da-f+-]{6}|([LCRPNDTFAZG&])|.)/gi, (_, apart) => (apart ? ' ' : '')).trim();
