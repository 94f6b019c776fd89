import { z } from 'zod';
import { EngineError, defineEngine, type EngineReply } from '../engine.js';
import { count, text } from './fields.js';

const Errors = z.object({
  error: z.object({ code: z.string(), info: text }).optional(),
  warnings: z.unknown().optional(),
});

const SiteInfo = z.object({
  query: z.object({ general: z.object({ server: z.string(), articlepath: z.string() }).optional() }),
});

const Reply = z.object({
  continue: z.object({}).optional(),
  query: z.object({
    searchinfo: z.object({ totalhits: count, rewrittenquery: text }).optional(),
    search: z.array(z.object({ title: z.string(), snippet: text })),
  }),
});

const WIKIMEDIA = /[./](wiki(pedia|media|books|data|news|quote|source|versity|voyage)|wiktionary|mediawiki)\.org$/;
/** Wikimedia allows ten requests a minute to those who give no contact. */
const ANONYMOUS_REQUESTS_PER_SECOND = 9 / 60;

const FORMAT = { action: 'query', format: 'json', formatversion: 2 };

/** Errors come as successes, and a search that ran out of time as a warning beside some of its results. */
function checked(reply: EngineReply): unknown {
  const json = reply.json();
  const { error, warnings = '' } = Errors.parse(json);
  if (error) {
    const fault = /busy|maxlag|timed?-?out|backend|internal/.test(error.code) ? 'unavailable' : 'refused';
    throw new EngineError(error.code === 'ratelimited' ? 'throttled' : fault, error.info ?? error.code);
  }
  if (/timed.out|partial/i.test(JSON.stringify(warnings))) throw new EngineError('unavailable', 'the search timed out');
  return json;
}

/** A title as MediaWiki itself writes it in an address, so that the URL is the one that other sources give. */
const encodeTitle = (title: string): string =>
  encodeURIComponent(title.replaceAll(' ', '_'))
    .replace(/%(?:3B|40|24|2C|2F|3A)/g, decodeURIComponent)
    .replaceAll("'", '%27');

export const mediawiki = defineEngine({
  type: 'mediawiki',
  summary: 'Wikipedia, or any other MediaWiki site',
  url: 'https://en.wikipedia.org/w',
  limits: { cap: 10_000, requestsPerSecond: 1, maxCharacters: 300, not: '-' },
  settings: z.object({
    namespaces: z
      .array(z.int().nonnegative())
      .min(1)
      .optional()
      .describe('The namespaces to search. The default is 0: articles.'),
    articleUrl: z
      .string()
      .includes('$1')
      .optional()
      .describe("A page's address, with $1 for its title. The default is the wiki's own."),
  }),

  profile(url) {
    const { host } = new URL(url);
    return { index: host, scope: host, yields: 'page', language: /^([a-z-]+)\.wikipedia\.org$/.exec(host)?.[1] };
  },

  async prepare({ url, settings, hasContact, fetch }) {
    const ask = (base: string): Promise<EngineReply> =>
      fetch(`${base}/api.php`, { params: { ...FORMAT, meta: 'siteinfo' } });
    let base = url.replace(/\/api\.php$/, '');
    let reply = await ask(base);
    if (reply.status === 404) {
      // People give the wiki's own address, and its API is usually under /w.
      base += '/w';
      reply = await ask(base);
    }
    const { server = base, articlepath = '/index.php?title=$1' } = SiteInfo.parse(checked(reply)).query.general ?? {};
    const own = `${server.startsWith('//') ? new URL(base).protocol : ''}${server}${articlepath}`;
    const isSlowed = !hasContact && WIKIMEDIA.test(server);
    const limits = isSlowed ? { requestsPerSecond: ANONYMOUS_REQUESTS_PER_SECOND } : {};
    return { url: base, limits, settings: { ...settings, articleUrl: settings.articleUrl ?? own } };
  },

  async page({ query, offset }, { url, settings: { namespaces, articleUrl = '' }, fetch }) {
    const reply = await fetch(`${url}/api.php`, {
      params: {
        ...FORMAT,
        list: 'search',
        srsearch: query,
        srwhat: 'text',
        srlimit: 500,
        sroffset: offset,
        srnamespace: namespaces?.join('|'),
        srprop: 'snippet',
      },
    });
    const {
      continue: next,
      query: { searchinfo, search },
    } = Reply.parse(checked(reply));
    if (searchinfo?.rewrittenquery) throw new EngineError('rewritten', searchinfo.rewrittenquery);
    return {
      results: search.map((hit) => ({ ...hit, url: articleUrl.replace('$1', () => encodeTitle(hit.title)) })),
      more: next !== undefined,
      total: searchinfo?.totalhits,
      exact: true,
    };
  },
});
