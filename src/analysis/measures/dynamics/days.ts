import { sum } from '../../../system/sum.js';
import type { Study } from '../../study.js';
import type { Row } from '../../tables/table.js';
import { countsBy, tooCoarseFor } from './activity.js';
import { WEEKDAYS } from './calendar.js';
import { assign, centreOf, clustersOf } from './clusters.js';
import { Unsupported, type Measured } from '../measure.js';
import { HOURS, adjustedR2, curveOf, fTest, fitRates, variesByHour, type FTest, type RateModel } from './rate-model.js';
import type { PageActivity } from './updates.js';

/** Days are compared by models of one degree, as in the paper, which tests the degrees from 2 to 11. */
const DEGREE = 7;
const TESTED = { least: 2, most: 11 } as const;
/** Fewer changes than hours give no curve to speak of. */
const LEAST_CHANGES = HOURS;
/** Clusters are made from the first eight weeks, and later days are assigned to them. */
const SAMPLE_DAYS = 56;
const LEAST_DAYS = 7;

export interface Day {
  readonly day: string;
  readonly weekday: string;
  /** Creations and updates in each hour. */
  readonly rates: readonly number[];
  /** Of degree 7. */
  readonly coefficients: readonly number[];
  readonly adjustedR2: number | null;
  /** Whether its rates differ from a flat one by more than chance. */
  readonly varies: boolean;
}

/** A model for each day of which rounds cover every hour. */
export function daysOf(study: Study, pageActivity: PageActivity): Measured<Day[]> {
  const tooCoarse = tooCoarseFor(study, 'hour');
  if (tooCoarse) return tooCoarse;
  const counts = countsBy(study, pageActivity, 'hour', ({ day, weekday, hour }) => `${day} ${weekday} ${hour}`);
  const dates = new Set([...counts.keys()].map((key) => key.slice(0, key.lastIndexOf(' '))));
  const days = [...dates].flatMap((date) => {
    const rates = Array.from({ length: HOURS }, (_, hour) => {
      const { watched = 0, creations = 0, updates = 0 } = counts.get(`${date} ${hour}`) ?? {};
      return watched >= 0.5 ? (creations + updates) / watched : NaN;
    });
    if (!(sum(rates) >= LEAST_CHANGES * pageActivity.weight)) return [];
    const [day = '', weekday] = date.split(' ');
    const models = fitRates(rates, DEGREE);
    const constant = models[0] as RateModel;
    const model = models[DEGREE] as RateModel;
    return {
      day,
      weekday: WEEKDAYS[Number(weekday)] ?? '',
      rates,
      coefficients: model.coefficients,
      adjustedR2: adjustedR2(model, constant),
      varies: variesByHour(rates, DEGREE),
    };
  });
  return days.length > 0
    ? days
    : new Unsupported(`No day has a round in every hour and ${LEAST_CHANGES} changes or more.`);
}

/** The F test of each degree against the next. Some test of nine passes by chance, so none does on a flat day. */
export function fTestsOf({ rates, varies }: Pick<Day, 'rates' | 'varies'>): FTest[] {
  const models = fitRates(rates, TESTED.most).slice(TESTED.least);
  const tests = models.slice(1).map((next, i) => fTest(models[i] ?? next, next));
  return tests.map((test) => ({ ...test, significant: varies && test.significant }));
}

/**
 * Where a day lies for k-means: the square roots of its model's 24 rates, which makes chance weigh alike in each.
 * The paper uses the coefficients themselves, but chance in c6 and c7 is far larger than any difference between days.
 */
const pointOf = ({ coefficients }: Day): number[] => curveOf(coefficients).map(Math.sqrt);

export interface KindOfDay {
  /** The days that made it, and the later ones that were assigned to it. */
  readonly sample: readonly Day[];
  readonly assigned: readonly Day[];
  /** In each hour: the mean of its sample's models, and their envelope. */
  readonly rates: readonly number[];
  readonly low: readonly number[];
  readonly high: readonly number[];
}

/** The kinds of day, the commonest first (Calzarossa and Tessera 2008, section 4). */
export function kindsOf(days: readonly Day[]): Measured<KindOfDay[]> {
  if (days.length < LEAST_DAYS)
    return new Unsupported(`Clustering needs models of ${LEAST_DAYS} days, and there are ${days.length}.`);
  const clusters = clustersOf(days.slice(0, SAMPLE_DAYS).map(pointOf));
  return clusters.map(({ members }, place) => {
    const sample = days.filter((_, i) => members.includes(i));
    const curves = sample.map(({ coefficients }) => curveOf(coefficients));
    const rates = centreOf(curves);
    const edge = (pick: (...values: number[]) => number): number[] =>
      rates.map((_, hour) => pick(...curves.map((curve) => curve[hour] ?? NaN)));
    const assigned = days.slice(SAMPLE_DAYS).filter((day) => assign(pointOf(day), clusters) === place);
    return { sample, assigned, rates, low: edge(Math.min), high: edge(Math.max) };
  });
}

export function dayModelRows(days: readonly Day[], kinds: Measured<readonly KindOfDay[]>): Row[] {
  const known = kinds instanceof Unsupported ? [] : kinds;
  return days.map((day) => {
    const place = known.findIndex(({ sample, assigned }) => sample.includes(day) || assigned.includes(day));
    return {
      day: day.day,
      weekday: day.weekday,
      changes: sum(day.rates),
      ...Object.fromEntries(day.coefficients.map((value, j) => [`c${j}`, value])),
      adjustedR2: day.adjustedR2,
      cluster: place < 0 ? null : place + 1,
      varies: day.varies,
    };
  });
}

export type KindRow = Record<
  'cluster' | 'days' | 'weekendDays' | 'assignedDays' | 'hour' | 'rate' | 'low' | 'high',
  number
>;

export const kindRows = (kinds: readonly KindOfDay[]): KindRow[] =>
  kinds.flatMap(({ sample, assigned, rates, low, high }, place) =>
    rates.map((rate, hour) => ({
      cluster: place + 1,
      days: sample.length,
      weekendDays: sample.filter(({ weekday }) => weekday === 'Saturday' || weekday === 'Sunday').length,
      assignedDays: assigned.length,
      hour,
      rate,
      low: low[hour] ?? NaN,
      high: high[hour] ?? NaN,
    })),
  );
