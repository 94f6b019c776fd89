import { sumOf } from '../../../system/sum.js';
import { STATUS, isCovered } from '../../classify/statuses.js';
import { SiteCount, groupOf } from '../../inference/sites.js';
import type { Study, Tally } from '../../study.js';

/** The matching pages of one round that exactly these sources returned. A source is its place in the study's list. */
export interface SourceSet {
  readonly sources: readonly number[];
  /** The other sources that might have returned them, had their searches been finished. */
  readonly inDoubt: readonly number[];
  readonly matches: SiteCount;
  /** Pages that the same sources returned, and whose outcome is unknown. */
  readonly unjudged: SiteCount;
}

/** A page is counted by walking down a tree, one step for each source that has it. No key is built for each page. */
class Branch implements SourceSet {
  readonly matches = new SiteCount();
  readonly unjudged = new SiteCount();
  private readonly next: Branch[] = [];

  constructor(
    readonly sources: readonly number[] = [],
    readonly inDoubt: readonly number[] = [],
  ) {}

  returnedBy(source: number): Branch {
    return (this.next[2 * source] ??= new Branch([...this.sources, source], this.inDoubt));
  }

  inDoubtAt(source: number): Branch {
    return (this.next[2 * source + 1] ??= new Branch(this.sources, [...this.inDoubt, source]));
  }

  sets(): SourceSet[] {
    const own = this.matches.total + this.unjudged.total > 0 ? [this] : [];
    return [...own, ...this.next.flatMap((branch) => branch.sets())];
  }
}

/**
 * For each round, its matching pages by the set of sources that returned them. Overlap, unique contribution and topic
 * size all follow from them.
 */
export function sourceSetsTally({ rounds }: Study): Tally<SourceSet[][]> {
  const roots = rounds.map(() => new Branch());
  return {
    add({ site, history, statuses }) {
      const group = groupOf(site);
      for (let t = 0; t < roots.length; t += 1) {
        const outcome = history[t]?.outcome;
        if (outcome !== 'match' && outcome !== 'unknown') continue;
        let branch = roots[t] as Branch;
        for (let s = 0; s < statuses.length; s += 1) {
          const status = statuses[s]?.[t];
          if (isCovered(status) || status === STATUS.unchecked) branch = branch.returnedBy(s);
          else if (status === STATUS.unknown) branch = branch.inDoubtAt(s);
        }
        (outcome === 'match' ? branch.matches : branch.unjudged).addToGroup(group);
      }
    },
    result: () => roots.map((root) => root.sets()),
  };
}

export const pagesIn = (sourceSets: readonly SourceSet[], keep: (set: SourceSet) => boolean = () => true): number =>
  sumOf(sourceSets.filter(keep), ({ matches }) => matches.total);

/** Each unordered pair, in order. */
export const pairsOf = <T>(items: readonly T[]): [T, T][] =>
  items.flatMap((a, place) => items.slice(place + 1).map((b): [T, T] => [a, b]));
