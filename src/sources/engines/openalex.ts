import { z } from 'zod';
import { defineEngine } from '../engine.js';
import { text } from './fields.js';

const Reply = z.object({
  meta: z.object({ count: z.number(), next_cursor: z.string().nullish() }),
  results: z.array(
    z.object({
      id: z.string(),
      doi: text,
      display_name: text,
      primary_location: z.object({ landing_page_url: text }).nullish(),
    }),
  ),
});

export const openalex = defineEngine({
  type: 'openalex',
  summary: 'Scholarly works of every field, from OpenAlex',
  url: 'https://api.openalex.org',
  key: { variable: 'OPENALEX_API_KEY', required: false, from: 'https://openalex.org/' },
  price: { amount: 1, currency: 'USD' },
  limits: { pageSize: 100, cursors: true, requestsPerSecond: 5, not: 'NOT ' },
  profile: () => ({ index: 'openalex', scope: 'scholarly', yields: 'DOI, or else landing page' }),

  async page({ query, cursor = '*' }, { url, key, fetch }) {
    const params = {
      search: query,
      per_page: 100,
      cursor,
      select: 'id,doi,display_name,primary_location',
      api_key: key,
    };
    const { meta, results } = Reply.parse((await fetch(`${url}/works`, { params })).json());
    return {
      results: results.map((work) => ({
        url: work.doi ?? work.primary_location?.landing_page_url ?? work.id,
        title: work.display_name,
      })),
      cursor: meta.next_cursor ?? undefined,
      total: meta.count,
      exact: true,
    };
  },
});
