import { setImmediate } from 'node:timers/promises';
import type { LoggedChunk } from '../../model/search-log.js';
import type { SearchResult } from '../../model/search.js';
import type { SearchContext } from '../source.js';
import { Frontier, type Bounds } from './frontier.js';
import { Problems, hidesLinks } from './problems.js';
import { readSitemap, sitemapsNamedIn } from './sitemap.js';

export interface CrawlSettings extends Bounds {
  readonly maxDepth: number;
  readonly sitemaps: boolean;
}

/** The links of so many pages are read at once, while the rest of the round waits. */
const PAGES_AT_ONCE = 200;
const MAX_SITEMAPS_PER_ORIGIN = 2000;

/** A crawl logs each level as one chunk. Only a level that links led to from a seed has a depth. */
interface Level {
  readonly query: string;
  readonly plan?: { readonly crawlDepth: number };
}

const linkLevel = (depth: number): Level => ({ query: `depth ${depth}`, plan: { crawlDepth: depth } });
const sitemapLevel = (depth: number): Level => ({ query: `sitemaps + ${depth - 1}` });

/**
 * A breadth-first crawl. All that it knows is in the archive: run again in the same round, it takes the same steps
 * without a request until it comes to something new.
 */
class Crawler {
  private readonly chunks: ReadonlyMap<string, LoggedChunk>;
  private readonly frontier: Frontier;
  private readonly problems = new Problems();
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
    const { frontier, problems } = this;
    const { seeds, maxDepth, maxPages, sitemaps } = this.settings;
    for (const seed of seeds) frontier.addSeed(seed);
    this.log(linkLevel(0), seeds);
    const origins = await this.visitSeeds();
    await this.descend(seeds, 0, linkLevel);
    // Links come first, so that a page's depth is known wherever it has one. A listed page counts as one link down.
    if (sitemaps && maxDepth > 0) {
      await this.descend(await this.listedAt(origins), 1, sitemapLevel);
    }

    for (const host of frontier.overflowing) problems.add(`It reached maxPages (${maxPages}) on`, host);
    const missed = [...this.tooDeep].find((url) => frontier.wanted(url));
    if (missed) problems.add(`It reached maxDepth (${maxDepth}) short of`, missed);
    const problem = problems.describe();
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
      if (failure) this.problems.add('It could not read the seed', `${seed} (${failure})`);
      if (this.frontier.isWithin(finalUrl)) origins.add(new URL(finalUrl).origin);
      else this.problems.add('It does not follow a seed to another site:', `${seed} leads to ${finalUrl}`);
    }
    return origins;
  }

  private async descend(start: readonly string[], from: number, levelAt: (depth: number) => Level): Promise<void> {
    let level = start;
    for (let depth = from; level.length > 0; depth += 1) {
      const next: string[] = [];
      for await (const links of this.linksFrom(level, depth)) {
        if (depth >= this.settings.maxDepth) this.noteTooDeep(links);
        else for (const url of this.frontier.take(links)) next.push(url);
      }
      this.log(levelAt(depth + 1), next);
      level = next;
    }
  }

  private noteTooDeep(links: readonly string[]): void {
    if (this.tooDeep.size > this.settings.maxPages) return;
    for (const link of links) if (this.frontier.wanted(link)) this.tooDeep.add(link);
  }

  private async *linksFrom(level: readonly string[], depth: number): AsyncIterable<readonly string[]> {
    const { documents } = this.context;
    for (let start = 0; start < level.length; start += PAGES_AT_ONCE) {
      const slice = level.slice(start, start + PAGES_AT_ONCE);
      await setImmediate();
      await documents.visited(slice);
      for (const url of slice) {
        const { finalUrl = url, links = [], failure } = documents.links(url) ?? { failure: 'not-checked' };
        if (!this.frontier.isWithin(finalUrl)) continue;
        if (depth > 0 && failure && hidesLinks(url, failure, () => documents.text(url) !== undefined)) {
          this.problems.add('It could not read the links of', `${url} (${failure})`);
        }
        yield links;
      }
    }
  }

  /** The pages that only these origins' sitemaps know of. */
  private async listedAt(origins: ReadonlySet<string>): Promise<string[]> {
    const { frontier, problems } = this;
    const { documents } = this.context;
    const files = new Set<string>();
    for (const origin of frontier.isFull ? [] : origins) {
      const robots = await documents.download(`${origin}/robots.txt`);
      if (!robots) problems.add('It could not read', `${origin}/robots.txt`);
      const named = robots instanceof Uint8Array ? sitemapsNamedIn(robots, origin) : [];
      for (const file of named.length > 0 ? named : [`${origin}/sitemap.xml`]) files.add(file);
    }

    const listed: string[][] = [];
    for (const file of files) {
      if (frontier.isFull) break;
      if (listed.length === MAX_SITEMAPS_PER_ORIGIN * origins.size) {
        problems.add(`It stopped after ${listed.length} sitemaps, short of`, file);
        break;
      }
      const bytes = await documents.download(file);
      const sitemap = bytes === 'absent' ? { pages: [], sitemaps: [] } : bytes && readSitemap(bytes, file);
      if (!sitemap) problems.add('It could not read', file);
      for (const more of sitemap?.sitemaps ?? []) {
        if (frontier.isWithin(more) || new URL(more).host === new URL(file).host) files.add(more);
      }
      const urls = frontier.take(sitemap?.pages ?? []);
      this.log({ query: file }, urls);
      listed.push(urls);
    }
    return listed.flat();
  }

  /** Adds to a chunk what it does not yet hold, which sends those URLs to be visited. */
  private log({ query, plan }: Level, urls: readonly string[]): void {
    const { log } = this.context;
    const chunk = this.chunks.get(query);
    const held = new Set(chunk?.retrievals.map(({ url }) => url));
    const retrievals = urls.filter((url) => !held.has(url)).map((url, i) => ({ rank: held.size + i + 1, url }));
    if (retrievals.length === 0) return;
    log.record(chunk?.id ?? log.open({ purpose: 'search', query, plan }), { retrievals, state: { finished: true } });
  }
}

export const crawlSites = (settings: CrawlSettings, context: SearchContext): Promise<SearchResult> =>
  new Crawler(settings, context).run();
