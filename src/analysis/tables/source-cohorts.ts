import { STATUS, isCovered } from '../classify/statuses.js';
import type { Study, Tally } from '../study.js';
import { cohortPeriodsOf, type CohortPeriod } from './cohort-periods.js';
import { SINCE } from './cohorts.js';
import { ROUND, SOURCE, column, type Table } from './table.js';

export type SourceCohortRow = {
  source: string;
  firstReturned: string;
  round: string;
  retrieved: number;
  recovered: number;
  forgotten: number;
  disappeared: number;
  unknown: number;
  since: string;
};

/** The paper's Figure 4: what became of the matching pages that a source first returned in one round. */
export function sourceCohortsTally(study: Study): Tally<SourceCohortRow[]> {
  const { rounds, sources } = study;
  const periods = cohortPeriodsOf(study);
  const cohorts = sources.map((): (SourceCohortRow | undefined)[][] => []);
  const emptyCohort = (s: number, { first, last }: CohortPeriod): (SourceCohortRow | undefined)[] =>
    rounds.map(({ label: round }, t) => {
      const source = sources[s];
      const firstReturned = rounds[last]?.label;
      if (t < last || !source?.searches[t] || firstReturned === undefined) return undefined;
      const none = { retrieved: 0, recovered: 0, forgotten: 0, disappeared: 0, unknown: 0 };
      return { source: source.name, firstReturned, round, ...none, since: rounds[first]?.label ?? '' };
    });
  return {
    add({ statuses, fates }) {
      cohorts.forEach((own, s) => {
        const trail = statuses[s] ?? [];
        const period = periods[trail.findIndex(isCovered)];
        if (!period) return;
        const rows = (own[period.last] ??= emptyCohort(s, period));
        for (let t = period.last; t < rows.length; t += 1) {
          const row = rows[t];
          if (!row) continue;
          if (trail[t] === STATUS.recovered) row.recovered += 1;
          else if (isCovered(trail[t])) row.retrieved += 1;
          else if (trail[t] === STATUS.forgotten) row.forgotten += 1;
          else if (fates[t] === 'disappeared') row.disappeared += 1;
          else row.unknown += 1;
        }
      });
    },
    result: () => cohorts.flat(2).filter((row) => row !== undefined),
  };
}

export const sourceCohorts: Table = {
  name: 'source-cohorts',
  rowFor: "source, set of pages that it first returned together, and round (the paper's Figure 4)",
  columns: () => [
    SOURCE,
    column('firstReturned', 'string', 'The round in which it first returned these pages while they matched.'),
    ROUND,
    column('retrieved', 'integer', 'Those that match, and that it returns without ever having forgotten them.'),
    column('recovered', 'integer', 'Those that match, and that it returns after forgetting them.'),
    column('forgotten', 'integer', 'Those that match, and that it does not return.'),
    column('disappeared', 'integer', 'Those that are gone, or no longer match.'),
    column('unknown', 'integer', 'Those whose outcome, or whose status at this source, is unknown.'),
    SINCE,
  ],
  rows: (study) => study.tally({ rows: sourceCohortsTally(study) }).rows,
};
