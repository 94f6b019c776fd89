import { z } from 'zod';
import { EngineError, defineAnswerEngine } from '../engine.js';
import { count, country, itemsOf, outcomeOf, text } from './fields.js';

/** Room for a long answer, with the model's thinking. One that is cut off is no evidence. */
const MAX_TOKENS = 8000;
/** Each search is paid for. */
const MOST_SEARCHES = 5;

const Reply = z.object({
  model: text,
  stop_reason: z.string(),
  content: z.array(z.looseObject({ type: z.string() })),
  usage: z.object({
    input_tokens: count,
    output_tokens: count,
    server_tool_use: z.object({ web_search_requests: count }).nullish(),
  }),
});

const Search = z.object({ input: z.object({ query: text }) });

/** A search that failed has an error in the place of its list. */
const Found = z.object({
  content: z.union([z.array(z.object({ url: z.string() })), z.object({ error_code: z.string() })]),
});

const Text = z.object({ text: z.string(), citations: z.array(z.object({ url: text })).nullish() });

export const anthropic = defineAnswerEngine({
  type: 'anthropic',
  summary: "What Anthropic's models cite when they search the Web",
  url: 'https://api.anthropic.com',
  key: { variable: 'ANTHROPIC_API_KEY', required: true, from: 'https://platform.claude.com/' },
  price: { amount: 10, currency: 'USD', plusTokens: true },
  settings: z.object({ country }),
  profile: (_, settings) => ({ index: 'anthropic', scope: 'web', yields: 'page', ...settings }),

  async answer({ question, model }, { url, key, settings, fetch }) {
    const location = settings.country && { type: 'approximate', country: settings.country.toUpperCase() };
    const reply = await fetch(`${url}/v1/messages`, {
      // The vendor's SDK now sends the key as a bearer token, where it used to send `x-api-key`.
      headers: { Authorization: `Bearer ${key}`, 'x-api-key': key, 'anthropic-version': '2026-10-21' },
      json: {
        model,
        max_tokens: MAX_TOKENS,
        messages: [{ role: 'user', content: question }],
        tools: [{ type: 'web_search_20250305', name: 'web_search', max_uses: MOST_SEARCHES, user_location: location }],
      },
    });
    if (reply.status === 400 && /credit balance/i.test(reply.text)) throw new EngineError('quota', 'no credit left');

    const { content, stop_reason: end, usage, ...about } = Reply.parse(reply.json());
    const found = itemsOf(content, 'web_search_tool_result', Found).map((item) => item.content);
    const lists = found.filter((each) => Array.isArray(each));
    const [searchError] = found.flatMap((each) => ('error_code' in each ? each.error_code : []));
    const parts = itemsOf(content, 'text', Text);
    const failure = end === 'end_turn' || end === 'refusal' ? undefined : end;
    return {
      ...outcomeOf({ failure, tried: found.length, succeeded: lists.length, searchError }),
      model: about.model,
      text: parts.map((part) => part.text).join(''),
      queries: itemsOf(content, 'server_tool_use', Search).flatMap(({ input }) => input.query ?? []),
      consulted: lists.flat().map((result) => result.url),
      cited: parts.flatMap(({ citations }) => citations ?? []).flatMap((citation) => citation.url ?? []),
      searches: usage.server_tool_use?.web_search_requests ?? lists.length,
      tokens: (usage.input_tokens ?? 0) + (usage.output_tokens ?? 0),
    };
  },
});
