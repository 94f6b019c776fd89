import { entryOf } from '../../../system/maps.js';
import { DAY, SECOND } from '../../../system/duration.js';
import type { Cost } from '../../../model/search.js';
import { sum } from '../../../system/sum.js';
import type { Study } from '../../study.js';
import { column, type Row } from '../../tables/table.js';
import { period } from '../../wording.js';
import { usualGapOf } from '../survival/age-scale.js';
import { AT_BOUND, changeRatesOf, type ChangeRates } from './change-rates.js';
import { Unsupported, measureTable, type Measured } from '../measure.js';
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

/** How fast copies go out of date: pages change, with these mean lifetimes, and they may also die, at a daily rate. */
export type Rates = Weibull & { readonly deathRate?: number };

/** `pageCurrency`, averaged over pages. */
export const currencyOf = (rates: Rates, period: number, grace: number): number =>
  weibullMeanOf(rates, (lifetime) => pageCurrency(1 / lifetime + (rates.deathRate ?? 0), period, grace));

/** The longest revisit period, in days, that meets a target. */
export function periodFor(rates: Rates, { alpha, graceDays }: CurrencyTarget): number {
  if (alpha === 1) return graceDays;
  let low = -100;
  let high = 100;
  while (high - low > 1e-9) {
    const middle = (low + high) / 2;
    if (currencyOf(rates, graceDays + Math.exp(middle), graceDays) >= alpha) low = middle;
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
export function planFor(rates: Rates, target: CurrencyTarget, load?: RoundLoad): CurrencyPlan {
  const periodDays = periodFor(rates, target);
  const daily = (amount: number | undefined): number | null => (amount === undefined ? null : amount / periodDays);
  return {
    periodDays,
    periodLow: null,
    periodHigh: null,
    ...target,
    shape: rates.shape,
    scaleDays: rates.scale,
    requestsPerDay: daily(load?.requests),
    bytesPerDay: daily(load?.bytes),
    bitsPerSecond: daily(load?.bytes && (8 * load.bytes * SECOND) / DAY),
    searchRequestsPerDay: daily(load?.searchRequests),
    searchCostsPerDay: (load?.searchCosts ?? []).map((cost) => ({ ...cost, amount: cost.amount / periodDays })),
    note: null,
  };
}

/** A period may lie this many times below the gap between rounds, or above the length of the study. */
const MOST_EXTRAPOLATION = 2;

/** Says why rounds of this spacing cannot show that a period is the right one. */
function whyBeyond({ rounds }: Study, periodDays: number): Unsupported | undefined {
  const gap = usualGapOf(rounds);
  const watched = ((rounds.at(-1)?.date ?? 0) - (rounds[0]?.date ?? 0)) / DAY;
  if (periodDays * MOST_EXTRAPOLATION < gap) {
    return new Unsupported(`Rounds ${period(gap)} apart are too rare for this target, and cannot show what it needs.`);
  }
  if (periodDays <= watched * MOST_EXTRAPOLATION) return undefined;
  return new Unsupported(`A round every ${period(watched)} meets this target. The study is too short to say more.`);
}

/** The plan that a study's own rates of change and death call for, if its rounds can support one. */
export function supportedPlan(
  study: Study,
  rates: ChangeRates,
  target: CurrencyTarget,
  load?: RoundLoad,
): Measured<CurrencyPlan> {
  if (rates.isAtBound) return new Unsupported(AT_BOUND);
  const plan = planFor(rates, target, load);
  const unsupported = whyBeyond(study, plan.periodDays);
  if (unsupported) return unsupported;
  const periods = rates.plausible().map((lifetimes) => periodFor({ ...rates, ...lifetimes }, target));
  return { ...plan, periodLow: Math.min(...periods), periodHigh: Math.max(...periods) };
}

export function planOf(study: Study, target: CurrencyTarget): Measured<CurrencyPlan> {
  const rates = changeRatesOf(study);
  return rates instanceof Unsupported ? rates : supportedPlan(study, rates, target, lastLoadOf(study));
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
    const rates = changeRatesOf(study);
    if (rates instanceof Unsupported) return rates;
    const load = lastLoadOf(study);
    return USUAL_TARGETS.map((target): Row => {
      const plan = supportedPlan(study, rates, target, load);
      if (plan instanceof Unsupported) return { ...target, note: plan.note };
      const { periodDays, periodLow, periodHigh, requestsPerDay, bytesPerDay, searchRequestsPerDay } = plan;
      return { ...target, periodDays, periodLow, periodHigh, requestsPerDay, bytesPerDay, searchRequestsPerDay };
    });
  },
});
