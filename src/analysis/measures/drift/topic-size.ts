import type { Estimate } from '../../../model/estimate.js';
import { capabilitiesOf } from '../../../model/search.js';
import { criticalValue } from '../../inference/intervals.js';
import { LEAST_SITES, SiteCount, resample } from '../../inference/sites.js';
import type { Study } from '../../study.js';
import { chao1989, unseenFrom, withInterval, type SizeEstimate } from './estimators.js';
import { pagesIn, pairsOf, type SourceSet } from './source-sets.js';

export const OPEN_WEB = 'web';

/** Two lists that share fewer pages say next to nothing of the pages that both lack. */
export const LEAST_SHARED = 10;

/** A count of 0 is no surprise where up to 3 were to be expected (the "rule of three"). */
const UNSURPRISING = 3;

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

const totalsOf = (counts: readonly SiteCount[]): number[] => counts.map(({ total }) => total);

/** The topic's size, with the textbook interval, which takes pages as independent. */
export const sizeByPage = ({ seen, alone, twice }: ListOverlap): SizeEstimate =>
  chao1989(seen.total, totalsOf(alone), twice.total);

/** How many times more a count of pages varies because engines take or leave whole sites. */
function designEffectOf({ seen, alone }: ListOverlap): number {
  const once = SiteCount.sum(alone);
  const { value, variance } = resample((totalOf) => totalOf(once) / totalOf(seen));
  return Math.max(1, variance / ((value * (1 - value)) / seen.total) || 1);
}

/** The same estimate, with an interval that resamples sites. On a handful of sites, such as one wiki, it cannot. */
export function sizeBySite(overlap: ListOverlap): Estimate {
  const { seen, alone, twice } = overlap;
  const byPage = sizeByPage(overlap);
  const { value: unseen, variance, freedom } = resample((totalOf) => unseenFrom(alone.map(totalOf), totalOf(twice)));
  // The number of unseen pages varies by chance too, beside our estimate of it.
  const widest = Math.max(byPage.variance, variance + unseen * designEffectOf(overlap));
  const { low, high } =
    seen.sites < LEAST_SITES ? byPage : withInterval(seen.total, unseen, widest, criticalValue(freedom));
  // Where one list holds nearly all of the others, a count of 0 looks certain. So a few more are tried on each.
  const withMore = unseenFrom(
    totalsOf(alone).map((own) => Math.max(own, UNSURPRISING)),
    twice.total,
  );
  return { estimate: byPage.estimate, low, high: Math.max(high, seen.total + withMore) };
}

/**
 * The size to quote for a scope. It allows for pages that could not be judged, and is no less than what is known:
 * revisits and other sources may have found more of the Web than these engines' overlap suggests that there is.
 */
export function sizeToQuote({ scope, all }: ScopeOverlaps, sets: readonly SourceSet[]): Estimate {
  const { estimate, low, high } = sizeBySite(all);
  const known = scope === OPEN_WEB ? pagesIn(sets) : all.seen.total;
  const most = high * (1 + all.unjudged.total / all.seen.total);
  const excess = Math.max(0, known - estimate);
  return { estimate: estimate + excess, low: Math.max(known, low), high: most + excess };
}
