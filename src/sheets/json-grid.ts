import { faultAt, tidy, type Grid, type GridRow } from './grid.js';
import { linesOf } from './lines.js';

function cellOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(cellOf).join(' ');
  return typeof value === 'string' ? tidy(value) : value === null || value === undefined ? '' : JSON.stringify(value);
}

function* objectsOf(file: string, sheet: string): Generator<[row: number, Record<string, unknown>]> {
  let row = 0;
  for (const line of linesOf(file, sheet)) {
    row += 1;
    if (line.trim() === '') continue;
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch {
      // Reported below.
    }
    if (!(value instanceof Object)) {
      throw faultAt({ sheet, row }, 'this is not a JSON object.', 'JSON Lines has one whole object on each line.');
    }
    yield [row, value as Record<string, unknown>];
  }
}

/** JSON Lines, with the keys of all its objects as a header. */
export function jsonGrid(file: string, name: string): Grid {
  const found = new Set<string>();
  for (const [, object] of objectsOf(file, name)) for (const key in object) found.add(key);
  const keys = [...found];
  return {
    name,
    separators: [undefined],
    *rows(): Generator<GridRow> {
      yield { number: 0, cells: keys };
      for (const [number, object] of objectsOf(file, name)) yield { number, cells: keys.map((k) => cellOf(object[k])) };
    },
  };
}
