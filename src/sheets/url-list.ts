import { InputError } from '../system/errors.js';
import { URL_HEADINGS, addressOf, adviceOnAddress } from './address.js';
import { faultAt, keyword, opening, quoted, type CellGrid, type GridRow } from './grid.js';
import { gridsOf } from './open.js';

const HEADINGS = ['url', ...URL_HEADINGS].map(keyword);
const BULLET = /^(?:[-*•]|\d+[.)]|#\d+[.):]?)\s+/;
const SCHEME = /https?:\/\//i;

/** The addresses in a cell, which may be numbered, or have words around them. */
function addressesIn(cell: string): string[] {
  const text = cell.replace(BULLET, '');
  const whole = /\s/.test(text) && !text.startsWith('[') ? undefined : addressOf(text.replace(/[,;]+$/, ''));
  if (whole) return [whole];
  // What follows " #" is a note, unless the first address is still to come: then it is a hashtag in a title.
  const firstAddress = Math.max(0, text.search(SCHEME));
  const hasAddressFirst = /^\S*(?:\/|www\.)/.test(text);
  const kept = hasAddressFirst ? 0 : firstAddress;
  const words = (text.slice(0, kept) + text.slice(kept).replace(/\s#.*/, '')).split(/\s+|[,;](?=https?:\/\/)/);
  return words
    .filter((word, place) => /^[<"“]?(?:https?:\/\/|www\.)/i.test(word) || (place === 0 && word.includes('/')))
    .flatMap((word) => addressOf(word.replace(/[,;]+$/, '')) ?? []);
}

const isAddress = (cell: string): boolean => /\w\.\w/.test(cell) && addressOf(cell) !== undefined;

/** The column of URLs, if the row is a header. A result whose title is "Links" is none: it has an address too. */
function urlColumnOf({ cells }: GridRow): number | undefined {
  const keys = cells.map((cell) => (cell.includes('.') ? '' : keyword(cell)));
  const column = HEADINGS.map((heading) => keys.indexOf(heading)).find((place) => place >= 0);
  return column === undefined || cells.some(isAddress) ? undefined : column;
}

/**
 * A row that starts with `#` is a note, but a result may start so too: with its rank, or with a hashtag in its title.
 * A result that was taken for a note would count as forgotten, so only clear notes are skipped.
 */
function isNote({ cells, links = [] }: GridRow): boolean {
  const [first = '', ...others] = cells;
  if (!first.startsWith('#')) return false;
  const isCommentedOut = /^#+\s*(?:https?:\/\/|www\.)/i.test(first) || isAddress(first.replace(/^#+\s*/, ''));
  if (isCommentedOut) return true;
  if (links.some(Boolean) || others.some((cell) => SCHEME.test(cell) || isAddress(cell))) return false;
  return /^#+\s/.test(first) || addressesIn(first).length === 0;
}

/** A comma may be part of a URL, so it divides cells only where the file shows itself to be a table. */
function divides(grid: CellGrid, separator: string): boolean {
  let rows: GridRow[];
  try {
    rows = opening(grid, separator);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return false;
  }
  if (rows.some((row) => row.cells.length > 1 && urlColumnOf(row) !== undefined)) return true;
  const listed = rows.filter(({ cells }) => cells.some(isAddress));
  if (listed.length === 0 || listed.some(({ cells }) => cells.length === 1)) return false;
  if (separator === '\t' || listed.some(({ cells: [first = ''] }) => !addressOf(first))) return true;
  return /\.csv$/i.test(grid.name) || listed.some(({ cells }) => cells.slice(1).some((cell) => /\s/.test(cell)));
}

/** The addresses in some places of a row. A cell of a table may be one address with spaces or commas in it. */
function urlsAt({ cells, links }: GridRow, places: readonly number[], isTable: boolean): string[] {
  const found = places.map((at) => {
    const cell = cells[at] ?? '';
    const whole = isTable && addressOf(cell);
    const written = whole ? [whole] : addressesIn(cell);
    return { isFull: SCHEME.test(cell), urls: written.length > 0 ? written : addressesIn(links?.[at] ?? '') };
  });
  // Beside a full address, a cell such as "report.pdf" is a title.
  const full = found.flatMap(({ isFull, urls }) => (isFull ? urls : []));
  return full.length > 0 ? full : (found.find(({ urls }) => urls.length > 0)?.urls ?? []);
}

/** Text with tabs is often saved with no quoting, so a title that starts with `"` can swallow the rows after it. */
function requireNoSwallowedRow(grid: CellGrid, { number, cells }: GridRow): void {
  if (!cells.some((cell) => /\thttps?:\/\/.*\n/.test(cell))) return;
  const advice = 'Remove the mark, or save the list as CSV.';
  throw faultAt({ sheet: grid.name, row: number }, 'a quotation mark joins it to the rows after it.', advice);
}

function* urlsIn(grid: CellGrid): Generator<string> {
  const separator = grid.separators.find((each) => each !== undefined && each !== ' ' && divides(grid, each));
  const header = opening(grid, separator).find((row) => urlColumnOf(row) !== undefined);
  const column = header && urlColumnOf(header);
  let hasBegun = false;
  for (const row of grid.rows(separator)) {
    const { number, cells, links } = row;
    const isAboveHeader = header !== undefined && number < header.number;
    if (isNote(row) || urlColumnOf(row) !== undefined || (isAboveHeader && cells.length > 1)) continue;
    requireNoSwallowedRow(grid, row);

    const places = column === undefined ? [...cells.keys()] : [column];
    const urls = urlsAt(row, places, separator !== undefined || links !== undefined);
    const text = places.flatMap((at) => cells[at] || []).join(' ');
    const mayBeTitle = header ? isAboveHeader : !hasBegun && !text.includes('://');
    if (urls.length === 0 && text !== '' && !mayBeTitle) {
      const advice = adviceOnAddress(text, 'Fix it, or start the row with "# " to make it a note.');
      throw faultAt({ sheet: grid.name, row: number }, `${quoted(text)} is not an http or https address.`, advice);
    }
    hasBegun ||= urls.length > 0;
    yield* urls;
  }
}

/**
 * The distinct URLs in a list as a person saved it: plain text, CSV or a workbook, with or without titles and a header.
 * They come as identities, in the file's order. `name` is how messages name the file.
 */
export function readUrlList(file: string, name = file): string[] {
  const urls = new Set<string>();
  for (const grid of gridsOf(file, name)) for (const url of urlsIn(grid)) urls.add(url);
  if (urls.size > 0) return [...urls];
  throw new InputError(`${name} lists no URL.`, 'Write one address on each line, or head a column "url".');
}
