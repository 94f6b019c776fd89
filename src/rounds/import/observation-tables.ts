import { InputError } from '../../system/errors.js';
import { nearest } from '../../system/nearest.js';
import { labelIn } from '../../sheets/cells.js';
import { gridsOf } from '../../sheets/open.js';
import { tableIn, type SavedTable } from '../../sheets/table.js';
import { HEADINGS, type Heading, type SavedRow } from './observation-row.js';

export interface ObservationTable extends SavedTable<Heading> {
  labelOf(row: SavedRow): string;
}

const HEADER_ADVICE =
  'A history needs a header with the columns round, url and outcome. ' +
  'To follow a plain list of URLs, name its file in a "list" source.';

/** Columns that `export` writes, and that are worked out afresh. */
const DERIVED = new Set(['cohort', 'fate']);

function labeller({ name, columns, others }: SavedTable<Heading>, label?: string): ObservationTable['labelOf'] {
  const hasRound = columns.has('round') || columns.has('date') || label !== undefined;
  const missing = (['url', 'outcome'] as const).find((each) => !columns.has(each)) ?? (hasRound ? undefined : 'round');
  if (missing) {
    const slip = nearest(missing, others);
    const advice = missing === 'round' ? 'Add it, or give --label if all the rows are of one round.' : HEADER_ADVICE;
    throw new InputError(`${name} has no column "${missing}".`, slip ? `Is "${slip}" meant? ${advice}` : advice);
  }
  if (!columns.has('round')) return ({ cells }) => label ?? cells.date;
  if (label !== undefined) throw new InputError(`${name} names its own rounds.`, 'Leave out --label.');
  return ({ cells }) => labelIn(cells.round);
}

/** The tables of observations in a file. What is skipped is told to `notice`. */
export function observationTables(
  file: string,
  label: string | undefined,
  notice: (text: string) => void,
): ObservationTable[] {
  const sheets = gridsOf(file).map((grid) => ({ grid, table: tableIn(grid, HEADINGS) }));
  const named = sheets.flatMap(({ table }) => table ?? []);
  const fitting = named.filter(({ columns }) => columns.has('url') && columns.has('outcome'));
  const tables = fitting.length > 0 ? fitting : named.slice(0, 1);
  if (tables.length === 0) throw new InputError(`${file} has no header, or is empty.`, HEADER_ADVICE);

  for (const { grid, table } of sheets) {
    const unread = table?.others.filter((heading) => !DERIVED.has(heading)) ?? [];
    if (!table || !tables.includes(table)) notice(`${grid.name} holds no observations, and was not read.`);
    else if (unread.length > 0) notice(`These columns of ${grid.name} were not read: ${unread.join(', ')}.`);
  }
  return tables.map((table) => ({ ...table, labelOf: labeller(table, label) }));
}
