import { wilson, type Estimate } from '../../../model/estimate.js';
import { addTo } from '../../../system/maps.js';
import { sumOf } from '../../../system/sum.js';
import type { PlannerContext } from '../context.js';
import { ChunkReader, pagingOf } from '../read/chunk-reader.js';
import type { Chunk } from '../read/chunk.js';
import type { Region } from '../region.js';
import { WAIT } from '../sketch-cache.js';
import { testFor, type Sketch } from '../sketch.js';
import { until } from '../spending.js';
import { regionWithWord } from '../split/included-words.js';
import { WordCounts } from '../word-counts.js';
import { shuffled } from './statistics.js';

/** The found documents from which the words are drawn. */
const MOST_DOCUMENTS = 1500;
/** A word is expected to fill this share of a page, with at most so many results. */
const RESULTS = { shareOfPage: 0.85, most: 60 } as const;
/** The words of a pool are in between these shares of the wanted number of documents, and in at least so many. */
const POOL = { low: 0.7, high: 1.2, fewestDocuments: 2 } as const;
const MOST_PAGES = 4;
/** The effective size of the sample: at least so large, or this share of a small topic, and at most. */
const SIZE = { ifExact: 50, ifLoose: 110, shareOfTopic: 0.5, most: 250 } as const;
/** Measuring takes at most this share of the other requests, but is allowed this many for each of a few clauses. */
const REQUESTS = { share: 0.3, least: 8, mostClauses: 3 } as const;
const MOST_USELESS_QUERIES = 4;
/** An engine has ignored a word if fewer than this share of its matching results have it. */
const LEAST_WITH_WORD = 1 / 3;
/** No page weighs more than this many times the median page, or one very short page could decide the estimate. */
const HEAVIEST = 3;
/** Reach is enough if it is above `sure` with 95% confidence, or else is estimated above `likely`. */
const ENOUGH = { sure: 0.95, z: 1.645, likely: 0.975 } as const;

/** Below this reach, there is no need to know more before going on. */
const PLAINLY_SHORT = 0.85;
/** From a reach of `enough` on, a further pass aims no higher than `wanted`. */
const NEARLY = { enough: 0.9, wanted: 0.99 } as const;

/** A matching page that one of the independent queries returned. */
export interface SampledPage {
  readonly url: string;
  /** The id of its chunk, and whether that was read to its end. */
  readonly query: number;
  readonly isWhole: boolean;
  /** The inverse of its chance of being returned for a word of the pool. */
  readonly weight: number;
  readonly wasFound: boolean;
}

/** The weighted share of the sampled pages that had been found, and how many independent pages would say as much. */
export function shareFound(sampled: readonly SampledPage[]): { share: number; size: number } {
  const median = sampled.map(({ weight }) => weight).sort((a, b) => a - b)[sampled.length >> 1] ?? 0;
  const weightOf = ({ weight }: SampledPage): number => Math.min(weight, HEAVIEST * median);
  const all = sumOf(sampled, weightOf);
  const share = 1 - sumOf(sampled, (page) => (page.wasFound ? 0 : weightOf(page))) / all;

  function sumOfSquares(keyOfGroup: (page: SampledPage) => unknown, valueOf: (page: SampledPage) => number): number {
    const sums = new Map<unknown, number>();
    for (const page of sampled) addTo(sums, keyOfGroup(page), valueOf(page));
    return sumOf(sums.values(), (sum) => sum ** 2);
  }
  // Unequal weights make a sample worth less (Kish), and so do misses that come together in one query.
  const byWeights = all ** 2 / sumOfSquares(({ url }) => url, weightOf);
  const variance =
    sumOfSquares(
      ({ query }) => query,
      (it) => weightOf(it) * (Number(it.wasFound) - share),
    ) /
    all ** 2;
  return { share, size: variance > 0 ? Math.min(byWeights, (share * (1 - share)) / variance) : byWeights };
}

/**
 * Measures the share of the engine's matching pages that the search has found. It asks for the topic with one rare word
 * at a time. Such a query is short, excludes nothing and fits on a page, so it escapes what made the search miss pages.
 * Each result is weighted by how many words of the pool it has, as in Bar-Yossef and Gurevich's pool-based sampling:
 * otherwise long pages, and pages like those already found, would count too much.
 *
 * No pass over the topic is guided by these results. So the same sample can be held against what is found later.
 */
export class Reach {
  private readonly context: PlannerContext;
  private readonly roots: readonly Region[];
  private readonly counts: WordCounts;
  private readonly sampled: Omit<SampledPage, 'wasFound'>[] = [];
  /** The matching pages that other queries than these have found. */
  private readonly found = new Set<string>();
  private queries = 0;
  private uselessInARow = 0;

  private constructor(context: PlannerContext, roots: readonly Region[], counts: WordCounts) {
    this.context = context;
    this.counts = counts;
    // A clause whose results all fit on one page has too few to matter, unless all are so.
    const isSmall = (root: Region): boolean => {
      const chunk = context.journal.find(root);
      return chunk !== undefined && chunk.isWhole && chunk.size < pagingOf(context).step;
    };
    const large = roots.filter((root) => !isSmall(root));
    this.roots = large.length > 0 ? large : roots.filter((root) => context.journal.find(root)?.size);
  }

  /** Takes up the queries that were made before the search was resumed, if there are any. */
  static async begin(context: PlannerContext, roots: readonly Region[]): Promise<Reach> {
    const { journal, documents, sketches } = context;
    const made = journal.chunks.filter(({ purpose }) => purpose === 'reach');
    const before = journal.chunks.filter(({ id }) => id < (made[0]?.id ?? Infinity));
    const urls = [...new Set(before.flatMap((chunk) => chunk.returned))];
    await documents.visited(urls);
    const matching = urls.filter((url) => documents.outcome(url) === 'match');
    const sample = await sketches.of(shuffled(matching, journal.seed).slice(0, MOST_DOCUMENTS), WAIT.none);
    const reach = new Reach(context, roots, new WordCounts(sample));
    for (const chunk of made) if (chunk.plan.verdict) await reach.add(chunk);
    return reach;
  }

  /**
   * Brings the estimate up to date, and makes more queries until it is clear whether the reach is short. The final
   * estimate is published, so it takes a full sample even then.
   */
  async measure({ seemsExact, isFinal }: { seemsExact: boolean; isFinal: boolean }): Promise<void> {
    const { journal, documents, client } = this.context;
    await documents.visited([...journal.returned]);
    this.update();
    const reader = new ChunkReader(this.context);
    const leastSize = Math.min(seemsExact ? SIZE.ifExact : SIZE.ifLoose, SIZE.shareOfTopic * this.size);
    const sample = async (): Promise<void> => {
      while (this.mayAsk() && !this.isDecided(leastSize, isFinal)) {
        const chunk = this.openNext();
        if (!chunk) return;
        chunk.mark({ verdict: (await reader.readFirstPages(chunk, MOST_PAGES)) ? 'whole' : 'capped' });
        await this.add(chunk);
      }
    };
    await until(client, () => client.left <= 0, sample);
  }

  /** The reach as of now. It counts the pages that these queries have added themselves. */
  estimate(): Estimate | undefined {
    if (this.sampled.length === 0) return undefined;
    const { journal, documents } = this.context;
    this.update();
    const added = [...journal.returned].filter((url) => !this.found.has(url) && documents.outcome(url) === 'match');
    const { share, size } = this.shareFound();
    const { estimate, low, high } = wilson(share, size);
    const withAdded = (value: number): number => Math.min(1, value * (1 + added.length / this.found.size));
    return { estimate: withAdded(estimate), low: withAdded(low), high: withAdded(high) };
  }

  /** Whether it is known that there is no need to go on, or that there is. */
  get verdict(): 'enough' | 'short' | 'unknown' {
    if (this.sampled.length === 0) return 'unknown';
    return this.isSurelyEnough() || this.shareFound().share >= ENOUGH.likely ? 'enough' : 'short';
  }

  /** The engine is estimated to have this many pages for each that was found. */
  get growth(): number {
    if (this.sampled.length === 0) return 1;
    return 1 / Math.max(this.shareFound().share, 1 / (this.sampled.length + 1));
  }

  /** The matching pages that the engine is estimated to have. */
  get size(): number {
    return this.found.size * this.growth;
  }

  /** Where little is missing, how many more pages are enough. The last few would cost as much as all the others. */
  get pagesWanted(): number {
    const share = 1 / this.growth;
    return share < NEARLY.enough ? Infinity : (NEARLY.wanted - share) * this.size;
  }

  private update(): void {
    const { journal, documents, past } = this.context;
    const others = journal.chunks.filter(({ purpose }) => purpose !== 'reach');
    // A former result that one of these queries brought back would otherwise have been found by a probe.
    const lastProbe = others.findLast(({ plan }) => plan.probe?.group === 'returned')?.id ?? 0;
    const former = new Set(lastProbe > 0 ? past?.urls : []);
    const spared = this.sampled.filter(({ url, query }) => query < lastProbe && former.has(url)).map(({ url }) => url);
    for (const url of [...others.flatMap((chunk) => chunk.returned), ...spared]) {
      if (!this.found.has(url) && documents.outcome(url) === 'match') this.found.add(url);
    }
  }

  /** An answer that was not read to its end holds the best-ranked pages, so it is used only for want of others. */
  private shareFound(): ReturnType<typeof shareFound> {
    const whole = this.sampled.filter(({ isWhole }) => isWhole);
    const sampled = whole.length >= SIZE.ifExact ? whole : this.sampled;
    return shareFound(sampled.map((page) => ({ ...page, wasFound: this.found.has(page.url) })));
  }

  private isSurelyEnough(): boolean {
    const { share, size } = this.shareFound();
    return wilson(share, size, ENOUGH.z).low >= ENOUGH.sure;
  }

  private isDecided(leastSize: number, isFinal: boolean): boolean {
    if (this.sampled.length === 0 || this.queries % this.roots.length !== 0) return false;
    const { share, size } = this.shareFound();
    const { high } = wilson(share, size, ENOUGH.z);
    const mayGoOn = !isFinal && this.context.client.left > REQUESTS.least;
    if (mayGoOn && high < PLAINLY_SHORT) return true;
    if (size < leastSize) return false;
    return share === 1 || size >= SIZE.most || high < ENOUGH.likely || this.isSurelyEnough();
  }

  private mayAsk(): boolean {
    const { journal, client } = this.context;
    const spent = sumOf(journal.chunks, ({ purpose, pagesRead }) => (purpose === 'reach' ? pagesRead.length : 0));
    const least = REQUESTS.least * Math.min(this.roots.length, REQUESTS.mostClauses);
    const allowed = Math.max(least, REQUESTS.share * (client.requests - spent));
    return spent < allowed && this.uselessInARow < MOST_USELESS_QUERIES * this.roots.length;
  }

  /** The clauses take turns, each with a word drawn at random from those that should about fill a page. */
  private openNext(): Chunk | undefined {
    const { journal } = this.context;
    const root = this.roots[this.queries % this.roots.length];
    const results = Math.min(RESULTS.most, RESULTS.shareOfPage * Math.min(pagingOf(this.context).step, this.size));
    const wanted = (results * this.counts.sample.length) / this.size;
    const fewest = Math.max(POOL.fewestDocuments, Math.floor(wanted * POOL.low));
    const most = Math.max(fewest + 1, Math.ceil(wanted * POOL.high));
    // A small topic may have no word in so many of its pages.
    for (const least of [fewest, POOL.fewestDocuments]) {
      const words = shuffled(this.counts.between(least, most), `${journal.seed} ${journal.chunks.length}`);
      const region = root && regionWithWord(root, words, this.counts.sample, this.context);
      if (region) return journal.open('reach', region, { pool: [least, most] });
    }
    return undefined;
  }

  private async add(chunk: Chunk): Promise<void> {
    const { documents, sketches } = this.context;
    await documents.visited(chunk.urls);
    const matching = chunk.returned.filter((url) => documents.outcome(url) === 'match');
    const tests = chunk.region.path.map(testFor);
    const withWord = (await sketches.of(matching, WAIT.none)).filter((sketch) => tests.every((test) => test(sketch)));
    this.queries += 1;
    if (withWord.length === 0 || withWord.length < LEAST_WITH_WORD * matching.length) {
      this.uselessInARow += 1;
      return;
    }
    this.uselessInARow = 0;
    const [fewest = 0, most = 0] = chunk.plan.pool ?? [];
    const pool = new Set(this.counts.between(fewest, most));
    const weightOf = ({ words }: Sketch): number =>
      pool.size / Math.max(1, words.filter((hash) => pool.has(hash)).length);
    for (const sketch of withWord) {
      this.sampled.push({ url: sketch.url, query: chunk.id, isWhole: chunk.isWhole, weight: weightOf(sketch) });
    }
  }
}
