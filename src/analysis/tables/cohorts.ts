import type { Page } from '../classify/pages.js';
import type { Study, Tally } from '../study.js';
import { MOST_ROUNDS_APART, cohortPeriodsOf, type CohortPeriod } from './cohort-periods.js';
import { ROUND, column, type Column, type Table } from './table.js';

/** The lines of the paper's Table 2, which keeps dead pages apart from pages that lost the term. */
export type FateCounts = Record<'trel' | 'intermittent' | 'inaccessible' | 'noMatch' | 'unknown', number>;
export type CohortRow = { cohort: string; round: string; since: string } & FateCounts;

export const NO_FATES: FateCounts = { trel: 0, intermittent: 0, inaccessible: 0, noMatch: 0, unknown: 0 };

export function countFate(counts: FateCounts, { fates, history }: Page, round: number): void {
  const fate = fates[round];
  if (fate === undefined) return;
  if (fate === 'trel') counts.trel += 1;
  else if (fate === 'intermittent') counts.intermittent += 1;
  else if (fate === 'unknown') counts.unknown += 1;
  else if (history[round]?.outcome === 'no-match') counts.noMatch += 1;
  else counts.inaccessible += 1;
}

export const FATE_COLUMNS: readonly Column[] = [
  column('trel', 'integer', 'Pages that match, and have had no lapse.'),
  column('intermittent', 'integer', 'Pages that match after a lapse.'),
  column('inaccessible', 'integer', 'Pages that are gone.'),
  column('noMatch', 'integer', 'Pages that were read, and no longer match.'),
  column('unknown', 'integer', 'Pages whose outcome is unknown.'),
];

/**
 * The paper's Table 2. A cohort has a row for its own round, where all of it is trel, and for each later one. The
 * cohorts of one period are followed from its last round.
 */
export function cohortsTally(study: Study): Tally<CohortRow[]> {
  const labels = study.rounds.map(({ label }) => label);
  const periods = cohortPeriodsOf(study);
  const cohorts: CohortRow[][] = [];
  const emptyCohort = ({ first, last }: CohortPeriod): CohortRow[] =>
    labels.slice(last).map((round) => ({ cohort: labels[last] ?? '', round, ...NO_FATES, since: labels[first] ?? '' }));
  return {
    add(page) {
      const period = periods[page.cohort];
      if (!period) return;
      const rows = (cohorts[period.last] ??= emptyCohort(period));
      rows.forEach((row, age) => countFate(row, page, period.last + age));
    },
    result: () => cohorts.flat(),
  };
}

export const SINCE = column(
  'since',
  'string',
  `The same round. But with over ${MOST_ROUNDS_APART} rounds, and no --exact, it starts a period that counts as one.`,
);

export const cohorts: Table = {
  name: 'cohorts',
  rowFor: "cohort and round (the paper's Table 2)",
  columns: () => [
    column('cohort', 'string', 'The round in which these pages first matched.'),
    ROUND,
    ...FATE_COLUMNS,
    SINCE,
  ],
  rows: (study) => study.tally({ rows: cohortsTally(study) }).rows,
};
