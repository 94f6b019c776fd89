import { z } from 'zod';
import { suggest } from '../../system/nearest.js';
import { EngineError, defineEngine } from '../engine.js';
import { text } from './fields.js';

const Config = z.object({
  engines: z.array(z.object({ name: z.string(), enabled: z.boolean().optional(), paging: z.boolean().optional() })),
});

const Reply = z.object({
  query: text,
  results: z.array(z.object({ url: z.string(), title: text, content: text, publishedDate: text })),
  unresponsive_engines: z.array(z.unknown()).default([]),
});

/** DuckDuckGo gives later pages only for a token from the first, and SearXNG reports a missing token as a CAPTCHA. */
const needsFirstPage = (engine: string): boolean => engine.startsWith('duckduckgo');

/**
 * searx answers for a suspended engine as if nothing were found. The only sign is that its Server-Timing header names
 * no engine. SearXNG reports the suspension, and its header has another form.
 */
const NO_ENGINE_ASKED = /^total;dur=[\d.]+$/;

interface Settings {
  readonly engine?: string;
  readonly language?: string;
  /** Learnt from the server: whether an engine that is asked has pages after the first. */
  readonly hasLaterPages?: boolean;
}

const words = (query: string): string => query.trim().split(/\s+/).join(' ');

export const searxng = defineEngine<Settings>({
  type: 'searxng',
  summary: 'Your own SearXNG or searx server, and the engines behind it',
  limits: {
    cap: 100,
    requestsPerSecond: 0.5,
    maxCharacters: 499,
    maxWords: 32,
    not: '-',
    or: 'bare',
    site: true,
    filetype: true,
  },
  settings: z.object({
    engine: z.string().min(1).optional().describe('One engine behind the server, such as "brave". The default is all.'),
    language: z.string().min(1).optional().describe('A language code, such as "de". The default is all.'),
  }),

  profile: (url, { engine, language }) => ({
    index: engine ?? `searxng at ${new URL(url).host}`,
    scope: 'web',
    yields: 'page',
    language,
  }),

  async prepare({ url, settings, fetch }) {
    const { engine } = settings;
    const reply = await fetch(`${url}/config`);
    // A server that hides its configuration probably has DuckDuckGo on, as it is by default.
    const isShown = reply.status === 200 && reply.text.includes('"engines"');
    if (engine === undefined && !isShown) return { limits: { firstPageFirst: true } };
    const { engines } = Config.parse(reply.json());
    const asked = engines.filter(({ name, enabled }) => (engine === undefined ? enabled : name === engine));
    // SearXNG drops an unknown name without a word, and lets its default engines answer.
    if (engine !== undefined && asked.length === 0) {
      const names = engines.map(({ name }) => name);
      throw new EngineError('refused', `it has no engine "${engine}". ${suggest(engine, names)}`);
    }
    return {
      settings: { ...settings, hasLaterPages: asked.some(({ paging }) => paging) },
      limits: { firstPageFirst: asked.some(({ name }) => needsFirstPage(name)) },
    };
  },

  async page({ query, page }, { url, settings: { engine, language = 'all', hasLaterPages }, fetch }) {
    const reply = await fetch(`${url}/search`, {
      params: { q: query, format: 'json', pageno: page + 1, engines: engine, language, safesearch: 0, locale: 'en' },
    });
    if (reply.status === 403) throw new EngineError('refused', 'add "json" to search.formats in its settings.yml');
    const { query: echo = query, results, unresponsive_engines: down } = Reply.parse(reply.json());
    const partial = down.map((entry) => [entry].flat().join(': ')).join(', ') || undefined;
    // Of several engines, one may be suspended for days while the others answer.
    if (partial && (engine !== undefined || (page === 0 && results.length === 0)))
      throw new EngineError('unavailable', partial);
    if (
      (page === 0 || hasLaterPages) &&
      results.length === 0 &&
      NO_ENGINE_ASKED.test(reply.header?.('server-timing') ?? '')
    )
      throw new EngineError('unavailable', 'the engine behind it is suspended');
    if (words(echo) !== words(query)) throw new EngineError('rewritten', echo);
    return { results: results.map((hit) => ({ ...hit, snippet: hit.content, date: hit.publishedDate })), partial };
  },
});
