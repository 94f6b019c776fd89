import type { Cell, Column, Row } from '../../model/table.js';
import { InputError } from '../../system/errors.js';
import { serialOfDate } from '../dates.js';
import { escapeFormula } from '../formulas.js';
import { zipped, type ZipEntry } from '../../system/zip.js';
import type { Sheet } from './format.js';
import { DECLARATION, NAMESPACE, STYLE, partsAround, sheetPath } from './xlsx-parts.js';

// Written here because the libraries hold a whole workbook in memory. These are Excel's limits.
const SHEET_ROWS = 1_048_576;
const CELL_LENGTH = 32_767;

const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** What XML cannot hold is written as `_x0007_`, and so is the start of any text that looks like that. */
const escape = (text: string): string =>
  text.replace(
    /[&<>\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[\da-f]{4}_)/gi,
    (found) => ENTITIES[found] ?? `_x${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );

const letters = (place: number): string =>
  (place < 26 ? '' : letters(Math.floor(place / 26) - 1)) + String.fromCharCode(65 + (place % 26));

function textCell(at: string, text: string, style = escapeFormula(text) === text ? 0 : STYLE.literal): string {
  if (text.length > CELL_LENGTH) {
    const message = `The cell ${at} has ${text.length} characters, more than a spreadsheet holds: ${text.slice(0, 60)}…`;
    throw new InputError(message, 'Export the table as csv, jsonl or parquet.');
  }
  const space = text === text.trim() ? '' : ' xml:space="preserve"';
  return `<c r="${at}"${style ? ` s="${style}"` : ''} t="inlineStr"><is><t${space}>${escape(text)}</t></is></c>`;
}

function cellXml(at: string, cell: Cell | undefined, type: Column['type']): string {
  if (cell === null || cell === undefined) return '';
  if (typeof cell === 'boolean') return `<c r="${at}" t="b"><v>${Number(cell)}</v></c>`;
  if (typeof cell === 'number')
    return Number.isFinite(cell) ? `<c r="${at}"><v>${cell}</v></c>` : textCell(at, `${cell}`);
  if (type === 'datetime') return `<c r="${at}" s="${STYLE.datetime}"><v>${serialOfDate(Date.parse(cell))}</v></c>`;
  return textCell(at, cell);
}

function opening(columns: readonly Column[], rows: readonly Row[]): string {
  const widths = columns.map(({ name, type }, i) => {
    const lengths = rows.map((row) => (type === 'number' ? 10 : String(row[name] ?? '').length));
    const width = Math.min(60, Math.max(10, name.length, ...lengths) + 2);
    return `<col min="${i + 1}" max="${i + 1}" width="${width}" customWidth="1"/>`;
  });
  const frozen = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
  const headings = columns.map(({ name }, i) => textCell(`${letters(i)}1`, name, STYLE.heading));
  return (
    `${DECLARATION}<worksheet ${NAMESPACE}><sheetViews><sheetView workbookViewId="0">${frozen}</sheetView></sheetViews>` +
    `<cols>${widths.join('')}</cols><sheetData><row r="1">${headings.join('')}</row>`
  );
}

async function* entriesOf({ name, columns, batches }: Sheet, sheetRows: number): AsyncIterable<ZipEntry> {
  const source = batches[Symbol.asyncIterator]();
  const nextBatch = async (): Promise<readonly Row[]> => ((await source.next()).value as Row[] | undefined) ?? [];
  const lettered = columns.map((column, i) => ({ ...column, letter: letters(i) }));
  const rowXml = (row: Row, number: number): string =>
    `<row r="${number}">${lettered.map((c) => cellXml(c.letter + number, row[c.name], c.type)).join('')}</row>`;
  let waiting = await nextBatch();

  async function* sheet(): AsyncIterable<string> {
    yield opening(columns, waiting);
    for (let written = 1; waiting.length > 0 && written < sheetRows;) {
      const rows = waiting.slice(0, sheetRows - written);
      yield rows.map((row) => rowXml(row, ++written)).join('');
      waiting = rows.length < waiting.length ? waiting.slice(rows.length) : await nextBatch();
    }
    yield '</sheetData></worksheet>';
  }

  const titles: string[] = [];
  try {
    do {
      yield { name: `xl/${sheetPath(titles.length)}`, content: sheet() };
      titles.push(titles.length === 0 ? name : `${name} ${titles.length + 1}`);
    } while (waiting.length > 0);
  } finally {
    await source.return?.();
  }
  yield* partsAround(titles);
}

/** A table that is too long for one sheet goes on in another, under the same header. */
export const encode = (sheet: Sheet, sheetRows = SHEET_ROWS): AsyncIterable<Uint8Array> =>
  zipped(entriesOf(sheet, sheetRows));
