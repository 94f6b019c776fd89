import { setImmediate } from 'node:timers/promises';
import { levelQuery } from '../../model/crawl-depth.js';
import type { LoggedChunk } from '../../model/search-log.js';
import type { SearchResult } from '../../model/search.js';
import type { SearchContext } from '../source.js';
import { Frontier, type Bounds } from './frontier.js';
import { Shortcomings, hidesLinks } from './shortcomings.js';
import { readSitemap, sitemapsNamedIn } from './sitemap.js';

export interface CrawlSettings extends Bounds {
  readonly maxDepth: number;
  readonly sitemaps: boolean;
}

/** So many pages' links are read at a stretch, while the rest of the round waits. */
const SLICE = 200;
const MOST_SITEMAPS = 2000;

/**
 * A breadth-first crawl. All that it knows is in the archive: run again in the same round, it takes the same steps
 * without a request until it comes to something new.
 */
class Walk {
  private readonly chunks: ReadonlyMap<string, LoggedChunk>;
  private readonly frontier: Frontier;
  private readonly shortcomings = new Shortcomings();
  /** Links that lie past the last level, which matter unless a sitemap lists them. */
  private readonly tooDeep = new Set<string>();

  constructor(
    private readonly settings: CrawlSettings,
    private readonly context: SearchContext,
  ) {
    const chunks = context.log.chunks();
    this.chunks = new Map(chunks.map((chunk) => [chunk.query, chunk]));
    const logged = new Set(chunks.flatMap(({ retrievals }) => retrievals.map(({ url }) => url)));
    this.frontier = new Frontier(settings, logged);
  }

  async run(): Promise<SearchResult> {
    const { frontier, shortcomings } = this;
    const { seeds, maxDepth, maxPages, sitemaps } = this.settings;
    for (const seed of seeds) frontier.sow(seed);
    this.log(levelQuery(0), seeds);
    const origins = await this.visitSeeds();
    await this.descend(seeds, 0, levelQuery);
    // Links come first, so that a page's depth is known wherever it has one. A listed page counts as one link down.
    if (sitemaps && maxDepth > 0) {
      await this.descend(await this.listedAt(origins), 1, (depth) => `sitemaps + ${depth - 1}`);
    }

    for (const host of frontier.overflowing) shortcomings.add(`It reached maxPages (${maxPages}) on`, host);
    const missed = [...this.tooDeep].find((url) => frontier.wanted(url));
    if (missed) shortcomings.add(`It reached maxDepth (${maxDepth}) short of`, missed);
    const problem = shortcomings.describe();
    return { finished: problem === undefined, problem, requests: 0 };
  }

  /** Returns the origins at which the seeds turned out to be. */
  private async visitSeeds(): Promise<Set<string>> {
    const { documents } = this.context;
    const origins = new Set<string>();
    await documents.visited(this.settings.seeds);
    for (const seed of this.settings.seeds) {
      const { finalUrl = seed, failure } = documents.links(seed) ?? { failure: 'not-checked' };
      this.frontier.follow(seed, finalUrl);
      if (failure) this.shortcomings.add('It could not read the seed', `${seed} (${failure})`);
      if (this.frontier.isWithin(finalUrl)) origins.add(new URL(finalUrl).origin);
      else this.shortcomings.add('It does not follow a seed to another site:', `${seed} leads to ${finalUrl}`);
    }
    return origins;
  }

  private async descend(start: readonly string[], from: number, queryAt: (depth: number) => string): Promise<void> {
    const { maxDepth, maxPages } = this.settings;
    for (let [level, depth] = [start, from]; level.length > 0; depth++) {
      const next: string[] = [];
      for await (const links of this.linksFrom(level, depth)) {
        if (depth < maxDepth) for (const url of this.frontier.take(links)) next.push(url);
        else if (this.tooDeep.size <= maxPages)
          links.forEach((link) => this.frontier.wanted(link) && this.tooDeep.add(link));
      }
      this.log(queryAt(depth + 1), next);
      level = next;
    }
  }

  private async *linksFrom(level: readonly string[], depth: number): AsyncIterable<readonly string[]> {
    const { documents } = this.context;
    for (let start = 0; start < level.length; start += SLICE) {
      const slice = level.slice(start, start + SLICE);
      await setImmediate();
      await documents.visited(slice);
      for (const url of slice) {
        const { finalUrl = url, links = [], failure } = documents.links(url) ?? { failure: 'not-checked' };
        if (!this.frontier.isWithin(finalUrl)) continue;
        if (depth > 0 && failure && hidesLinks(url, failure, () => documents.text(url) !== undefined)) {
          this.shortcomings.add('It could not read the links of', `${url} (${failure})`);
        }
        yield links;
      }
    }
  }

  /** The pages that only these origins' sitemaps know of. */
  private async listedAt(origins: ReadonlySet<string>): Promise<string[]> {
    const { frontier, shortcomings } = this;
    const { documents } = this.context;
    const files = new Set<string>();
    for (const origin of frontier.isFull ? [] : origins) {
      const robots = await documents.download(`${origin}/robots.txt`);
      if (!robots) shortcomings.add('It could not read', `${origin}/robots.txt`);
      const named = robots instanceof Uint8Array ? sitemapsNamedIn(robots, origin) : [];
      for (const file of named.length > 0 ? named : [`${origin}/sitemap.xml`]) files.add(file);
    }

    const listed: string[][] = [];
    for (const file of files) {
      if (frontier.isFull) break;
      if (listed.length === MOST_SITEMAPS * origins.size) {
        shortcomings.add(`It stopped after ${listed.length} sitemaps, short of`, file);
        break;
      }
      const bytes = await documents.download(file);
      const sitemap = bytes === 'absent' ? { pages: [], sitemaps: [] } : bytes && readSitemap(bytes, file);
      if (!sitemap) shortcomings.add('It could not read', file);
      for (const more of sitemap?.sitemaps ?? []) {
        if (frontier.isWithin(more) || new URL(more).host === new URL(file).host) files.add(more);
      }
      const urls = frontier.take(sitemap?.pages ?? []);
      this.log(file, urls);
      listed.push(urls);
    }
    return listed.flat();
  }

  /** Adds to a chunk what it does not yet hold, which sends those URLs to be visited. */
  private log(query: string, urls: readonly string[]): void {
    const { log } = this.context;
    const chunk = this.chunks.get(query);
    const held = new Set(chunk?.retrievals.map(({ url }) => url));
    const retrievals = urls.filter((url) => !held.has(url)).map((url, i) => ({ rank: held.size + i + 1, url }));
    if (retrievals.length === 0) return;
    log.record(chunk?.id ?? log.open({ purpose: 'search', query }), { retrievals, state: { finished: true } });
  }
}

export const walk = (settings: CrawlSettings, context: SearchContext): Promise<SearchResult> =>
  new Walk(settings, context).run();
