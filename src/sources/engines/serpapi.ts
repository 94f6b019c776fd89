import { z } from 'zod';
import { EngineError, defineEngine, type EngineCall, type EngineRequest } from '../engine.js';
import { Overview, answerFrom } from './ai-overview.js';
import { GOOGLE, count, country, googleDates, googleTarget, language, text } from './fields.js';

const Reply = z.object({
  search_metadata: z.object({ status: z.string() }),
  search_information: z
    .object({ total_results: count, organic_results_state: text, showing_results_for: text })
    .optional(),
  organic_results: z.array(z.object({ link: z.string(), title: text, snippet: text })).optional(),
  serpapi_pagination: z.object({ next: text }).optional(),
  error: text,
});

const WithOverview = z.object({
  search_metadata: z.object({ status: z.string() }),
  ai_overview: Overview.optional(),
  error: text,
});

async function search({ url, key, fetch }: EngineCall<unknown>, params: EngineRequest['params']): Promise<unknown> {
  // A control or a repeat that came from SerpApi's cache would show nothing.
  const reply = await fetch(`${url}/search.json`, { params: { ...params, api_key: key, no_cache: true } });
  if (reply.status === 429 && /run out of searches/i.test(reply.text))
    throw new EngineError('quota', 'no searches left');
  return reply.json();
}

async function overviewOf(
  call: EngineCall<unknown>,
  params: EngineRequest['params'],
): Promise<z.infer<typeof Overview> | undefined> {
  const { search_metadata: about, ai_overview: overview, error } = WithOverview.parse(await search(call, params));
  if (about.status !== 'Success') throw new EngineError('unavailable', error ?? about.status);
  return overview;
}

export const serpapi = defineEngine({
  type: 'serpapi',
  summary: "Google's results or its AI Overviews, through SerpApi",
  url: 'https://serpapi.com',
  key: { variable: 'SERPAPI_API_KEY', required: true, from: 'https://serpapi.com/' },
  price: { amount: 25, currency: 'USD' },
  budget: 250,
  limits: { ...GOOGLE, requestsPerSecond: 1 },
  settings: z.object({ country, language }),
  profile: (_, settings) => ({ index: 'google', scope: 'web', yields: 'page', ...settings }),

  answers: {
    takesModel: false,
    only: false,
    async answer({ question }, call) {
      const { country: gl, language: hl } = call.settings;
      const first = await overviewOf(call, { engine: 'google', q: question, gl, hl });
      if (!first?.page_token || first.text_blocks) return answerFrom(first);
      // The token lasts a minute.
      const rest = await overviewOf(call, { engine: 'google_ai_overview', page_token: first.page_token });
      return answerFrom(rest ?? { error: 'the overview was promised, but did not come' });
    },
  },

  async page({ query, offset, from, to }, call) {
    const json = await search(call, {
      engine: 'google',
      q: query,
      start: offset,
      gl: call.settings.country,
      hl: call.settings.language,
      tbs: googleDates(from, to),
      filter: 0,
      nfpr: 1,
      safe: 'off',
    });

    const {
      search_metadata: { status },
      search_information: about = {},
      organic_results: hits,
      serpapi_pagination: links,
      error,
    } = Reply.parse(json);
    const state = about.organic_results_state ?? '';
    if (status !== 'Success') throw new EngineError('unavailable', error ?? status);
    // The exact query has no results, and those shown are for another.
    if (/^empty showing fixed/i.test(state)) return { results: [], more: false };
    if (/showing fixed spelling/i.test(state)) throw new EngineError('rewritten', about.showing_results_for ?? state);
    if (!hits && !/fully empty|returned any results/i.test(`${state} ${error}`)) {
      throw new EngineError('malformed', error ?? 'no organic_results');
    }
    return {
      results: hits?.map((hit) => ({ ...hit, url: googleTarget(hit.link) })) ?? [],
      // A link to the next page promises nothing, but its absence from a reply that has such links is the end.
      more: links && !links.next ? false : undefined,
      total: about.total_results,
    };
  },
});
