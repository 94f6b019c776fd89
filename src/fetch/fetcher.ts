// Gets replies, and judges nothing. A `Fetcher` gives the reply at one URL. The live one is polite.ts, which keeps to
// robots.txt (robots.ts) and to each host's pauses (pace.ts). It sends through client.ts, which resolves the name
// (resolver.ts), refuses private addresses, chooses a proxy (proxy.ts) and has transfer.ts make one request on a
// pooled connection (connections.ts). chain.ts follows redirects. A request that fails gives a `NoReply`, not an error.
import type { HttpExchange } from '../model/http.js';
import type { Allowance } from './allowance.js';
import type { NoReply } from './no-reply.js';

/** What all the requests of one visit share. */
export interface VisitContext {
  /** Every exchange made so far, robots.txt included. The fetcher adds to it. */
  readonly exchanges: HttpExchange[];
  /** Go on although robots.txt is unavailable. */
  /** Told of each URL before it is asked for. */
  readonly onRequest?: (url: string) => void;
  readonly robotsLongUnavailable?: boolean;
}

export interface FetchOptions {
  readonly maxBytes: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly allowance?: Allowance;
}

/** Where replies come from: the Web, or a record of it. */
export interface Fetcher {
  /** The reply at one URL, with no redirect followed. Rejects only on abort, or if a record cannot be read. */
  get(url: string, context: VisitContext, options: FetchOptions): Promise<HttpExchange | NoReply>;
}
