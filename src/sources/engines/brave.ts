import { z } from 'zod';
import { EngineError, defineEngine, type EngineFault } from '../engine.js';
import { country, dayRange, language, text } from './fields.js';

const FAULTS: Readonly<Record<string, EngineFault>> = {
  RATE_LIMITED: 'throttled',
  SUBSCRIPTION_TOKEN_INVALID: 'key',
  QUOTA_LIMITED: 'quota',
  USAGE_LIMIT_EXCEEDED: 'quota',
  CREDIT_EXHAUSTED: 'quota',
};

/** Where Brave's codes differ from the usual ones. It refuses a code that it does not know. */
const LANGUAGES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    ja: 'jp',
    no: 'nb',
    pt: 'pt-br',
    'pt-pt': 'pt-pt',
    zh: 'zh-hans',
    'zh-hant': 'zh-hant',
    'zh-tw': 'zh-hant',
    'zh-hk': 'zh-hant',
    'en-gb': 'en-gb',
  }),
);

function braveLanguage(code: string, searchedFrom: string | undefined): string {
  const [base = '', given] = code.toLowerCase().split(/[-_]/);
  // English is not narrowed by the country, since that would leave out most of it.
  const variant = given ?? (base === 'en' ? undefined : searchedFrom?.toLowerCase());
  return LANGUAGES.get(`${base}-${variant}`) ?? LANGUAGES.get(base) ?? base;
}

const Reply = z.object({
  query: z.object({
    altered: text,
    more_results_available: z.boolean().nullish(),
    search_operators: z.object({ applied: z.boolean().nullish() }).nullish(),
  }),
  // With no results it is absent.
  web: z
    .object({ results: z.array(z.object({ url: z.string(), title: text, description: text, page_age: text })) })
    .nullish(),
});

export const brave = defineEngine({
  type: 'brave',
  summary: "Brave's index of the Web",
  url: 'https://api.search.brave.com',
  key: { variable: 'BRAVE_API_KEY', required: true, from: 'https://brave.com/search/api/' },
  price: { amount: 5, currency: 'USD' },
  storageTerms:
    "Brave's standard terms forbid storing results, and topictrail stores them. " +
    'Ask Brave for a plan with storage rights.',
  limits: {
    pageSize: 20,
    cap: 200,
    requestsPerSecond: 10,
    maxCharacters: 400,
    maxWords: 50,
    words: 'plus',
    not: '-',
    or: 'bare',
    site: true,
    filetype: true,
    dates: 'some',
  },
  settings: z.object({ country, language }),
  // Brave searches in English unless it is told otherwise.
  profile: (_, settings) => ({ index: 'brave', scope: 'web', yields: 'page', language: 'en', ...settings }),

  async page({ query, page, from, to }, { url, key, settings, fetch }) {
    const reply = await fetch(`${url}/res/v1/web/search`, {
      headers: { 'X-Subscription-Token': key },
      params: {
        q: query,
        count: 20,
        offset: page,
        freshness: dayRange(from, to),
        country: settings.country?.toUpperCase() ?? 'ALL',
        search_lang: settings.language && braveLanguage(settings.language, settings.country),
        spellcheck: false,
        safesearch: 'off',
        text_decorations: false,
        result_filter: 'web,query',
      },
    });
    const code = /"ErrorResponse"/.test(reply.text) ? /"code"\s*:\s*"(\w+)"/.exec(reply.text)?.[1] : undefined;
    if (code && FAULTS[code]) throw new EngineError(FAULTS[code], code);

    const { query: echo, web } = Reply.parse(reply.json());
    if (echo.altered && echo.altered !== query) throw new EngineError('rewritten', echo.altered);
    if (web && echo.search_operators?.applied === false && /(^| )(-|site:|filetype:)/.test(query)) {
      throw new EngineError('rewritten', 'the query without its operators');
    }
    if (!web && echo.more_results_available)
      throw new EngineError('malformed', 'it promises more results, but has none');
    return {
      results: web?.results.map((hit) => ({ ...hit, snippet: hit.description, date: hit.page_age })) ?? [],
      more: echo.more_results_available ?? undefined,
    };
  },
});
