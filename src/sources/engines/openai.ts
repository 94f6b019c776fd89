import { z } from 'zod';
import { EngineError, defineAnswerEngine } from '../engine.js';
import { count, country, itemsOf, outcomeOf, text } from './fields.js';

const Reply = z.object({
  status: z.string(),
  model: text,
  output: z.array(z.looseObject({ type: z.string() })),
  error: z.object({ code: text }).nullish(),
  incomplete_details: z.object({ reason: text }).nullish(),
  usage: z.object({ total_tokens: count }).nullish(),
});

/** A search, or the opening of one page. */
const WebCall = z.object({
  status: z.string(),
  action: z
    .object({
      type: z.string(),
      query: text,
      queries: z.array(z.string()).nullish(),
      // A source may also be a feed of the vendor's own, such as the weather, with no address.
      sources: z.array(z.object({ url: text })).nullish(),
      url: text,
    })
    .nullish(),
});

const Message = z.object({
  content: z.array(z.object({ text, annotations: z.array(z.object({ url: text })).nullish() })),
});

export const openai = defineAnswerEngine({
  type: 'openai',
  summary: "What OpenAI's models cite when they search the Web",
  url: 'https://api.openai.com',
  key: { variable: 'OPENAI_API_KEY', required: true, from: 'https://platform.openai.com/api-keys' },
  price: { amount: 10, currency: 'USD', plusTokens: true },
  settings: z.object({ country }),
  profile: (_, settings) => ({ index: 'openai', scope: 'web', yields: 'page', ...settings }),

  async answer({ question, model }, { url, key, settings, fetch }) {
    const location = settings.country && { type: 'approximate', country: settings.country.toUpperCase() };
    const reply = await fetch(`${url}/v1/responses`, {
      headers: { Authorization: `Bearer ${key}` },
      json: {
        model,
        input: question,
        tools: [{ type: 'web_search', user_location: location }],
        include: ['web_search_call.action.sources'],
        store: false,
      },
    });
    if (reply.status === 429 && /insufficient_quota/.test(reply.text)) throw new EngineError('quota', 'no credit left');

    const { status, output, error, incomplete_details: unfinished, ...about } = Reply.parse(reply.json());
    const calls = itemsOf(output, 'web_search_call', WebCall);
    const done = calls.filter((call) => call.status === 'completed');
    const actions = calls.flatMap(({ action }) => action ?? []);
    const parts = itemsOf(output, 'message', Message).flatMap(({ content }) => content);
    const failure = status === 'completed' ? undefined : (error?.code ?? unfinished?.reason ?? status);
    return {
      ...outcomeOf({ failure, tried: calls.length, succeeded: done.length }),
      model: about.model,
      text: parts.map((part) => part.text ?? '').join('\n'),
      queries: actions.flatMap(({ queries, query }) => queries ?? query ?? []),
      consulted: done.flatMap(({ action }) => action?.sources ?? action ?? []).flatMap((page) => page.url ?? []),
      cited: parts.flatMap(({ annotations }) => annotations ?? []).flatMap((note) => note.url ?? []),
      searches: actions.filter(({ type }) => type === 'search').length,
      tokens: about.usage?.total_tokens,
    };
  },
});
