import { z } from 'zod';
import { defineAnswerEngine } from '../engine.js';
import { count, country, itemsOf, outcomeOf, text } from './fields.js';

const Reply = z.object({
  status: z.string(),
  model: text,
  output: z.array(z.looseObject({ type: z.string() })),
  error: z.object({ message: text }).nullish(),
  usage: z.object({ total_tokens: count, cost: z.object({ total_cost: count }).nullish() }).nullish(),
});

const Search = z.object({
  queries: z.array(z.string()).nullish(),
  results: z.array(z.object({ id: z.number(), url: z.string() })),
});

const Message = z.object({
  content: z.array(z.object({ text: z.string(), annotations: z.array(z.object({ url: text })).nullish() })),
});

/** The numbers in the marks `[3]`, `[3, 4]` and `[web:3]`, by which an answer cites its results. */
const numbersCitedIn = (answer: string): number[] =>
  (answer.match(/\[(?:web:)?\d+(?:, ?(?:web:)?\d+)*\]/g) ?? []).flatMap((mark) => mark.match(/\d+/g) ?? []).map(Number);

export const perplexity = defineAnswerEngine({
  type: 'perplexity',
  summary: "What Perplexity's Agent API cites when it searches the Web",
  url: 'https://api.perplexity.ai',
  key: { variable: 'PERPLEXITY_API_KEY', required: true, from: 'https://docs.perplexity.ai/' },
  price: { amount: 2.5, currency: 'USD', plusTokens: true },
  storageTerms: "Perplexity's terms let you keep its answers, but show them only in your own applications.",
  settings: z.object({ country }),
  profile: (_, settings) => ({ index: 'perplexity', scope: 'web', yields: 'page', ...settings }),

  async answer({ question, model }, { url, key, settings, fetch }) {
    const location = settings.country && { country: settings.country.toUpperCase() };
    const reply = await fetch(`${url}/v1/responses`, {
      headers: { Authorization: `Bearer ${key}` },
      json: { model, input: question, tools: [{ type: 'web_search', user_location: location }] },
    });

    const { status, output, error, usage, ...about } = Reply.parse(reply.json());
    const searches = itemsOf(output, 'search_results', Search);
    const results = searches.flatMap((search) => search.results);
    const parts = itemsOf(output, 'message', Message).flatMap(({ content }) => content);
    const answer = parts.map((part) => part.text).join('\n');
    const marked = numbersCitedIn(answer).flatMap((number) => results.find(({ id }) => id === number) ?? []);
    const annotated = parts.flatMap(({ annotations }) => annotations ?? []);
    const failure = status === 'completed' ? undefined : (error?.message ?? status);
    // The reply has no sign of a failed search, other than a search with no results.
    const succeeded = searches.filter((search) => search.results.length > 0).length;
    return {
      ...outcomeOf({ failure, tried: searches.length, succeeded }),
      model: about.model,
      text: answer,
      queries: searches.flatMap(({ queries }) => queries ?? []),
      consulted: results.map((result) => result.url),
      cited: [...marked, ...annotated].flatMap((page) => page.url ?? []),
      searches: searches.length,
      tokens: usage?.total_tokens,
      cost: usage?.cost?.total_cost,
    };
  },
});
