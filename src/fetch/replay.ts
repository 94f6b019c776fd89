import type { HttpExchange } from '../model/http.js';
import type { Fetcher } from './fetcher.js';
import { headerOf } from '../http/headers.js';

/** Gives the last exchange recorded for a URL, with the body that a revisit record stands for. */
export type Recorded = (url: string) => Promise<HttpExchange | undefined>;

/** Other tools do not always mark a body that ended early. An encoded one shows it when it is decoded. */
const isShort = (reply: HttpExchange): boolean =>
  reply.body.length < Number(headerOf(reply, 'content-length')) && !headerOf(reply, 'content-encoding');

/** A fetcher that answers from a record, and never from the network. */
export function createReplayFetcher(recorded: Recorded): Fetcher {
  return {
    async get(url, trip) {
      const found = await recorded(url);
      if (!found) return { reason: 'not-checked', detail: `no record of ${url}` };
      const reply: HttpExchange = !found.truncated && isShort(found) ? { ...found, truncated: 'disconnect' } : found;
      trip.exchanges.push(reply);
      return reply;
    },
  };
}
