import { decodeHTML } from 'entities/decode';
import { decodeBody } from '../../http/decode.js';
import { isRedirect, type HttpExchange } from '../../model/http.js';
import { withoutDates } from '../../model/search-log.js';
import type { ShownResult } from '../../model/search.js';
import { identify } from '../../model/url.js';
import { EngineError, type Engine, type EngineCall, type EngineReply } from '../engine.js';
import { replyOf } from './reply.js';

const MAX_REPLY_BYTES = 50e6;
/** Stands in for the key, which no stored reply needs. */
const NO_KEY = 'none';

/** The tags with which engines mark the query's words. */
const HIGHLIGHTING = /<\/?(?:b|strong|em|i|mark|span|sub|sup|p|br)\b[^<>]*>/gi;

const plainText = (text: string | undefined): string | undefined => text && decodeHTML(text.replace(HIGHLIGHTING, ''));

/** A `fetch` for an adapter that sends nothing, and gives these stored replies in turn. */
function replaying(stored: readonly HttpExchange[]): EngineCall<unknown>['fetch'] {
  const waiting = stored.filter(({ status }) => !isRedirect(status));
  return async (): Promise<EngineReply> => {
    const exchange = waiting.shift();
    if (!exchange) throw new EngineError('unavailable', 'no more replies are on record');
    const { bytes } = await decodeBody(exchange, MAX_REPLY_BYTES);
    return replyOf(exchange, new TextDecoder().decode(bytes), false);
  };
}

/** Gives the results in the stored replies to one query. */
export type StoredResultsReader = (query: string, replies: readonly HttpExchange[]) => Promise<ShownResult[]>;

/**
 * Reads an engine's stored replies again with its adapter, which is how titles and snippets can be had for rounds of
 * any age. `entry` is the source as the round's topic had it, and `setup` is what its server said of itself.
 */
export async function storedResultsReader(
  engine: Engine,
  entry: { readonly url?: string },
  setup: readonly HttpExchange[],
): Promise<StoredResultsReader> {
  const given = {
    url: (entry.url ?? engine.url ?? '').trim().replace(/\/+$/, ''),
    key: NO_KEY,
    settings: engine.settings?.safeParse(entry).data ?? {},
  };
  // A reply that the adapter refused when it came is refused again, and gave no result then either.
  const learnt = await engine.prepare?.({ ...given, fetch: replaying(setup) }).catch(() => undefined);
  const call = { ...given, url: learnt?.url ?? given.url, settings: learnt?.settings ?? given.settings };

  return async (query, replies) => {
    const request = { query: withoutDates(query), conditions: [], page: 0, offset: 0 };
    const shown: ShownResult[] = [];
    for (const reply of replies) {
      const page = await engine.page(request, { ...call, fetch: replaying([reply]) }).catch(() => undefined);
      for (const { url, title, snippet } of page?.results ?? []) {
        shown.push({ url: identify(url) ?? url, title: plainText(title), snippet: plainText(snippet) });
      }
    }
    return shown;
  };
}
