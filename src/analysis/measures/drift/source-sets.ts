import { sumOf } from '../../../system/sum.js';
import { isCovered } from '../../classify/statuses.js';
import type { Study, Tally } from '../../study.js';

/** The matching pages of one round that exactly these sources returned. A source is its place in the study's list. */
export interface SourceSet {
  readonly sources: readonly number[];
  /** The other sources that might have returned them, had their searches been finished. */
  readonly inDoubt: readonly number[];
  readonly pages: number;
}

/** A page is counted by walking down a tree, one step for each source that has it. No key is built for each page. */
class Branch implements SourceSet {
  pages = 0;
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

  sourceSets(): SourceSet[] {
    return [...(this.pages > 0 ? [this] : []), ...this.next.flatMap((branch) => branch.sourceSets())];
  }
}

/** For each round, its matching pages by the set of sources that returned them. Overlap, unique contribution and topic size all follow from them. */
export function sourceSetsTally({ rounds }: Study): Tally<SourceSet[][]> {
  const roots = rounds.map(() => new Branch());
  return {
    add({ history, statuses }) {
      for (let t = 0; t < roots.length; t += 1) {
        if (history[t]?.outcome !== 'match') continue;
        let branch = roots[t] as Branch;
        for (let s = 0; s < statuses.length; s += 1) {
          const status = statuses[s]?.[t];
          if (isCovered(status)) branch = branch.returnedBy(s);
          else if (status === 'unknown') branch = branch.inDoubtAt(s);
        }
        branch.pages += 1;
      }
    },
    result: () => roots.map((root) => root.sourceSets()),
  };
}

export const pagesIn = (sourceSets: readonly SourceSet[], keep: (set: SourceSet) => boolean = () => true): number =>
  sumOf(sourceSets.filter(keep), ({ pages }) => pages);

/** Each unordered pair, in order. */
export const pairsOf = <T>(items: readonly T[]): [T, T][] =>
  items.flatMap((a, place) => items.slice(place + 1).map((b): [T, T] => [a, b]));
