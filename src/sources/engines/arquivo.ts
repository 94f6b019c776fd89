import { z } from 'zod';
import { EngineError, defineEngine, type Condition } from '../engine.js';
import { count, text } from './fields.js';

const Reply = z.object({
  estimated_nr_results: count,
  next_page: text,
  response_items: z.array(z.object({ originalURL: z.string(), title: text, snippet: text, tstamp: text })),
});

/** `siteSearch` leaves out subdomains, so only a host that has none is sent. Other sites' results are dropped later. */
const isOneHost = ({ kind, value, negated }: Condition): boolean =>
  kind === 'site' && !negated && /^(https?:\/\/)?www\./i.test(value);

export const arquivo = defineEngine({
  type: 'arquivo',
  summary: 'The full text of the Portuguese web archive, Arquivo.pt',
  url: 'https://arquivo.pt',
  // Passing 250 requests a minute can get an address blocked for good.
  limits: { cap: 2000, requestsPerSecond: 1, not: '-', excludesPhrases: false, dates: 'all' },
  settings: z.object({
    dedupValue: z.int().default(-1).describe('How many pages with one title to show. The default, -1, shows all.'),
  }),
  profile: () => ({ index: 'arquivo.pt', scope: 'web archive', yields: 'original of a capture' }),
  webArchive: (url) => `${url}/wayback`,

  async page({ query, offset, from = '1990-01-01', to = '2100-01-01', conditions }, { url, settings, fetch }) {
    const reply = await fetch(`${url}/textsearch`, {
      // Without `to` the search ends last year, and a short date is padded with zeros.
      params: {
        q: query,
        offset,
        maxItems: 500,
        from: `${from.replaceAll('-', '')}000000`,
        to: `${to.replaceAll('-', '')}235959`,
        siteSearch: conditions.find(isOneHost)?.value,
        dedupValue: settings.dedupValue,
      },
    });
    const { estimated_nr_results: total, next_page: next, response_items: captures } = Reply.parse(reply.json());
    // This is how both of its back ends report that the search failed.
    if (next && total === 0 && captures.length === 0) throw new EngineError('unavailable', 'its index did not answer');
    // With duplicates shown, one back end never links to a next page.
    const isEnd = !next && total !== undefined && offset + captures.length >= total;
    return {
      results: captures.map((hit) => ({
        ...hit,
        url: hit.originalURL,
        date: hit.tstamp?.replace(/^(\d{4})(\d\d)(\d\d)/, '$1-$2-$3 '),
      })),
      more: isEnd ? false : undefined,
      total,
    };
  },
});
