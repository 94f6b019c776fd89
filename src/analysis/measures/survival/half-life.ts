import { isPast } from '../../../model/facts.js';
import { DAY } from '../../../system/duration.js';
import { sumOf } from '../../../system/sum.js';
import type { Study } from '../../study.js';
import { column, share } from '../../tables/table.js';
import { period } from '../../wording.js';
import { birthsTally, type BirthRow } from '../dynamics/births.js';
import { Unsupported, measureTable } from '../measure.js';
import { COHORT, curvesOf, livesTally, type Curve, type CurveStep } from './curves.js';

/** A half, with room for rounding. */
const HALF = 0.5 + 1e-9;

export type HalfLifeRow = {
  /** Turnbull's curve is Kaplan and Meier's for events that lie in intervals. Programs select it by the older name. */
  method: 'kaplan-meier' | 'first-round' | 'ntoulas';
  cohort: string | null;
  pages: number;
  days: number | null;
  low: number | null;
  high: number | null;
  note: string | null;
};

const NOT_REACHED = 'The half-life is longer than these pages were watched.';

const between = (from: number, to: number): string =>
  from > 0 ? `between ${period(from)} and ${period(to)}` : `within ${period(to)}`;

/** The first step at which the curve is down to a half, and the one before it. */
export function crossingOf({ steps }: Curve): { before: CurveStep | undefined; after: CurveStep } | undefined {
  const place = steps.findIndex(({ survival }) => survival <= HALF);
  const after = steps[place];
  return after && { before: steps[place - 1], after };
}

/** The interval runs from the last age at which the whole band is above a half to the first at which it is below. */
export function medianOf(curve: Curve): HalfLifeRow {
  const { cohort, steps } = curve;
  const banded = steps.filter(({ band }) => band);
  const doubtful = banded.findIndex(({ band }) => (band?.low ?? 0) <= HALF);
  const lastAbove = doubtful < 0 ? banded.at(-1) : banded[doubtful - 1];
  const firstBelow = banded.find(({ band }) => (band?.high ?? 1) <= HALF);
  const { before, after } = crossingOf(curve) ?? {};
  return {
    method: 'kaplan-meier',
    cohort,
    pages: sumOf(steps, ({ events, censored }) => events + censored),
    days: after?.age.to ?? null,
    low: banded.length > 0 ? (lastAbove?.age.from ?? 0) : null,
    high: firstBelow?.age.to ?? null,
    note: after ? `The curve falls to a half ${between(before?.age.from ?? 0, after.age.to)}.` : NOT_REACHED,
  };
}

/** Between which two rounds some share fell to a half, in days from the first round. */
export interface Halving {
  readonly from: number;
  readonly to: number;
  /** On a straight line between the two. */
  readonly days: number;
}

function halvingOf(shares: readonly (number | null)[], { rounds }: Study): Halving | undefined {
  const points = rounds.flatMap(({ date }, t) => {
    const value = shares[t] ?? null;
    return value === null ? [] : { value, age: (date - (rounds[0]?.date ?? date)) / DAY };
  });
  const place = points.findIndex(({ value }) => value <= HALF);
  const above = points[place - 1];
  const below = points[place];
  if (!above || !below) return undefined;
  const days = above.age + ((below.age - above.age) * (above.value - 0.5)) / (above.value - below.value);
  return { from: above.age, to: below.age, days };
}

/** When only half of the first round's pages still matched. */
const firstRoundHalving = (births: readonly BirthRow[], study: Study): Halving | undefined =>
  halvingOf(
    births.map(({ survival }) => survival),
    study,
  );

/** The half-life of Ntoulas, Cho and Olston (2004, 3.2): when half of a round's pages were not in the first round. */
export function renewalHalving(births: readonly BirthRow[], study: Study): Halving | undefined {
  // A page that seems newer than a past round may only have had no capture in it.
  if (study.rounds.some(isPast)) return undefined;
  return halvingOf(
    births.map(({ survivors, matches }) => share(survivors, matches)),
    study,
  );
}

export const halvingInWords = ({ from, to }: Halving): string => between(from, to);

export function halfLivesOf(curves: readonly Curve[], births: readonly BirthRow[], study: Study): HalfLifeRow[] {
  const { round = null, matches = 0 } = births[0] ?? {};
  const rowOf = (method: HalfLifeRow['method'], halving: Halving | undefined): HalfLifeRow => ({
    method,
    cohort: round,
    pages: matches,
    days: halving?.days ?? null,
    low: null,
    high: null,
    note: halving ? `It is interpolated. The rounds show only that it lies ${halvingInWords(halving)}.` : NOT_REACHED,
  });
  const medians = curves.map(medianOf);
  if (matches === 0) return medians;
  return [
    ...medians,
    rowOf('first-round', firstRoundHalving(births, study)),
    rowOf('ntoulas', renewalHalving(births, study)),
  ];
}

export const halfLife = measureTable({
  name: 'half-life',
  rowFor: 'method and cohort',
  columns: [
    column(
      'method',
      'string',
      "kaplan-meier: the survival curve's median. first-round: half of the first round's pages still match. " +
        "ntoulas: half of a round's pages are newer than the first round.",
    ),
    COHORT,
    column('pages', 'integer', 'The pages followed.'),
    column('days', 'number', 'The age by which that is so.'),
    column('low', 'number', 'The lower end of its 95% interval.'),
    column('high', 'number', 'The upper end. Empty where that lies past the last round.'),
  ],
  rows(study) {
    const { lives, births } = study.tally({ lives: livesTally(study), births: birthsTally(study) });
    const curves = curvesOf(lives, study);
    return curves instanceof Unsupported ? curves : halfLivesOf(curves, births, study);
  },
});
