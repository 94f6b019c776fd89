import { unescapeFormula } from './formulas.js';
import { faultAt, tidy, type Grid, type GridRow } from './grid.js';
import { LONGEST_ROW, linesOf } from './lines.js';

/** Excel's note of the separator, a code fence, or the rule under a Markdown table's header. */
const DECORATION = /^\s*(?:"?sep=."?\s*$|```|\|?\s*:?---[-\s|:]*$)/;

/** Divides a record as RFC 4180 does, but allows spaces around quotes. Gives nothing while a quote is open. */
function cellsOf(record: string, separator: string): string[] | undefined {
  if (!record.includes('"')) return record.split(separator);
  const cells: string[] = [];
  for (let at = 0; at <= record.length;) {
    let start = at;
    let inQuotes = '';
    while (record[start] === ' ' && separator !== ' ') start += 1;
    if (record[start] === '"') {
      let close = record.indexOf('"', start + 1);
      while (close >= 0 && record[close + 1] === '"') close = record.indexOf('"', close + 2);
      if (close < 0) return undefined;
      inQuotes = record.slice(start + 1, close).replaceAll('""', '"');
      start = close + 1;
    }
    const next = record.indexOf(separator, start);
    const end = next < 0 ? record.length : next;
    cells.push(inQuotes + record.slice(start, end));
    at = end + 1;
  }
  return cells;
}

function* rowsOf(file: string, sheet: string, separator: string | undefined): Generator<GridRow> {
  const unclosed = (row: number): Error =>
    faultAt({ sheet, row }, 'a quotation mark is never closed.', 'Close it. If the file was cut short, save it again.');
  let open: { number: number; text: string } | undefined;
  let number = 0;
  for (const line of linesOf(file, sheet)) {
    number += 1;
    if (!open && DECORATION.test(line)) continue;
    const record = open ? { ...open, text: `${open.text}\n${line}` } : { number, text: line };
    const mayEnd = !open || line.includes('"');
    const cells = separator === undefined ? [line] : mayEnd && cellsOf(record.text, separator);
    open = cells ? undefined : record;
    if (record.text.length > LONGEST_ROW) throw unclosed(record.number);
    if (!cells) continue;
    const clean = cells.map((cell) => unescapeFormula(tidy(cell)));
    // Columns that are lined up with spaces have many between them.
    if (clean.some(Boolean)) yield { number: record.number, cells: separator === ' ' ? clean.filter(Boolean) : clean };
  }
  if (open) throw unclosed(open.number);
}

/** CSV, TSV and their kin. The file is read anew, a block at a time, whenever its rows are asked for. */
export const textGrid = (file: string, name: string): Grid => ({
  name,
  separators: ['\t', ',', ';', '|', ' '],
  rows: (separator) => rowsOf(file, name, separator),
});
