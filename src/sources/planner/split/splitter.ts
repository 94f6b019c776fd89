import type { Condition } from '../../engine.js';
import type { PlannerContext } from '../context.js';
import { RunningMean, thinned } from '../numbers.js';
import type { PastRegion } from '../past.js';
import { excluding, type Region } from '../region.js';
import { WAIT } from '../sketch-cache.js';
import { testFor } from '../sketch.js';
import type { Forecast } from './forecast.js';
import type { Operators } from './operators.js';
import { MOST_MEMBERS, isBlind, type Sample } from './sample.js';
import { splitByAddress, splitByDate, type Split, type SplitOptions } from './splits.js';
import { splitByWord, stretchOf } from './word-split.js';

/** A split whose smaller side is below this share is taken only if no other kind does better. */
const LOPSIDED = 0.15;
/** A split whose smaller side is below this share says too little about the engine's stretch. */
const TOO_LOPSIDED = 0.02;
const SNIPPETS_IN_A_TEXT = 8;
/** The logarithm of a stretch is taken for 0 below `ignored`, and one split counts as no less than `least`. */
const LOG_STRETCH = { ignored: 0.1, least: -1 } as const;
/**
 * A past region is split afresh if it had so many times the chunks that it needs, and our copies foretell the engine.
 */
const REGROUPING = { excess: 1.08, checked: 40, agreement: 0.9 } as const;

const balanceOf = ({ share }: Pick<Split, 'share'>): number => Math.min(share, 1 - share);

type Placement = readonly [url: string, path: readonly Condition[]];

/** Some URLs of a past region, each with the splits under which the engine returned it. */
function placementsIn(region: PastRegion | undefined, path: readonly Condition[] = []): Placement[] {
  if (!region?.split) return thinned(region?.urls ?? [], REGROUPING.checked).map((url) => [url, path]);
  const { split, included, excluded } = region;
  return [...placementsIn(included, [...path, split]), ...placementsIn(excluded, [...path, excluding(split)])];
}

/** Chooses how to split a region. */
export class Splitter {
  private readonly context: PlannerContext;
  private readonly operators: Operators;
  private readonly forecast: Forecast;
  /** The logarithm of the engine's stretch. To learn it is worth 12% of a first round at an engine that stems. */
  private readonly logStretch = {
    texts: new RunningMean(0, 3),
    snippets: new RunningMean(Math.log(SNIPPETS_IN_A_TEXT), 1),
  };

  constructor(context: PlannerContext, operators: Operators, forecast: Forecast) {
    this.context = context;
    this.operators = operators;
    this.forecast = forecast;
  }

  /** The split of the earlier round, which keeps the queries the same, unless new ones would save requests. */
  async earlierSplit(region: Region, sample: Sample): Promise<Condition | undefined> {
    const { past } = sample;
    if (!past?.split || (await this.isWorthRegrouping(past, this.forecast.partsOf(sample)))) return undefined;
    return (await this.operators.accepts(region, past.split)) ? past.split : undefined;
  }

  /** A new split that the engine obeys. Dates may leave out pages, so they are used only if `byDate`. */
  async newSplit(region: Region, sample: Sample, { byDate }: { byDate: boolean }): Promise<Split | undefined> {
    for (;;) {
      const split = this.bestSplit(region, sample, byDate);
      if (!split || (await this.operators.accepts(region, split.condition))) return split;
    }
  }

  /** `share` is that of the results which met the condition. */
  worked({ condition, seen, blind }: Split, share: number): void {
    this.operators.worked(condition);
    if (seen === undefined || !(balanceOf({ share }) > TOO_LOPSIDED)) return;
    const mean = blind ? this.logStretch.snippets : this.logStretch.texts;
    mean.add(Math.max(LOG_STRETCH.least, Math.log(stretchOf(seen, share))));
  }

  /** Words, then sites, file types and dates, until one divides the region well enough. */
  private bestSplit(region: Region, sample: Sample, byDate: boolean): Split | undefined {
    const { sketches, limits, clock } = this.context;
    const options = this.optionsFor(region, sample);
    const ways: [Condition['kind'], () => Split | undefined][] = [
      ['term', () => splitByWord(options, sketches, this.stretchFor(sample))],
      ['site', () => splitByAddress(options, 'site')],
      ['filetype', () => splitByAddress(options, 'filetype')],
      ['since', () => (byDate ? splitByDate(options, region, clock.now()) : undefined)],
    ];
    let best: Split | undefined;
    for (const [kind, way] of ways) {
      const losesPages = kind === 'since' && limits.dates !== 'all';
      if (best && (balanceOf(best) >= LOPSIDED || losesPages)) break;
      const split = this.operators.isUsable(kind) ? way() : undefined;
      if (split && (!best || balanceOf(split) > balanceOf(best))) best = split;
    }
    return best;
  }

  private optionsFor(region: Region, sample: Sample): SplitOptions {
    const wasteOf = (share: number): number => this.forecast.wasteOf(sample, share);
    const wasteOfAll = wasteOf(1);
    return {
      members: sample.members,
      // An even split keeps queries short, and is the safest where the sample is wrong.
      cost: (share) => wasteOf(share) + wasteOf(1 - share) + wasteOfAll * (share - 0.5) ** 2,
      allows: (condition) => this.operators.allows(region, condition),
    };
  }

  private stretchFor({ members }: Sample): number {
    const { value } = isBlind(members) ? this.logStretch.snippets : this.logStretch.texts;
    return Math.abs(value) < LOG_STRETCH.ignored ? 1 : Math.exp(value);
  }

  /**
   * Whether to split a region afresh into fewer and fuller chunks. Our copies of its documents must then foretell the
   * engine's answers, so they must agree with where it put them in the earlier round. (Worth 3% of a later round.)
   */
  private async isWorthRegrouping(past: PastRegion, parts: number): Promise<boolean> {
    if (past.partlyRead || past.size > MOST_MEMBERS || past.chunks < parts * REGROUPING.excess) return false;
    const paths = new Map(thinned(placementsIn(past), REGROUPING.checked));
    const sketches = await this.context.sketches.of([...paths.keys()], WAIT.none);
    const agreeing = sketches.filter(
      (sketch) => sketch.full && paths.get(sketch.url)?.every((condition) => testFor(condition)(sketch)),
    );
    return agreeing.length >= paths.size * REGROUPING.agreement;
  }
}
