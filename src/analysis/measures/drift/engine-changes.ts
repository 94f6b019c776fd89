// An engine that never changes its ways still drops some pages and takes up others in every round. It has changed only
// where one of those two rates departs from its own other rounds.
import { sumOf } from '../../../system/sum.js';
import { intervalOf, varianceByChance, withLeastVariance, type Estimate } from '../../inference/intervals.js';
import { SiteCount, isEnough, resample, type TotalOf } from '../../inference/sites.js';
import type { Study } from '../../study.js';
import { Flow, type Flows, type RoundFlows } from './flows.js';

export type RateName = 'dropped' | 'takenUp';

/**
 * No engine is perfectly steady, and in a large study the least wobble is significant. So the odds must also differ by
 * this factor. Taking up needs more, as it slows by itself while the pages that an engine will never take pile up.
 */
const LEAST_ODDS_RATIO: Readonly<Record<RateName, number>> = { dropped: 1.5, takenUp: 2 };
/** A kind of page is compared only if the other rounds had so many of it. */
const LEAST_TO_COMPARE = 10;

/** One rate of one engine in one round, with a flow for each kind of page. */
interface RoundRate {
  readonly round: number;
  readonly kinds: readonly Flow[];
  /** The time since the round before. */
  readonly gap: number;
  /** An unfinished search can be tested, but says too little to be what others are compared with. */
  readonly isFinished: boolean;
}

/** The rounds that show how an engine usually behaves. */
class Baseline {
  readonly kinds: readonly Flow[];
  private readonly rounds: Set<RoundRate>;

  constructor(rates: readonly RoundRate[]) {
    this.rounds = new Set(rates.filter(({ isFinished }) => isFinished));
    this.kinds = (rates[0]?.kinds ?? []).map((_, k) =>
      Flow.sum([...this.rounds].flatMap(({ kinds }) => kinds[k] ?? [])),
    );
  }

  has(rate: RoundRate): boolean {
    return this.rounds.has(rate);
  }

  remove(rate: RoundRate): void {
    if (this.rounds.delete(rate)) rate.kinds.forEach((flow, k) => this.kinds[k]?.addAll(flow, -1));
  }

  /** The mean time between rounds, apart from this one. */
  gapWithout(rate: RoundRate): number {
    const others = [...this.rounds].filter((other) => other !== rate);
    const pagesIn = ({ kinds }: RoundRate): number => sumOf(kinds, ({ pages }) => pages.total);
    return sumOf(others, (other) => other.gap * pagesIn(other)) / sumOf(others, pagesIn);
  }
}

/** What doubt leaves open has two ends. */
type End = 'least' | 'most';

const totals: TotalOf = ({ total }) => total;
const odds = (share: number): number => share / (1 - share);

/** One round's rate, beside what the engine's other rounds would lead one to expect of the same kinds of page. */
class Comparison {
  readonly pages: SiteCount;
  private readonly kinds: readonly { readonly own: Flow; readonly all: Flow }[];
  private readonly isInBaseline: boolean;
  /** How much longer than usual the engine had since the round before. */
  private readonly stretch: number;

  constructor(
    readonly rate: RoundRate,
    baseline: Baseline,
  ) {
    this.isInBaseline = baseline.has(rate);
    this.kinds = rate.kinds
      .map((own, k) => ({ own, all: baseline.kinds[k] as Flow }))
      .filter((kind) => kind.own.pages.total > 0 && this.others(kind, 'pages', totals) >= LEAST_TO_COMPARE);
    this.pages = SiteCount.sum(this.kinds.map(({ own }) => own.pages));
    const stretch = rate.gap / baseline.gapWithout(rate);
    this.stretch = stretch > 0 && Number.isFinite(stretch) ? stretch : 1;
  }

  observed(end: End, totalOf = totals): number {
    const moved = sumOf(this.kinds, ({ own }) => totalOf(own.moved) + (end === 'most' ? totalOf(own.inDoubt) : 0));
    return moved / totalOf(this.pages);
  }

  /** A rate may grow with the time between rounds or ignore it, so both are allowed for. */
  expected(end: End, totalOf = totals, stretch = this.stretch): number {
    const moved = sumOf(this.kinds, (kind) => {
      const inDoubt = end === 'most' ? this.others(kind, 'inDoubt', totalOf) : 0;
      const share = (this.others(kind, 'moved', totalOf) + inDoubt) / this.others(kind, 'pages', totalOf);
      const stretched = 1 - (1 - share) ** stretch;
      return totalOf(kind.own.pages) * (end === 'most' ? Math.max(share, stretched) : Math.min(share, stretched));
    });
    return moved / totalOf(this.pages);
  }

  /** The observed rate less the expected one, at the end that is nearest to no difference. */
  get difference(): number {
    const least = this.observed('least') - this.expected('most');
    const most = this.observed('most') - this.expected('least');
    return least > 0 ? least : Math.min(0, most);
  }

  get oddsRatio(): number {
    if (this.difference > 0) return odds(this.observed('least')) / odds(this.expected('most'));
    return odds(this.expected('least')) / odds(this.observed('most'));
  }

  interval(comparisons: number): Estimate {
    const { low } = this.intervalAt('least', 'most', comparisons);
    const { high } = this.intervalAt('most', 'least', comparisons);
    return { estimate: this.difference, low: Math.max(-1, low), high: Math.min(1, high) };
  }

  private intervalAt(ownEnd: End, othersEnd: End, comparisons: number): Estimate {
    const difference = resample((totalOf) => this.observed(ownEnd, totalOf) - this.expected(othersEnd, totalOf));
    const byChance = sumOf(this.kinds, (kind) => {
      const { moved, pages } = kind.own;
      const variance = varianceByChance(
        moved.total,
        pages.total,
        this.others(kind, 'moved', totals),
        this.others(kind, 'pages', totals),
      );
      return variance * (pages.total / this.pages.total) ** 2;
    });
    return intervalOf(withLeastVariance(difference, Math.max(byChance, this.varianceOfQuietRound())), comparisons);
  }

  /** A round in which no whole site happened to move looks more certain than it is. The other rounds show by how much. */
  private varianceOfQuietRound(): number {
    const evenness = (share: number): number => share * (1 - share);
    if (evenness(this.observed('least')) >= evenness(this.expected('least'))) return 0;
    const otherPages = sumOf(this.kinds, (kind) => this.others(kind, 'pages', totals));
    return resample((totalOf) => this.expected('least', totalOf)).variance * (1 + otherPages / this.pages.total);
  }

  private others(
    { own, all }: { own: Flow; all: Flow },
    count: keyof Flow & ('pages' | 'moved' | 'inDoubt'),
    totalOf: TotalOf,
  ): number {
    return totalOf(all[count]) - (this.isInBaseline ? totalOf(own[count]) : 0);
  }
}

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
  return { source, name, baseline, testable: rates.filter((rate) => isEnough(new Comparison(rate, baseline).pages)) };
}

/**
 * A purge makes every other round look better than the average. So rounds are tested from the one furthest from the
 * median, and each that departs leaves the baseline, until half of them have.
 */
function departuresIn({ source, name, baseline, testable }: Series, comparisons: number): Departure[] {
  const coverageGained = (rate: RoundRate): number =>
    (name === 'dropped' ? -1 : 1) * new Comparison(rate, baseline).difference;
  const ranked = testable.map((rate) => ({ rate, gain: coverageGained(rate) })).sort((a, b) => a.gain - b.gain);
  // Of two middle rounds the better is taken as usual, since engines lose coverage suddenly and regain it slowly.
  const median = ranked[Math.floor(ranked.length / 2)]?.gain ?? 0;
  const candidates = ranked.sort((a, b) => Math.abs(b.gain - median) - Math.abs(a.gain - median));

  function departureOf(rate: RoundRate): Departure | undefined {
    const comparison = new Comparison(rate, baseline);
    if (comparison.difference === 0 || !(comparison.oddsRatio >= LEAST_ODDS_RATIO[name])) return undefined;
    const interval = comparison.interval(comparisons);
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
