import { z } from 'zod';
import { defineEngine } from '../engine.js';
import { country, dayRange, text } from './fields.js';

const PAGE_SIZE = 100;
const PAGES = 10;

const Reply = z.object({
  // News is a list of its own, outside the ranking.
  results: z.object({
    web: z.array(z.object({ url: z.string(), title: text, description: text, page_age: text })).nullish(),
  }),
});

export const you = defineEngine({
  type: 'you',
  summary: "You.com's index of the Web",
  url: 'https://ydc-index.io',
  key: { variable: 'YOU_API_KEY', required: true, from: 'https://you.com/platform' },
  price: { amount: 5, currency: 'USD' },
  limits: {
    pageSize: PAGE_SIZE,
    cap: PAGE_SIZE * PAGES,
    requestsPerSecond: 2,
    maxCharacters: 400,
    maxWords: 50,
    words: 'plus',
    not: '-',
    or: 'bare',
    site: true,
    filetype: true,
    dates: 'some',
  },
  settings: z.object({ country }),
  profile: (_, settings) => ({ index: 'you.com', scope: 'web', yields: 'page', ...settings }),

  async page({ query, page, from, to }, { url, key, settings, fetch }) {
    const reply = await fetch(`${url}/v1/search`, {
      headers: { 'X-API-Key': key },
      params: {
        query,
        count: PAGE_SIZE,
        offset: page,
        freshness: dayRange(from, to),
        country: settings.country?.toUpperCase(),
        safesearch: 'off',
      },
    });
    const hits = Reply.parse(reply.json()).results.web ?? [];
    return { results: hits.map((hit) => ({ ...hit, snippet: hit.description, date: hit.page_age })) };
  },
});
