import type { HttpExchange } from '../model/http.js';
import type { Allowance } from './allowance.js';
import type { NoReply } from './no-reply.js';

/** What all the requests of one visit share. */
export interface Trip {
  /** Every exchange made so far, robots.txt included. The fetcher adds to it. */
  readonly exchanges: HttpExchange[];
  /** Go on although robots.txt is unavailable. */
  readonly robotsLongUnavailable?: boolean;
}

export interface Asking {
  readonly maxBytes: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly allowance?: Allowance;
}

/** Where replies come from: the Web, or a record of it. */
export interface Fetcher {
  /** The reply at one URL, with no redirect followed. Rejects only on abort, or if a record cannot be read. */
  get(url: string, trip: Trip, asking: Asking): Promise<HttpExchange | NoReply>;
}
