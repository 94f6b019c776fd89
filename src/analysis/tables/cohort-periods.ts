import { isoDay } from '../../system/clock.js';
import type { Study } from '../study.js';

/**
 * A table with a row for each cohort and round grows with the square of the rounds. Up to so many, that is bearable.
 */
export const MOST_ROUNDS_APART = 400;
const MOST_PERIODS = 60;
/** How much of an ISO date names its day, its month and its year. */
const PERIOD_LENGTHS = [10, 7, 4];

/** The places of the first and last rounds of some cohorts that are counted as one. */
export interface CohortPeriod {
  readonly first: number;
  readonly last: number;
}

/** Whether a study is so long that its cohorts are grouped by period. */
const isLong = ({ rounds, view }: Study): boolean => rounds.length > MOST_ROUNDS_APART && !view.exact;

/** For each round, its period: itself, or in a long study its day, month or year. The first and last stand alone. */
export function cohortPeriodsOf(study: Study): CohortPeriod[] {
  const { rounds } = study;
  if (!isLong(study)) return rounds.map((_, t) => ({ first: t, last: t }));
  const days = rounds.map(({ date }) => isoDay(date));
  const namesBy = (length: number): string[] => days.map((day) => day.slice(0, length));
  const names = PERIOD_LENGTHS.map(namesBy).find((each) => new Set(each).size <= MOST_PERIODS) ?? namesBy(4);

  let period = { first: 0, last: 0 };
  return names.map((name, t) => {
    if (t <= 1 || t === names.length - 1 || name !== names[t - 1]) period = { first: t, last: t };
    period.last = t;
    return period;
  });
}
