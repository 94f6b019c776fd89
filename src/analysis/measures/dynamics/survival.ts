import { DAY } from '../../../system/duration.js';
import { sum } from '../../../system/sum.js';
import type { Study } from '../../study.js';
import { column } from '../../tables/table.js';
import { birthsTally, type BirthRow } from './births.js';
import { kaplanMeier, medianOf, type Lifespan, type Step } from './kaplan-meier.js';
import { Unsupported, entryOf, measureTable, tooFewRounds, type Measured } from '../measure.js';
import { finalLapseOf, traceCountsOf, tracesTally, type TraceCounts } from './traces.js';

export interface Curve {
  /** None for all cohorts together. */
  readonly cohort: string | null;
  /** Ages are in days. */
  readonly steps: readonly Step[];
}

/**
 * Survival curves, of all pages and of each cohort. Age runs from the cohort's date. The event is the final lapse,
 * placed midway between it and the last match; a page with none is censored at its last match.
 */
export function survivalOf(counts: TraceCounts, study: Study): Measured<Curve[]> {
  const { rounds } = study;
  if (rounds.length < 2) return tooFewRounds(2, study);
  const dateOf = (round: number): number => rounds[round]?.date ?? NaN;
  const cohorts = new Map<number, Lifespan[]>();
  for (const [trace, pages] of counts) {
    const cohort = trace.indexOf('1');
    const last = trace.lastIndexOf('1');
    const lapse = finalLapseOf(trace);
    const end = lapse < 0 ? dateOf(last) : (dateOf(last) + dateOf(lapse)) / 2;
    entryOf(cohorts, cohort, () => []).push({ age: (end - dateOf(cohort)) / DAY, ended: lapse >= 0, pages });
  }
  const all = [...cohorts.values()].flat();
  if (!all.some(({ age }) => age > 0)) return new Unsupported('No page has a known outcome after its first match.');
  return [
    { cohort: null, steps: kaplanMeier(all) },
    ...rounds.slice(0, -1).flatMap(({ label }, t) => {
      const lifespans = cohorts.get(t);
      return lifespans ? { cohort: label, steps: kaplanMeier(lifespans) } : [];
    }),
  ];
}

export type HalfLifeRow = {
  method: 'kaplan-meier' | 'first-round';
  cohort: string | null;
  pages: number;
  days: number | null;
  low: number | null;
  high: number | null;
  note: string | null;
};

const NOT_REACHED = 'More than half of these pages still match, so the half-life is longer than they were watched.';

/** When the share of the first round's pages that match falls to a half, on a line between the two rounds around it. */
function firstRoundHalfLife(births: readonly BirthRow[], { rounds }: Study): number | null {
  const points = births.flatMap(({ survival }, t) =>
    survival === null ? [] : { survival, age: ((rounds[t]?.date ?? NaN) - (rounds[0]?.date ?? NaN)) / DAY },
  );
  const place = points.findIndex(({ survival }) => survival <= 0.5);
  const above = points[place - 1];
  const below = points[place];
  if (!above || !below) return null;
  return above.age + ((below.age - above.age) * (above.survival - 0.5)) / (above.survival - below.survival);
}

/** The median of each survival curve, and the half-life of the first round (Ntoulas, Cho and Olston 2004, 3.2). */
export function halfLivesOf(curves: readonly Curve[], births: readonly BirthRow[], study: Study): HalfLifeRow[] {
  const medians = curves.map(({ cohort, steps }) => ({
    method: 'kaplan-meier' as const,
    cohort,
    pages: sum(steps.map(({ events, censored }) => events + censored)),
    days: medianOf(steps),
    low: medianOf(steps, 'low'),
    high: medianOf(steps, 'high'),
  }));
  const first = births
    .slice(0, 1)
    .filter(({ matches }) => matches > 0)
    .map(({ round, matches }) => ({
      method: 'first-round' as const,
      cohort: round,
      pages: matches,
      days: firstRoundHalfLife(births, study),
      low: null,
      high: null,
    }));
  return [...medians, ...first].map((row) => ({ ...row, note: row.days === null ? NOT_REACHED : null }));
}

const COHORT = column('cohort', 'string', 'The round in which these pages first matched. Empty for all together.');

export const survival = measureTable({
  name: 'survival',
  rowFor: 'cohort and age: the Kaplan-Meier curve',
  columns: [
    COHORT,
    column('ageDays', 'number', "Days since the cohort's date."),
    column('atRisk', 'integer', 'Pages known to have reached this age.'),
    column('events', 'integer', 'Those whose final lapse is placed here.'),
    column('censored', 'integer', 'Those that matched at this age, and have no known outcome later.'),
    column('survival', 'number', 'The estimated share of pages that outlive this age.'),
    column('low', 'number', 'The lower edge of its 95% band.'),
    column('high', 'number', 'The upper edge of its 95% band.'),
  ],
  rows(study) {
    const curves = survivalOf(traceCountsOf(study), study);
    if (curves instanceof Unsupported) return curves;
    return curves.flatMap(({ cohort, steps }) => steps.map(({ age, ...step }) => ({ cohort, ageDays: age, ...step })));
  },
});

export const halfLife = measureTable({
  name: 'half-life',
  rowFor: 'method and cohort',
  columns: [
    column('method', 'string', "kaplan-meier, or first-round for the share of the first round's pages that match."),
    COHORT,
    column('pages', 'integer', 'The pages followed.'),
    column('days', 'number', 'The age by which half of them are gone.'),
    column('low', 'number', 'The lower end of its 95% interval.'),
    column('high', 'number', 'The upper end. Empty where that lies past the last round.'),
  ],
  rows(study) {
    const { counts, births } = study.tally({ counts: tracesTally(), births: birthsTally(study) });
    const curves = survivalOf(counts, study);
    return curves instanceof Unsupported ? curves : halfLivesOf(curves, births, study);
  },
});
