// An engine that never changes its ways still drops some pages and takes up others in every round. It has changed only
// where one of those two rates departs from its own other rounds.
import type { Estimate } from '../../../model/estimate.js';
import { sumOf } from '../../../system/sum.js';
import { isEnough, totals } from '../../inference/sites.js';
import type { Study } from '../../study.js';
import type { Flow, Flows, RoundFlows } from './flows.js';
import { Baseline, RateComparison, type RoundRate } from './rate-comparison.js';

export type RateName = 'dropped' | 'takenUp';

/**
 * No engine is perfectly steady, and in a large study the least wobble is significant. So the odds must also differ by
 * this factor. Taking up needs more, as it slows by itself while the pages that an engine will never take pile up.
 */
const LEAST_ODDS_RATIO: Readonly<Record<RateName, number>> = { dropped: 1.5, takenUp: 2 };
/** With so many rounds, an engine shows how much its rate usually varies between them. */
const ROUNDS_FOR_SPREAD = 6;
/** The standard deviation of a normal distribution, over its median absolute deviation. */
const DEVIATION_PER_MAD = 1.4826;

/** A round in which one of an engine's rates departed from its other rounds. `estimate` is this rate less the usual. */
export interface Departure extends Estimate {
  readonly source: number;
  readonly round: number;
  readonly rate: RateName;
  /** The pages that could have moved, and the share that did: the least and the most that it can be. */
  readonly pages: number;
  readonly least: number;
  readonly most: number;
  readonly usual: number;
}

export interface EngineChanges {
  readonly departures: readonly Departure[];
  /** For each source, the rounds in which its rate of dropping pages could be tested. */
  readonly tested: readonly (readonly number[])[];
}

interface Series {
  readonly source: number;
  readonly name: RateName;
  readonly baseline: Baseline;
  readonly testable: readonly RoundRate[];
}

function seriesOf({ rounds, sources }: Study, flows: Flows, source: number, name: RateName): Series {
  const kindsIn = (each: RoundFlows): readonly Flow[] => (name === 'dropped' ? [each.dropped] : each.takenUp);
  const rates = (flows[source] ?? []).flatMap((each, round): RoundRate | [] => {
    if (!each) return [];
    const gap = (rounds[round]?.date ?? 0) - (rounds[round - 1]?.date ?? 0);
    return { round, kinds: kindsIn(each), gap, isFinished: sources[source]?.searches[round]?.finished === true };
  });
  const baseline = new Baseline(rates);
  return {
    source,
    name,
    baseline,
    testable: rates.filter((rate) => isEnough(new RateComparison(rate, baseline).pages)),
  };
}

/**
 * A purge makes every other round look better than the average. So rounds are tested from the one furthest from the
 * median, and each that departs leaves the baseline, until half of them have.
 */
function departuresIn({ source, name, baseline, testable }: Series, comparisons: number): Departure[] {
  const coverageGained = (rate: RoundRate): number =>
    (name === 'dropped' ? -1 : 1) * new RateComparison(rate, baseline).difference;
  const ranked = testable.map((rate) => ({ rate, gain: coverageGained(rate) })).sort((a, b) => a.gain - b.gain);
  // Of two middle rounds the better is taken as usual, since engines lose coverage suddenly and regain it slowly.
  const median = ranked[Math.floor(ranked.length / 2)]?.gain ?? 0;
  const candidates = ranked.toSorted((a, b) => Math.abs(b.gain - median) - Math.abs(a.gain - median));
  const distances = candidates.map(({ gain }) => Math.abs(gain - median));
  const usualDistance = distances.length < ROUNDS_FOR_SPREAD ? 0 : (distances[Math.floor(distances.length / 2)] ?? 0);
  const usualVariance = (DEVIATION_PER_MAD * usualDistance) ** 2;

  function departureOf(rate: RoundRate): Departure | undefined {
    const comparison = new RateComparison(rate, baseline);
    if (comparison.difference === 0 || !(comparison.oddsRatio >= LEAST_ODDS_RATIO[name])) return undefined;
    const interval = comparison.interval(comparisons, usualVariance);
    if (!(interval.low > 0 || interval.high < 0)) return undefined;
    return {
      ...interval,
      source,
      round: rate.round,
      rate: name,
      pages: comparison.pages.total,
      least: comparison.observed('least'),
      most: comparison.observed('most'),
      usual: comparison.expected('least', totals, 1),
    };
  }

  const departed: RoundRate[] = [];
  for (const { rate, gain } of candidates) {
    if (departed.length >= Math.max(1, Math.floor(testable.length / 2))) break;
    const isAwayFromMedian = testable.length === 1 || (gain - median) * coverageGained(rate) > 0;
    if (!isAwayFromMedian || !departureOf(rate)) continue;
    departed.push(rate);
    baseline.remove(rate);
  }
  return departed.flatMap((rate) => departureOf(rate) ?? []);
}

export function engineChangesOf(study: Study, flows: Flows): EngineChanges {
  const dropping = flows.map((_, source) => seriesOf(study, flows, source, 'dropped'));
  const all = [...dropping, ...flows.map((_, source) => seriesOf(study, flows, source, 'takenUp'))];
  const comparisons = sumOf(all, ({ testable }) => testable.length);
  return {
    departures: all.flatMap((series) => departuresIn(series, comparisons)),
    tested: dropping.map(({ testable }) => testable.map(({ round }) => round)),
  };
}
