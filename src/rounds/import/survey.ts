import { InputError } from '../../system/errors.js';
import { labelFor } from '../../archive/label.js';
import { isAbsent } from '../../sheets/cells.js';
import type { DateOrder } from '../../sheets/date-order.js';
import { faultAt, quoted, type Place } from '../../sheets/grid.js';
import type { ObservationTable } from './observation-tables.js';
import { factsIn, type SavedRow } from './observation-row.js';
import { RoundDates, joined, requireOneDateEach, type Span } from './round-dates.js';
import type { SourceNames } from './source-names.js';

/** More would mean that the column holds something else, such as the time of each row. */
const MOST_ROUNDS = 20_000;

/** What tables say of one round as a whole. */
export interface SurveyedRound {
  readonly label: string;
  /** The first row that names it. */
  readonly place: Place;
  readonly number: number;
  readonly asked: Set<string>;
  readonly unfinished: Set<string>;
}

export interface DatedRound extends SurveyedRound {
  readonly date: number;
  /** Where a `date` cell gave the date, which otherwise comes from the label. */
  readonly datedAt: Place | undefined;
}

function newRound(label: string, { sheet, row, cells }: SavedRow, count: number): SurveyedRound {
  const place = { sheet, row };
  if (isAbsent(label) || /^#[A-Z/0]+[!?]$/.test(label)) {
    throw faultAt(
      place,
      label ? `its round is ${quoted(label)}.` : 'its round is empty.',
      'Name the round in every row.',
    );
  }
  if (count === MOST_ROUNDS) throw faultAt(place, 'there are more than 20,000 rounds.', 'Check the column "round".');
  try {
    labelFor([], 0, label);
  } catch (error) {
    throw error instanceof InputError ? faultAt(place, error.message, error.advice) : error;
  }
  return { label, place, number: Number(cells.roundNumber) || 0, asked: new Set(), unfinished: new Set() };
}

function dateByLabel(rounds: Iterable<SurveyedRound>, order: DateOrder | undefined): ReadonlyMap<string, Span> {
  const dates = new RoundDates(order);
  for (const { label, place } of rounds) {
    // Rounds that were collected on one day are told apart by a number after it.
    if (dates.add(label, place, label.replace(/^(\d{4}-\d\d-\d\d)-\d+$/, '$1'))) continue;
    const advice = 'Add a column "date", or label each round with a year, month or day, such as 2025-04.';
    throw faultAt(place, `the round ${quoted(label)} has no date.`, advice);
  }
  return dates.settled();
}

/** Checks every row on its own, and returns the rounds in order. `stored` gives the dates of those already imported. */
export function survey(
  tables: readonly ObservationTable[],
  sources: SourceNames,
  stored: ReadonlyMap<string, number>,
  order: DateOrder | undefined,
): DatedRound[] {
  const rounds = new Map<string, SurveyedRound>();
  const written = new Map<string, Span>();
  for (const table of tables) {
    const dates = new RoundDates(order);
    for (const row of table.rows()) {
      const { cells } = row;
      const label = table.labelOf(row);
      let round = rounds.get(label);
      if (!round) rounds.set(label, (round = newRound(label, row, rounds.size)));
      factsIn(row);
      if (!isAbsent(cells.date) && !dates.add(label, row, cells.date)) {
        throw faultAt(row, `${quoted(cells.date)} is not a date.`, 'Write dates as 2025-04-03.');
      }
      for (const cell of [cells.asked, cells.sources, cells.unfinished, cells.settled]) {
        if (cell !== '') for (const name of sources.in(row, cell)) round.asked.add(name);
      }
      for (const name of sources.in(row, cells.unfinished)) round.unfinished.add(name);
    }
    for (const [label, span] of dates.settled()) written.set(label, joined(written.get(label), span));
  }
  requireOneDateEach(written);

  const undated = [...rounds.values()].filter(({ label }) => !written.has(label) && !stored.has(label));
  const labelled = dateByLabel(undated, order);
  return [...rounds.values()]
    .map((round) => {
      const datedAt = written.get(round.label)?.first;
      const date = (datedAt ?? labelled.get(round.label)?.first)?.time ?? stored.get(round.label) ?? 0;
      return { ...round, date, datedAt };
    })
    .sort((a, b) => a.date - b.date || a.number - b.number);
}

/** What is allowed in a list of rounds, but is more often a slip. */
export function doubtsOn(rounds: readonly DatedRound[]): string[] {
  const twin = rounds.findIndex(({ date }, t) => date === rounds[t + 1]?.date);
  if (twin < 0) return [];
  return [`"${rounds[twin]?.label}" and "${rounds[twin + 1]?.label}" have one date, and count as two rounds.`];
}
