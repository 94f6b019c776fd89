import type { Study, Tally } from '../study.js';
import { ROUND, column, type Table } from './table.js';

export type CohortRow = {
  cohort: string;
  round: string;
  trel: number;
  intermittent: number;
  inaccessible: number;
  noMatch: number;
  unknown: number;
};

const NONE = { trel: 0, intermittent: 0, inaccessible: 0, noMatch: 0, unknown: 0 };

/** The paper's Table 2. A cohort has a row for its own round, where all of it is trel, and for each later one. */
export function cohortsTally({ rounds }: Study): Tally<CohortRow[]> {
  const cohorts = rounds.map((cohort, c) =>
    rounds.slice(c).map((round): CohortRow => ({ cohort: cohort.label, round: round.label, ...NONE })),
  );
  return {
    add({ cohort, fates, history }) {
      cohorts[cohort]?.forEach((row, age) => {
        const fate = fates[cohort + age] ?? 'unknown';
        if (fate !== 'disappeared') row[fate] += 1;
        else row[history[cohort + age]?.outcome === 'no-match' ? 'noMatch' : 'inaccessible'] += 1;
      });
    },
    result: () => cohorts.filter(([first]) => first?.trel).flat(),
  };
}

export const cohorts: Table = {
  name: 'cohorts',
  rowFor: "cohort and round (the paper's Table 2)",
  columns: () => [
    column('cohort', 'string', 'The round in which these pages first matched.'),
    ROUND,
    column('trel', 'integer', 'Pages that match, and have had no lapse.'),
    column('intermittent', 'integer', 'Pages that match after a lapse.'),
    column('inaccessible', 'integer', 'Pages that are gone.'),
    column('noMatch', 'integer', 'Pages that were read, and no longer match.'),
    column('unknown', 'integer', 'Pages whose outcome is unknown.'),
  ],
  rows: (study) => study.tally({ rows: cohortsTally(study) }).rows,
};
