/**
 * The source that follows links. `crawler.ts` goes level by level, and asks `frontier.ts` which URLs belong to the
 * crawl. It downloads nothing itself: the round visits each URL that is logged, and hands back its links.
 */
import { z } from 'zod';
import { digestOf } from '../../system/digest.js';
import { identifyTyped } from '../../model/url.js';
import { entrySchema, type SourceDescription, type SourceType } from '../source-type.js';
import { pageTestFor } from './frontier.js';

const description: SourceDescription = {
  type: 'crawl',
  kind: 'crawl',
  summary: 'Whole sites, by following their links from the pages that you name',
  needsUrl: false,
};

const urlParts = z.array(z.string().min(1)).default([]);

const schema = entrySchema(description, {
  urls: z
    .array(z.string().refine((text) => identifyTyped(text) !== undefined, 'This is not an http or https address.'))
    .min(1, 'A crawl needs a page to start from.')
    .describe('The seeds. The crawl stays on their hosts, with or without "www.".'),
  maxPages: z.int().min(1).default(50_000).describe('The most URLs to visit on one host.'),
  maxDepth: z.int().min(0).default(16).describe('The most links to follow from a seed.'),
  sitemaps: z.boolean().default(true).describe("Also visit what the sites' sitemaps list."),
  include: urlParts.describe('Beyond the seeds, visit only URLs that contain one of these, such as "/news/".'),
  exclude: urlParts.describe('Visit no URL that contains one of these, such as "/calendar/" or "?sort=".'),
});

export const crawl: SourceType = {
  description,
  schema,
  create(definition) {
    const { name, urls, maxPages, maxDepth, sitemaps, include, exclude } = schema.parse(definition);
    const seeds = [...new Set(urls.flatMap((url) => identifyTyped(url) ?? []))];
    // The lists may be long, so the profile holds their digest. It is enough to show that they changed.
    const reach = digestOf(Buffer.from(JSON.stringify([seeds, include, exclude].map((list) => list.toSorted()))));
    const settings = { maxPages, maxDepth, sitemaps, reach };
    return {
      name,
      profile: { kind: 'crawl', vendor: 'crawl', index: name, scope: name, yields: 'page', settings },
      past: { kind: 'sites', seeds, maxPages, includes: pageTestFor({ seeds, maxPages, include, exclude }) },
      async search(context) {
        const { crawlSites } = await import('./crawler.js');
        return crawlSites({ seeds, maxPages, maxDepth, sitemaps, include, exclude }, context);
      },
    };
  },
};
