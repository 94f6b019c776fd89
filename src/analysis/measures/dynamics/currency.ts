import { DAY, SECOND } from '../../../system/duration.js';
import type { Cost } from '../../../model/search.js';
import { sum } from '../../../system/sum.js';
import type { Study } from '../../study.js';
import { column } from '../../tables/table.js';
import { changeRatesOf } from './change-rates.js';
import { Unsupported, entryOf, measureTable, type Measured } from '../measure.js';
import { weibullMeanOf, type Weibull } from './weibull.js';

/** To be current for this share of pages, forgiving changes within the last `graceDays`. */
export interface CurrencyTarget {
  readonly alpha: number;
  readonly graceDays: number;
}

/**
 * The chance that a copy, renewed every T, misses no change older than beta, where the page changes at rate r:
 * alpha = beta / T + (1 - exp(-r (T - beta))) / (r T) (Brewington and Cybenko 2000, sections 3 and 4).
 */
export function pageCurrency(rate: number, period: number, grace: number): number {
  if (period <= grace || rate === 0) return 1;
  return grace / period - Math.expm1(-rate * (period - grace)) / (rate * period);
}

/** `pageCurrency`, averaged over pages whose mean lifetimes have this distribution. */
export const currencyOf = (lifetimes: Weibull, period: number, grace: number): number =>
  weibullMeanOf(lifetimes, (lifetime) => pageCurrency(1 / lifetime, period, grace));

/** The longest revisit period, in days, that meets a target. */
export function periodFor(lifetimes: Weibull, { alpha, graceDays }: CurrencyTarget): number {
  if (alpha === 1) return graceDays;
  let low = -100;
  let high = 100;
  while (high - low > 1e-9) {
    const middle = (low + high) / 2;
    if (currencyOf(lifetimes, graceDays + Math.exp(middle), graceDays) >= alpha) low = middle;
    else high = middle;
  }
  return graceDays + Math.exp(low);
}

/** What one round takes. */
export interface RoundLoad {
  readonly requests: number;
  readonly bytes: number | undefined;
  readonly searchRequests?: number;
  readonly searchCosts?: readonly Cost[];
}

/** The last round's load, were every body sent again in full. */
export function lastLoadOf(study: Study): RoundLoad {
  const { facts, rounds } = study;
  const { id: last, searches = [] } = rounds.at(-1) ?? {};
  let requests = 0;
  let bytes = 0;
  for (const { urls } of study.pages()) {
    for (const { id } of urls.filter(({ history }) => history.at(-1))) {
      const attempts = facts.attempts(id).filter((attempt) => attempt.round === last && !attempt.void);
      requests += Math.max(1, sum(attempts.map(({ hops }) => 1 + hops.length)));
      bytes += sum(attempts.map(({ size = 0 }) => size));
    }
  }
  const costs = new Map<string, { amount: number; currency: string }>();
  for (const { amount, currency } of searches.flatMap(({ cost }) => cost ?? [])) {
    entryOf(costs, currency, () => ({ amount: 0, currency })).amount += amount;
  }
  const searchRequests = sum(searches.map((search) => search.requests));
  return { requests, bytes: bytes || undefined, searchRequests, searchCosts: [...costs.values()] };
}

export interface CurrencyPlan extends CurrencyTarget {
  readonly periodDays: number;
  /** The period's 95% interval, where the distribution was fitted. */
  readonly periodLow: number | null;
  readonly periodHigh: number | null;
  readonly shape: number;
  readonly scaleDays: number;
  readonly requestsPerDay: number | null;
  readonly bytesPerDay: number | null;
  readonly bitsPerSecond: number | null;
  readonly searchRequestsPerDay: number | null;
  readonly searchCostsPerDay: readonly Cost[];
  readonly note: string | null;
}

/** The period that a target needs, and what it costs: bandwidth = pages x size / period. */
export function planFor(lifetimes: Weibull, target: CurrencyTarget, load?: RoundLoad): CurrencyPlan {
  const periodDays = periodFor(lifetimes, target);
  const daily = (amount: number | undefined): number | null => (amount === undefined ? null : amount / periodDays);
  return {
    periodDays,
    periodLow: null,
    periodHigh: null,
    ...target,
    shape: lifetimes.shape,
    scaleDays: lifetimes.scale,
    requestsPerDay: daily(load?.requests),
    bytesPerDay: daily(load?.bytes),
    bitsPerSecond: daily(load?.bytes && (8 * load.bytes * SECOND) / DAY),
    searchRequestsPerDay: daily(load?.searchRequests),
    searchCostsPerDay: (load?.searchCosts ?? []).map((cost) => ({ ...cost, amount: cost.amount / periodDays })),
    note: null,
  };
}

const EXTRAPOLATED =
  'This is more often than the rounds so far, so it rests on the fitted curve. A few rounds at this period will test it.';

/** For each target, the plan that a study's own rates of change call for. */
export function plansOf(study: Study, targets: readonly CurrencyTarget[]): Measured<CurrencyPlan[]> {
  const rates = changeRatesOf(study);
  if (rates instanceof Unsupported) return rates;
  const load = lastLoadOf(study);
  const edge = rates.edge();
  return targets.map((target) => {
    const plan = planFor(rates, target, load);
    const periods = edge.map((lifetimes) => periodFor(lifetimes, target));
    const note = plan.periodDays < rates.finest / 2 ? EXTRAPOLATED : null;
    return { ...plan, periodLow: Math.min(...periods), periodHigh: Math.max(...periods), note };
  });
}

const USUAL_TARGETS = [0.9, 0.95, 0.99].flatMap((alpha) => [1, 7, 30].map((graceDays) => ({ alpha, graceDays })));

export const currency = measureTable({
  name: 'currency',
  rowFor: 'usual currency target: the revisit period that it needs, and its cost',
  columns: [
    column('alpha', 'number', 'The share of pages whose copy is to be current.'),
    column('graceDays', 'number', 'Changes as recent as this are forgiven.'),
    column('periodDays', 'number', 'The longest time between rounds that meets the target.'),
    column('periodLow', 'number', 'The lower end of its 95% interval.'),
    column('periodHigh', 'number', 'The upper end.'),
    column('requestsPerDay', 'number', 'Requests for documents, at the size of the last round.'),
    column('bytesPerDay', 'number', 'Their bodies, were each sent in full.'),
    column('searchRequestsPerDay', 'number', 'Requests to sources.'),
  ],
  rows(study) {
    const plans = plansOf(study, USUAL_TARGETS);
    if (plans instanceof Unsupported) return plans;
    return plans.map(
      ({ shape: _shape, scaleDays: _scale, bitsPerSecond: _bits, searchCostsPerDay: _costs, ...row }) => row,
    );
  },
});
