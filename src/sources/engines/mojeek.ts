import { z } from 'zod';
import { EngineError, defineEngine, type EngineFault } from '../engine.js';
import { count, text } from './fields.js';

const Status = z.object({ response: z.object({ status: z.string() }) });

const Reply = z.object({
  response: z.object({
    head: z.object({ results: count }),
    results: z.array(z.object({ url: z.string(), title: text, desc: text })),
  }),
});

function faultOf(status: string): EngineFault {
  if (/daily|quota|credit/i.test(status)) return 'quota';
  if (/key|denied|authori/i.test(status)) return 'key';
  return /rate|too many/i.test(status) ? 'throttled' : 'unavailable';
}

export const mojeek = defineEngine({
  type: 'mojeek',
  summary: "Mojeek's index of the Web",
  url: 'https://api.mojeek.com',
  key: { variable: 'MOJEEK_API_KEY', required: true, from: 'https://www.mojeek.com/services/search/web-search-api/' },
  price: { amount: 3, currency: 'GBP' },
  storageTerms:
    "Mojeek's Startup plan lets you keep results for one hour, and topictrail keeps them for good. " +
    'Use the Business plan or above.',
  limits: {
    cap: 1000,
    requestsPerSecond: 5,
    words: 'bare',
    not: '-',
    excludesPhrases: false,
    site: true,
    dates: 'some',
  },
  settings: z.object({
    pageSize: z.int().min(1).max(100).default(40).describe('The results per request that your plan allows.'),
  }),
  profile: () => ({ index: 'mojeek', scope: 'web', yields: 'page' }),

  async page({ query, offset, conditions }, { url, key, settings, fetch }) {
    const day = (negated: boolean): string | undefined =>
      conditions.findLast((it) => it.kind === 'since' && it.negated === negated)?.value.replaceAll('-', '');
    const reply = await fetch(`${url}/search`, {
      // `clufmt` and `si` together turn off the limit on results from one host.
      params: {
        api_key: key,
        q: query,
        fmt: 'json',
        t: settings.pageSize,
        s: offset + 1,
        since: day(false),
        before: day(true),
        clufmt: 0,
        si: 0,
        safe: 0,
      },
    });
    const status = /"status"\s*:\s*"(ERROR[^"]*)/.exec(reply.text)?.[1] ?? Status.parse(reply.json()).response.status;
    if (status !== 'OK') throw new EngineError(faultOf(status), status);
    // Even an `exact` total counts duplicates that are never shown.
    const { head, results } = Reply.parse(reply.json()).response;
    return { results: results.map((hit) => ({ ...hit, snippet: hit.desc })), total: head.results };
  },
});
