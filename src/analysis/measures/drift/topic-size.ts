import { capabilitiesOf } from '../../../model/search.js';
import { sum, sumOf } from '../../../system/sum.js';
import { criticalValue, type Estimate } from '../../inference/intervals.js';
import { LEAST_SITES, SiteCount, resample, type TotalOf } from '../../inference/sites.js';
import type { Study } from '../../study.js';
import { pairsOf, type SourceSet } from './source-sets.js';

/** Two lists that share fewer pages say next to nothing of the pages that both lack. */
export const LEAST_SHARED = 10;

/** The engines of one scope that answer from one index, which count as one list. */
export interface List {
  readonly scope: string;
  readonly index: string;
  /** Places among the study's sources. */
  readonly sources: number[];
}

/** The lists of one round, from the searches that finished. An engine's scope is the one that it has now. */
export function listsOf({ sources }: Study, round: number): List[] {
  const lists: List[] = [];
  sources.forEach(({ profile: { scope }, searches }, s) => {
    const search = searches[round];
    if (!search?.finished || !capabilitiesOf(search.profile).showsCoverage) return;
    const { index } = search.profile;
    const list = lists.find((each) => each.scope === scope && each.index === index);
    if (list) list.sources.push(s);
    else lists.push({ scope, index, sources: [s] });
  });
  return lists;
}

/** How some lists overlap in the matching pages of one round. */
export class ListOverlap {
  readonly seen = new SiteCount();
  /** For each list, the pages that are on it alone. */
  readonly alone: readonly SiteCount[];
  /** The pages that are on exactly two. */
  readonly twice = new SiteCount();
  /** The pages on any of them that could not be judged. */
  readonly unjudged = new SiteCount();

  constructor(
    readonly lists: readonly List[],
    sets: readonly SourceSet[],
  ) {
    this.alone = lists.map(() => new SiteCount());
    for (const { sources, matches, unjudged } of sets) {
      const on = [...lists.keys()].filter((place) => lists[place]?.sources.some((s) => sources.includes(s)));
      if (on.length === 0) continue;
      this.seen.addAll(matches);
      this.unjudged.addAll(unjudged);
      if (on.length === 1) this.alone[on[0] ?? 0]?.addAll(matches);
      if (on.length === 2) this.twice.addAll(matches);
    }
  }
}

/** For one scope: each pair of lists that shares enough pages, and all the lists in such pairs together. */
export interface ScopeOverlaps {
  readonly scope: string;
  readonly pairs: readonly ListOverlap[];
  readonly all: ListOverlap;
}

export function overlapsByScope(lists: readonly List[], sets: readonly SourceSet[]): ScopeOverlaps[] {
  return [...new Set(lists.map(({ scope }) => scope))].flatMap((scope) => {
    const pairs = pairsOf(lists.filter((list) => list.scope === scope))
      .map((pair) => new ListOverlap(pair, sets))
      .filter(({ twice }) => twice.total >= LEAST_SHARED);
    const linked = lists.filter((list) => pairs.some((pair) => pair.lists.includes(list)));
    return pairs.length > 0 ? { scope, pairs, all: new ListOverlap(linked, sets) } : [];
  });
}

/**
 * The pages on no list: over all pairs of lists, the product of what each has alone, divided by one more than the pages
 * on exactly two (Chao 1989). Lists may differ in reach. For two lists, this is Chapman's estimator.
 */
function unseenFrom(alone: readonly number[], twice: number): number {
  return sumOf(pairsOf(alone), ([a, b]) => a * b) / (twice + 1);
}

/** Its variance if pages were independent. Each count is taken as one more, so that a count of 0 is not certain. */
function varianceByChance(alone: readonly number[], twice: number): number {
  const fromAlone = sumOf(alone, (own) => ((sum(alone) - own) / (twice + 1)) ** 2 * (own + 1));
  return fromAlone + unseenFrom(alone, twice) ** 2 / (twice + 1);
}

/** The topic's size. On a handful of sites, such as one wiki, the interval has to take pages as independent. */
export function sizeFrom({ seen, alone, twice }: ListOverlap): Estimate {
  const unseenWith = (totalOf: TotalOf): number => unseenFrom(alone.map(totalOf), totalOf(twice));
  const resampled = resample(unseenWith);
  const unseen = resampled.value;
  const bySite = seen.sites >= LEAST_SITES && Number.isFinite(resampled.variance) ? resampled : undefined;
  const byChance = varianceByChance(
    alone.map(({ total }) => total),
    twice.total,
  );
  // The last term is the chance in the number of unseen pages itself.
  const variance = Math.max(bySite?.variance ?? 0, byChance) + unseen;
  const critical = criticalValue(bySite?.freedom ?? seen.total);
  if (unseen < 1) {
    return {
      estimate: seen.total + unseen,
      low: seen.total,
      high: seen.total + unseen + critical * Math.sqrt(variance),
    };
  }
  // Chao's log-normal interval, which never reaches below the number seen.
  const spread = Math.exp(critical * Math.sqrt(Math.log(1 + variance / unseen ** 2)));
  return { estimate: seen.total + unseen, low: seen.total + unseen / spread, high: seen.total + unseen * spread };
}
