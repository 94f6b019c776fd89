import type { PlannerContext } from '../context.js';
import type { Chunk } from '../read/chunk.js';
import { BrokenSplit, ancestor, isWithin, keyOf, partingOf } from '../region.js';
import { WAIT } from '../sketch-cache.js';
import { testFor } from '../sketch.js';

/** A split is broken if more than this share of a chunk, and this many results, are in both sides or in neither. */
const MISPLACED = { share: 0.35, results: 2 } as const;

const areTooMany = (misplaced: number, all: number): boolean =>
  misplaced > Math.max(MISPLACED.results, all * MISPLACED.share);

/** Looks for signs that the engine has ignored a split. A few misplaced results are only looseness. */
export class SplitChecks {
  private readonly context: PlannerContext;
  /** The whole chunk in which each URL was last found. */
  private readonly chunksByUrl = new Map<string, Chunk>();
  private readonly pagesAtCap = new Set<string>();

  constructor(context: PlannerContext) {
    this.context = context;
  }

  /** Takes a whole chunk into account, whether it was read just now or before the search was resumed. */
  add(chunk: Chunk): void {
    for (const url of chunk.urls) this.chunksByUrl.set(url, chunk);
  }

  /** Chunks of one clause share no results. */
  requireApart(chunk: Chunk): void {
    // An archive holds a URL at many dates and with many texts, and padding may come from anywhere.
    if (this.context.limits.dates === 'all' || chunk.plan.padded) return;
    const root = ancestor(chunk.region, 0);
    const others = this.trueResultsOf(chunk)
      .flatMap((url) => this.chunksByUrl.get(url) ?? [])
      .filter(({ isWhole, region, plan }) => isWhole && !plan.padded && isWithin(region, root));
    const other = others[others.length >> 1];
    if (other && areTooMany(others.length, chunk.size)) {
      throw new BrokenSplit(partingOf(chunk.region, other.region), 'its two sides have the same results');
    }
  }

  /** No two chunks of one clause reach the cap with the same page. */
  async requireChanged(capped: Chunk): Promise<void> {
    const { region, pagesRead, plan } = capped;
    const page = pagesRead.at(-1) ?? 0;
    const key = `${keyOf(ancestor(region, 0))}${page} ${plan.pages[page]?.digest}`;
    const split = region.path.at(-1);
    if (this.pagesAtCap.has(key) && split && split.kind !== 'since') {
      // The best-ranked results may all truly lie on one side.
      const sketches = await this.context.sketches.of(capped.urlsOn(page), WAIT.briefly);
      const allBelong = sketches.every((sketch) => (sketch.full || split.kind !== 'term') && testFor(split)(sketch));
      if (!allBelong) throw new BrokenSplit(region.path.length - 1, 'it left the results as they were');
    }
    if (page > 0) this.pagesAtCap.add(key);
  }

  /** What a region showed before it was split must turn up again in its parts. */
  isCovered(capped: Chunk): boolean {
    const lost = this.trueResultsOf(capped).filter((url) => !this.chunksByUrl.get(url)?.isWhole);
    return !areTooMany(lost.length, capped.size);
  }

  private trueResultsOf({ urls }: Chunk): string[] {
    return urls.filter((url) => this.context.documents.outcome(url) !== 'no-match');
  }
}
