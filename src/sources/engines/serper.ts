import { z } from 'zod';
import { EngineError, defineEngine } from '../engine.js';
import { GOOGLE, country, googleDates, googleTarget, language, text } from './fields.js';

const Reply = z.object({
  searchInformation: z.object({ showingResultsFor: text }).optional(),
  organic: z.array(z.object({ link: z.string(), title: text, snippet: text })),
});

export const serper = defineEngine({
  type: 'serper',
  summary: "Google's results, through Serper",
  url: 'https://google.serper.dev',
  key: { variable: 'SERPER_API_KEY', required: true, from: 'https://serper.dev/' },
  price: { amount: 1, currency: 'USD' },
  limits: { ...GOOGLE, requestsPerSecond: 5 },
  settings: z.object({ country, language }),
  profile: (_, settings) => ({ index: 'google', scope: 'web', yields: 'page', ...settings }),

  async page({ query, page, from, to }, { url, key, settings, fetch }) {
    const reply = await fetch(`${url}/search`, {
      headers: { 'X-API-KEY': key },
      json: {
        q: query,
        page: page + 1,
        gl: settings.country,
        hl: settings.language,
        tbs: googleDates(from, to),
        autocorrect: false,
      },
    });
    if (reply.status === 400 && /not enough credits/i.test(reply.text))
      throw new EngineError('quota', 'no credits left');
    const { searchInformation, organic } = Reply.parse(reply.json());
    if (searchInformation?.showingResultsFor) throw new EngineError('rewritten', searchInformation.showingResultsFor);
    return { results: organic.map((hit) => ({ ...hit, url: googleTarget(hit.link) })) };
  },
});
