import { sum } from '../../../system/sum.js';
import { entryOf } from '../measure.js';

/** So many pages that reached this age, and then either ended or were seen no more. */
export interface Lifespan {
  readonly age: number;
  readonly ended: boolean;
  readonly pages: number;
}

export type Step = {
  age: number;
  atRisk: number;
  events: number;
  censored: number;
  survival: number;
  low: number | null;
  high: number | null;
};

const Z95 = 1.959963984540054;

/**
 * The product-limit estimate S(t) = product of (1 - d / n) over the ages up to t, where d of the n at risk ended
 * (Kaplan and Meier 1958). The 95% band is S ^ exp(± z sqrt(V) / ln S), with Greenwood's V = sum of d / (n (n - d)).
 */
export function kaplanMeier(lifespans: readonly Lifespan[]): Step[] {
  const byAge = new Map<number, { events: number; censored: number }>();
  for (const { age, ended, pages } of lifespans) {
    entryOf(byAge, age, () => ({ events: 0, censored: 0 }))[ended ? 'events' : 'censored'] += pages;
  }
  let left = sum(lifespans.map(({ pages }) => pages));
  let survival = 1;
  let variance = 0;
  return [...byAge]
    .sort(([a], [b]) => a - b)
    .map(([age, { events, censored }]) => {
      const atRisk = left;
      left -= events + censored;
      survival *= 1 - events / atRisk;
      variance += events / (atRisk * (atRisk - events));
      const spread = Math.exp((Z95 * Math.sqrt(variance)) / Math.log(survival));
      const [low, high] = survival > 0 && survival < 1 ? [survival ** (1 / spread), survival ** spread] : [null, null];
      return { age, atRisk, events, censored, survival, low, high };
    });
}

/** The first age at which a curve, or an edge of its band, is at or below one half. */
export const medianOf = (steps: readonly Step[], curve: 'survival' | 'low' | 'high' = 'survival'): number | null =>
  steps.find((step) => (step[curve] ?? (curve === 'high' ? 1 : step.survival)) <= 0.5 + 1e-12)?.age ?? null;
