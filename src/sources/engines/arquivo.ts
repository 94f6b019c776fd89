import { z } from 'zod';
import { defineEngine } from '../engine.js';
import { count, text } from './fields.js';

const Reply = z.object({
  estimated_nr_results: count,
  next_page: text,
  response_items: z.array(z.object({ originalURL: z.string(), title: text, snippet: text, tstamp: text })),
});

export const arquivo = defineEngine({
  type: 'arquivo',
  summary: 'The full text of the Portuguese web archive, Arquivo.pt',
  url: 'https://arquivo.pt',
  // Passing 250 requests a minute can get an address blocked for good.
  limits: { cap: 2000, requestsPerSecond: 1, not: '-', dates: 'all' },
  settings: z.object({
    dedupValue: z
      .int()
      .default(0)
      .describe('The value that turns off the hiding of duplicates: 0 on NutchWAX, -1 on Solr.'),
  }),
  profile: () => ({ index: 'arquivo.pt', scope: 'web archive', yields: 'original of a capture' }),

  async page({ query, offset, from = '1990-01-01', to = '2100-01-01', conditions }, { url, settings, fetch }) {
    const reply = await fetch(`${url}/textsearch`, {
      // Without `to` the search ends last year, and a short date is padded with zeros.
      params: {
        q: query,
        offset,
        maxItems: 500,
        from: `${from.replaceAll('-', '')}000000`,
        to: `${to.replaceAll('-', '')}235959`,
        siteSearch: conditions.find(({ kind, negated }) => kind === 'site' && !negated)?.value,
        dedupValue: settings.dedupValue,
      },
    });
    const { estimated_nr_results: total, next_page: next, response_items: captures } = Reply.parse(reply.json());
    return {
      results: captures.map((hit) => ({
        ...hit,
        url: hit.originalURL,
        date: hit.tstamp?.replace(/^(\d{4})(\d\d)(\d\d)/, '$1-$2-$3 '),
      })),
      more: next ? undefined : false,
      total,
    };
  },
});
