import { InputError } from '../system/errors.js';
import { URL_HEADINGS, addressOf } from './address.js';
import { faultAt, keyword, opening, quoted, type Grid, type GridRow, type Place } from './grid.js';
import { gridsOf } from './open.js';

const HEADINGS = ['url', ...URL_HEADINGS].map(keyword);
const BULLET = /^(?:[-*•]|\d+[.)])\s+/;

/** The addresses in a cell, which may be numbered, or have words around them. */
function addressesIn(cell: string): string[] {
  const text = cell.replace(BULLET, '');
  const whole = /\s/.test(text) && !text.startsWith('[') ? undefined : addressOf(text.replace(/[,;]+$/, ''));
  if (whole) return [whole];
  const words = text.replace(/\s#.*/, '').split(/\s+|[,;](?=https?:\/\/)/);
  return words
    .filter((word, place) => /^[<"“]?(?:https?:\/\/|www\.)/i.test(word) || (place === 0 && word.includes('/')))
    .flatMap((word) => addressOf(word.replace(/[,;]+$/, '')) ?? []);
}

const headingIn = ({ cells }: GridRow): number =>
  HEADINGS.map((heading) => cells.findIndex((cell) => keyword(cell) === heading && !cell.includes('.'))).find(
    (place) => place >= 0,
  ) ?? -1;

/** A comma may be part of a URL, so it divides cells only where the file shows itself to be a table. */
function divides(grid: Grid, separator: string): boolean {
  let rows: GridRow[];
  try {
    rows = opening(grid, separator);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return false;
  }
  if (rows.some((row) => row.cells.length > 1 && headingIn(row) >= 0)) return true;
  const listed = rows.filter(({ cells }) => cells.some((cell) => /\w\.\w/.test(cell) && addressOf(cell)));
  if (listed.length === 0 || listed.some(({ cells }) => cells.length === 1)) return false;
  if (separator === '\t' || listed.some(({ cells: [first = ''] }) => !addressOf(first))) return true;
  return /\.csv$/i.test(grid.name) || listed.some(({ cells }) => cells.slice(1).some((cell) => /\s/.test(cell)));
}

function* urlsIn(grid: Grid): Generator<string> {
  const separator = grid.separators.find((each) => each !== undefined && each !== ' ' && divides(grid, each));
  const header = opening(grid, separator).find((row) => headingIn(row) >= 0);
  const column = header && headingIn(header);
  let hasBegun = false;
  for (const row of grid.rows(separator)) {
    const { number, cells, links } = row;
    if (cells[0]?.startsWith('#') || headingIn(row) >= 0 || (header && number < header.number && cells.length > 1))
      continue;
    const places = column === undefined ? [...cells.keys()] : [column];
    const isCell = separator !== undefined || links !== undefined;
    const found = places.map((at) => {
      const cell = cells[at] ?? '';
      const whole = isCell && addressOf(cell);
      const written = whole ? [whole] : addressesIn(cell);
      return written.length > 0 ? written : addressesIn(links?.[at] ?? '');
    });
    // Beside a full address, a cell such as "report.pdf" is a title.
    const full = found.filter((urls, i) => urls.length > 0 && /https?:\/\//i.test(cells[places[i] ?? 0] ?? ''));
    const urls = full.length > 0 ? full.flat() : (found.find((each) => each.length > 0) ?? []);
    const text = places.flatMap((at) => cells[at] || []).join(' ');
    if (
      urls.length === 0 &&
      text !== '' &&
      (hasBegun || header ? number > (header?.number ?? 0) : /:\/\//.test(text))
    ) {
      throw notAnAddress({ sheet: grid.name, row: number }, text);
    }
    hasBegun ||= urls.length > 0;
    yield* urls;
  }
}

const notAnAddress = (place: Place, text: string): InputError =>
  faultAt(
    place,
    `${quoted(text)} is not an http or https address.`,
    'Mend it, or start the row with # to make it a note.',
  );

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
