import type { Estimate } from '../../../model/estimate.js';
import { sumOf } from '../../../system/sum.js';
import { intervalOf, varianceByChance, withLeastVariance } from '../../inference/intervals.js';
import { SiteCount, resample, totals, type TotalOf } from '../../inference/sites.js';
import { Flow } from './flows.js';

/** A kind of page is compared only if the other rounds had so many of it. */
const LEAST_TO_COMPARE = 10;

/** One rate of one engine in one round, with a flow for each kind of page. */
export interface RoundRate {
  readonly round: number;
  readonly kinds: readonly Flow[];
  /** The time since the round before. */
  readonly gap: number;
  /** An unfinished search can be tested, but says too little to be what others are compared with. */
  readonly isFinished: boolean;
}

const pagesIn = ({ kinds }: RoundRate): number => sumOf(kinds, ({ pages }) => pages.total);

/** The rounds that show how an engine usually behaves. */
export class Baseline {
  readonly kinds: readonly Flow[];
  private readonly rounds: Set<RoundRate>;
  /** Over those rounds: their pages, and the time that each of those had. */
  private pages: number;
  private pageTime: number;

  constructor(rates: readonly RoundRate[]) {
    this.rounds = new Set(rates.filter(({ isFinished }) => isFinished));
    this.pages = sumOf(this.rounds, pagesIn);
    this.pageTime = sumOf(this.rounds, (rate) => rate.gap * pagesIn(rate));
    this.kinds = (rates[0]?.kinds ?? []).map((_, k) =>
      Flow.sum([...this.rounds].flatMap(({ kinds }) => kinds[k] ?? [])),
    );
  }

  has(rate: RoundRate): boolean {
    return this.rounds.has(rate);
  }

  remove(rate: RoundRate): void {
    if (!this.rounds.delete(rate)) return;
    rate.kinds.forEach((flow, k) => this.kinds[k]?.addAll(flow, -1));
    this.pages -= pagesIn(rate);
    this.pageTime -= rate.gap * pagesIn(rate);
  }

  /** The mean time between rounds, apart from this one. */
  gapWithout(rate: RoundRate): number {
    const own = this.rounds.has(rate) ? pagesIn(rate) : 0;
    return (this.pageTime - rate.gap * own) / (this.pages - own);
  }
}

/** A rate is least if no page in doubt moved, and most if all did. */
type End = 'least' | 'most';

const odds = (share: number): number => share / (1 - share);

/** One round's rate, beside what the engine's other rounds would lead one to expect of the same kinds of page. */
export class RateComparison {
  readonly pages: SiteCount;
  /** For each kind of page, this round's flow and that of the whole baseline. */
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

  /** `usualVariance` is that between the engine's rounds, where it has enough of them to tell. */
  interval(comparisons: number, usualVariance: number): Estimate {
    const leastVariance = Math.max(usualVariance, this.varianceByChance(), this.varianceOfQuietRound());
    const intervalAt = (ownEnd: End, othersEnd: End): Estimate => {
      const difference = resample((totalOf) => this.observed(ownEnd, totalOf) - this.expected(othersEnd, totalOf));
      return intervalOf(withLeastVariance(difference, leastVariance), comparisons);
    };
    const { low } = intervalAt('least', 'most');
    const { high } = intervalAt('most', 'least');
    return { estimate: this.difference, low: Math.max(-1, low), high: Math.min(1, high) };
  }

  private varianceByChance(): number {
    return sumOf(this.kinds, (kind) => {
      const { moved, pages } = kind.own;
      const variance = varianceByChance(
        moved.total,
        pages.total,
        this.others(kind, 'moved', totals),
        this.others(kind, 'pages', totals),
      );
      return variance * (pages.total / this.pages.total) ** 2;
    });
  }

  /**
   * A round in which no whole site happened to move looks more certain than it is. The other rounds show by how much.
   */
  private varianceOfQuietRound(): number {
    const evenness = (share: number): number => share * (1 - share);
    if (evenness(this.observed('least')) >= evenness(this.expected('least'))) return 0;
    const otherPages = sumOf(this.kinds, (kind) => this.others(kind, 'pages', totals));
    return resample((totalOf) => this.expected('least', totalOf)).variance * (1 + otherPages / this.pages.total);
  }

  private others(
    { own, all }: { own: Flow; all: Flow },
    count: 'pages' | 'moved' | 'inDoubt',
    totalOf: TotalOf,
  ): number {
    return totalOf(all[count]) - (this.isInBaseline ? totalOf(own[count]) : 0);
  }
}
