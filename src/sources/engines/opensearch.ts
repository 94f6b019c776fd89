import { z } from 'zod';
import { KEY_PLACEHOLDER } from '../../system/secrets.js';
import { EngineError, defineEngine } from '../engine.js';

const offset = z.int().nonnegative().optional();

/** Fills an OpenSearch 1.1 template. An optional parameter that we do not know is left empty. */
function fill(template: string, values: Readonly<Record<string, string | number>>): string {
  return template.replace(/\{([\w:.-]+)(\?)?\}/g, (whole, name: string, optional?: string) => {
    if (Object.hasOwn(values, name)) return encodeURIComponent(values[name] ?? '');
    if (optional) return '';
    throw new EngineError('refused', `its template needs ${whole}, for which topictrail has no value`);
  });
}

/**
 * OpenSearch has no standard place for a key, so the topic's `url` shows where it goes. No other server is given it.
 */
function withKey(url: string, key: string | undefined): string {
  if (!url.includes(KEY_PLACEHOLDER)) return url;
  if (!key) throw new EngineError('key', `its url has ${KEY_PLACEHOLDER}, but no key is set`);
  return url.replaceAll(KEY_PLACEHOLDER, encodeURIComponent(key));
}

export const opensearch = defineEngine({
  type: 'opensearch',
  summary: 'Any engine with an OpenSearch 1.1 template or description, such as Xapian Omega or YaCy',
  key: { variable: 'OPENSEARCH_API_KEY', required: false },
  limits: { requestsPerSecond: 2, maxCharacters: 1000, not: '-', or: 'bare', site: true, filetype: true },
  settings: z.object({
    pageSize: z.int().positive().optional().describe('The value for {count}. The default is 50.'),
    indexOffset: offset.describe('The value of {startIndex} for the first result. The default is 1.'),
    pageOffset: offset.describe('The value of {startPage} for the first page. The default is 1.'),
  }),

  profile(url) {
    const { host } = new URL(url);
    return { index: host, scope: host, yields: 'page' };
  },

  async prepare({ url: written, key, settings, fetch }) {
    const url = withKey(written, key);
    if (/\{searchTerms\??\}/.test(url)) return { url };
    const { readDescription } = await import('./opensearch-xml.js');
    const { template, ...offsets } = readDescription((await fetch(url)).ok(), url);
    return { url: template, settings: { ...offsets, ...settings } };
  },

  async page({ query, page, offset }, { url, settings: { pageSize = 50, indexOffset = 1, pageOffset = 1 }, fetch }) {
    const { readFeed } = await import('./opensearch-xml.js');
    const address = fill(url, {
      searchTerms: query,
      count: pageSize,
      startIndex: offset + indexOffset,
      startPage: page + pageOffset,
      language: '*',
      inputEncoding: 'UTF-8',
      outputEncoding: 'UTF-8',
    });
    const reply = await fetch(address, { headers: { Accept: 'application/rss+xml, application/atom+xml, */*' } });
    // A link that is only a fragment would otherwise take over the query, and any key in it.
    return readFeed(reply.ok(), address.replace(/\?.*/s, ''));
  },
});
