import type { Round } from '../../../model/facts.js';
import { DAY } from '../../../system/duration.js';
import { quantile } from '../measure.js';

/** Ages that the rounds cannot tell apart, such as 365 and 366 days, counted as one. */
export interface Age {
  /** In days. */
  readonly from: number;
  readonly to: number;
}

/** Ages count as one within this share of the usual gap between rounds. */
const SHARE_OF_A_GAP = 0.15;
/** They also do within this share of the age itself, which keeps a study of thousands of rounds to about 150 ages. */
const SHARE_OF_AN_AGE = 0.05;
/** Later cohorts meet much the same ages as the first ones, and take the nearest. */
const COHORTS_MEASURED = 24;

/** The median time between two rounds, in days. It is 0 where no time passed. */
export function usualGapOf(rounds: readonly Round[]): number {
  const gaps = rounds.slice(1).map(({ date }, t) => (date - (rounds[t]?.date ?? date)) / DAY);
  const sorted = gaps.filter((gap) => gap > 0).sort((a, b) => a - b);
  return sorted.length > 0 ? quantile(sorted, 0.5) : 0;
}

/** The ages at which a study sees its pages. A page's age runs from the date of its cohort. */
export class AgeScale {
  /** In order. The first is 0. */
  readonly ages: readonly Age[];
  private readonly days: readonly number[];
  /** The greatest age that is nearest to each of `ages`. */
  private readonly limits: readonly number[];

  constructor(rounds: readonly Round[]) {
    this.days = rounds.map(({ date }) => (date - (rounds[0]?.date ?? date)) / DAY);
    const met = this.days.slice(0, COHORTS_MEASURED).flatMap((born) => this.days.map((day) => day - born));
    const tolerance = SHARE_OF_A_GAP * usualGapOf(rounds);

    const ages = [{ from: 0, to: 0 }];
    for (const age of Float64Array.from(met.filter((each) => each > 0)).sort()) {
      const last = ages.at(-1) as { from: number; to: number };
      if (last.from > 0 && age - last.from <= Math.max(tolerance, SHARE_OF_AN_AGE * age)) last.to = age;
      else ages.push({ from: age, to: age });
    }
    this.ages = ages;
    this.limits = ages.map(({ to }, place) => (to === 0 ? 0 : (to + (ages[place + 1]?.from ?? Infinity)) / 2));
  }

  /** The place in `ages` of a cohort's age in a round. */
  placeOf(cohort: number, round: number): number {
    const age = (this.days[round] ?? 0) - (this.days[cohort] ?? 0);
    let low = 0;
    let high = this.limits.length - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (age <= (this.limits[middle] ?? 0)) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
