import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { EngineError, defineEngine } from '../engine.js';
import { count, language, text } from './fields.js';

const Reply = z.object({
  pages: count,
  results: z.array(z.object({ url: z.string(), title: text, description: text })),
});

export const marginalia = defineEngine({
  type: 'marginalia',
  summary: "Marginalia's index of the small, non-commercial Web",
  url: 'https://api2.marginalia-search.com',
  key: {
    variable: 'MARGINALIA_API_KEY',
    required: false,
    shared: 'public',
    from: 'https://about.marginalia-search.com/article/api',
  },
  storageTerms: "Marginalia's results are licensed CC BY-NC-SA 4.0: credit it, and do not use them commercially.",
  // It empties a query of 12 terms or more.
  limits: {
    pageSize: 100,
    cap: 100,
    requestsPerSecond: 0.2,
    maxWords: 11,
    words: 'bare',
    not: '-',
    excludesPhrases: false,
    site: true,
  },
  settings: z.object({ language }),
  profile: (_, { language = 'en' }) => ({ index: 'marginalia', scope: 'web', yields: 'page', language }),

  async page({ query, page }, { url, key, settings, fetch }) {
    const reply = await fetch(`${url}/search`, {
      headers: { 'API-Key': key },
      params: {
        // A plain `site:` is one exact host.
        query: query.replace(/(?<=^| )site:/g, 'site:*.'),
        page: page + 1,
        count: 100,
        dc: 100,
        nsfw: 0,
        timeout: 250,
        lang: settings.language,
        // The same request is answered from a cache for five minutes, so a control or a repeat would show nothing.
        fresh: randomUUID(),
      },
    });
    if (reply.status === 429 && /daily/i.test(reply.text)) throw new EngineError('quota', 'daily limit');
    const { pages, results } = Reply.parse(reply.json());
    return {
      results: results.map((hit) => ({ ...hit, snippet: hit.description })),
      more: pages === undefined ? undefined : page + 1 < pages,
    };
  },
});
