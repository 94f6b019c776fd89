import { InputError } from '../system/errors.js';
import { faultAt, keyword, opening, quoted, type CellGrid, type GridRow, type Place } from './grid.js';

/** The columns to look for. Each lists other headings that people give it. */
export type Headings<Name extends string> = Readonly<Record<Name, readonly string[]>>;

export interface TableRow<Name extends string> extends Place {
  /** Empty where the table has no such column. */
  readonly cells: Readonly<Record<Name, string>>;
}

export interface SavedTable<Name extends string> {
  readonly name: string;
  readonly columns: ReadonlySet<Name>;
  /** The headings that were not looked for. */
  readonly others: readonly string[];
  /** May be called more than once. */
  rows(): Iterable<TableRow<Name>>;
}

interface Header<Name extends string> extends GridRow {
  readonly separator: string | undefined;
  readonly places: ReadonlyMap<Name, number>;
}

function placesIn<Name extends string>(cells: readonly string[], headings: Headings<Name>): Map<Name, number> {
  const keys = cells.map(keyword);
  return new Map(
    (Object.keys(headings) as Name[]).flatMap((name) => {
      const place = [name, ...headings[name]].map((heading) => keys.indexOf(keyword(heading))).find((at) => at >= 0);
      return place === undefined ? [] : [[name, place] as const];
    }),
  );
}

/** The rows that might be the header, with those that name the most columns first. */
function candidates<Name extends string>(grid: CellGrid, headings: Headings<Name>): Header<Name>[] {
  const found: Header<Name>[] = [];
  let fault: unknown;
  for (const separator of grid.separators) {
    // Any title would do as a header if it were divided at its spaces.
    if (separator === ' ' && found.some(({ places }) => places.size > 1)) continue;
    try {
      for (const row of opening(grid, separator))
        found.push({ ...row, separator, places: placesIn(row.cells, headings) });
    } catch (error) {
      // Quotes may pair up under one separator and not under another.
      if (!(error instanceof InputError)) throw error;
      fault ??= error;
    }
  }
  const named = found.filter(
    ({ places, cells, separator }) => places.size > (separator === ' ' ? cells.length / 2 : 0),
  );
  if (fault && named.length === 0) throw fault;
  return named.sort((a, b) => b.places.size - a.places.size || b.cells.length - a.cells.length);
}

function* rowsUnder<Name extends string>(
  grid: CellGrid,
  header: Header<Name>,
  names: readonly Name[],
): Generator<TableRow<Name>> {
  const width = header.cells.findLastIndex(Boolean) + 1;
  const places = names.map((name) => [name, header.places.get(name) ?? Infinity] as const);
  for (const { number, cells: found, links } of grid.rows(header.separator)) {
    // Files that were joined together repeat their header.
    if (number <= header.number || header.cells.every((heading, at) => found[at] === heading)) continue;
    const place = { sheet: grid.name, row: number };
    let row = found;
    if (found.length > header.cells.length && found.slice(width).some(Boolean) && header.separator) {
      if (header.separator !== ' ') {
        const advice = `Put quotes around any value that has ${quoted(header.separator)} in it.`;
        throw faultAt(place, `it has ${found.length} cells, and the header has ${width}.`, advice);
      }
      row = [...found.slice(0, width - 1), found.slice(width - 1).join(' ')];
    }
    const cells = {} as Record<Name, string>;
    for (const [name, at] of places) {
      const cell = at < row.length ? (row[at] ?? '') : '';
      // A link's text may be its title.
      cells[name] = name === 'url' && links?.[at] && !/^\S+\.\S+$/.test(cell) ? links[at] : cell;
    }
    yield { sheet: place.sheet, row: number, cells };
  }
}

/** Finds a table by its header, under any titles and with any separator. Gives nothing if no row names a column. */
export function tableIn<Name extends string>(grid: CellGrid, headings: Headings<Name>): SavedTable<Name> | undefined {
  const [header] = candidates(grid, headings);
  if (!header) return undefined;
  const taken = [...header.places.values()];
  const keys = header.cells.map(keyword);
  const twice = taken.find((at) => keys.lastIndexOf(keys[at] ?? '') !== at);
  if (twice !== undefined) {
    const message = `two columns are headed ${quoted(header.cells[twice] ?? '')}.`;
    throw faultAt({ sheet: grid.name, row: header.number }, message, 'Rename or remove one.');
  }
  return {
    name: grid.name,
    columns: new Set(header.places.keys()),
    others: header.cells.filter((cell, at) => cell !== '' && !taken.includes(at)),
    rows: () => rowsUnder(grid, header, Object.keys(headings) as Name[]),
  };
}
