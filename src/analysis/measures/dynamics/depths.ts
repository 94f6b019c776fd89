import { capabilitiesOf } from '../../../model/search.js';
import { addTo } from '../../../system/maps.js';
import { sum } from '../../../system/sum.js';
import type { Page } from '../../classify/pages.js';
import type { Study, Tally } from '../../study.js';
import { column, type Table } from '../../tables/table.js';

export const crawlsOf = ({ sources }: Study): string[] =>
  sources.filter(({ profile }) => capabilitiesOf(profile).followsLinks).map(({ name }) => name);

/** Crawl depth: the fewest links from a seed to a page in any round. A page that no link led to has none. */
export type CrawlDepth = (page: Page) => number | null;

export function crawlDepthIn(study: Study): CrawlDepth {
  const { facts, rounds } = study;
  const crawls = crawlsOf(study);
  const depths = new Map<string, number>();
  for (const { id } of crawls.length > 0 ? rounds : []) {
    const chunks = [...facts.chunks(id)].filter(({ source }) => crawls.includes(source));
    const levels = new Map(chunks.map((chunk) => [chunk.id, chunk.crawlDepth]));
    for (const { chunk, url } of facts.retrievals(id)) {
      const depth = levels.get(chunk);
      if (depth !== undefined && depth < (depths.get(url) ?? Infinity)) depths.set(url, depth);
    }
  }
  return ({ urls }) => {
    const least = urls.reduce((best, { url }) => Math.min(best, depths.get(url) ?? Infinity), Infinity);
    return least === Infinity ? null : least;
  };
}

/** Syntactic depth: the slashes in a URL's path. */
const syntacticDepthOf = (url: string): number => (url.split('?', 1)[0] ?? '').split('/').length - 3;

export const byDepth = (a: number | null, b: number | null): number => (a ?? Infinity) - (b ?? Infinity);

export type DepthRow = { kind: 'crawl' | 'syntactic'; depth: number | null; pages: number; share: number };

/** The pages with a cohort at each depth (Bordino and others 2008, section 4.2). */
export function depthsTally(crawlDepthOf: CrawlDepth): Tally<DepthRow[]> {
  const counts = { crawl: new Map<number | null, number>(), syntactic: new Map<number | null, number>() };
  function count(kind: DepthRow['kind'], depth: number | null): void {
    addTo(counts[kind], depth);
  }
  return {
    add(page) {
      if (page.cohort < 0) return;
      count('crawl', crawlDepthOf(page));
      count('syntactic', syntacticDepthOf(page.url));
    },
    result() {
      const total = sum([...counts.syntactic.values()]);
      const kinds = counts.crawl.get(null) === total ? (['syntactic'] as const) : (['crawl', 'syntactic'] as const);
      return kinds.flatMap((kind) =>
        [...counts[kind]]
          .sort(([a], [b]) => byDepth(a, b))
          .map(([depth, pages]) => ({ kind, depth, pages, share: pages / total })),
      );
    },
  };
}

export const depths: Table = {
  name: 'depths',
  rowFor: 'kind of depth and depth',
  columns: () => [
    column('kind', 'string', 'crawl: links from a seed, where there was a crawl. syntactic: slashes in the path.'),
    column('depth', 'integer', 'Empty for pages to which no link from a seed led.'),
    column('pages', 'integer', 'Pages with a cohort at this depth.'),
    column('share', 'number', 'Their share of all such pages.'),
  ],
  rows: (study) => study.tally({ rows: depthsTally(crawlDepthIn(study)) }).rows,
};
