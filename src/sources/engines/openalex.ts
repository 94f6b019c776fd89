import { z } from 'zod';
import { EngineError, defineEngine } from '../engine.js';
import { count, searchIn, text, withoutMarkup } from './fields.js';

/** After so many milliseconds the server stops searching, and sends what it has as a success. */
const SERVER_TIMEOUT = 5000;

const Reply = z.object({
  meta: z.object({
    count: z.number(),
    next_cursor: z.string().nullish(),
    timed_out: z.boolean().optional(),
    db_response_time_ms: count,
  }),
  results: z.array(
    z.object({
      id: z.string(),
      doi: text,
      display_name: text,
      abstract_inverted_index: z.record(z.string(), z.array(z.number())).nullish().catch(undefined),
      primary_location: z.object({ landing_page_url: text }).nullish(),
    }),
  ),
});

/** A DOI is given as it is written, and some hold characters that would end the path of an address. */
const doiUrl = (doi: string): string => doi.replace(/[#?\\]/g, encodeURIComponent);

/** An abstract is given as the places at which each of its words stands. */
function abstractFrom(places: Readonly<Record<string, readonly number[]>>): string {
  const words = Object.entries(places).flatMap(([word, all]) => all.map((place) => ({ word, place })));
  return words
    .sort((a, b) => a.place - b.place)
    .map(({ word }) => word)
    .join(' ');
}

export const openalex = defineEngine({
  type: 'openalex',
  summary: 'Scholarly works of every field, from OpenAlex',
  url: 'https://api.openalex.org',
  key: { variable: 'OPENALEX_API_KEY', required: false, from: 'https://openalex.org/' },
  price: { amount: 1, currency: 'USD' },
  limits: { pageSize: 100, cursors: true, requestsPerSecond: 5, not: 'NOT ', or: 'bracketed' },
  settings: z.object({
    searchIn: searchIn.default('abstracts'),
    download: z
      .boolean()
      .optional()
      .describe('False judges each work from its abstract, and never visits the publisher.'),
  }),
  profile: () => ({ index: 'openalex', scope: 'scholarly', yields: 'DOI, or else landing page' }),

  async page({ query, cursor = '*' }, { url, key, settings, fetch }) {
    const params = {
      // A plain `search` also finds other forms of the words, so that right results would look stale.
      [settings.searchIn === 'abstracts' ? 'search.title_and_abstract.exact' : 'search']: query,
      per_page: 100,
      cursor,
      select: 'id,doi,display_name,abstract_inverted_index,primary_location',
      api_key: key,
    };
    const { meta, results } = Reply.parse((await fetch(`${url}/works`, { params })).json());
    // The flag alone is not enough: the server's schema for replies does not list it.
    if (meta.timed_out || (meta.db_response_time_ms ?? 0) >= SERVER_TIMEOUT) {
      throw new EngineError('unavailable', 'the search timed out');
    }
    return {
      results: results.map((work) => ({
        url: work.doi ? doiUrl(work.doi) : (work.primary_location?.landing_page_url ?? work.id),
        title: work.display_name && withoutMarkup(work.display_name),
        abstract: abstractFrom(work.abstract_inverted_index ?? {}),
      })),
      download: settings.download,
      cursor: meta.next_cursor ?? undefined,
      total: meta.count,
      exact: true,
    };
  },
});
