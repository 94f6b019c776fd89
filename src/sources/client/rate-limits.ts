import { headerOf, retryAfter } from '../../http/headers.js';
import { SECOND } from '../../system/duration.js';
import type { HttpExchange } from '../../model/http.js';

/** A reset this large is a time since 1970, and not a wait. */
const EPOCH_SECONDS = 1e9;

/** The milliseconds that a reply asks us to wait. A header may list several windows, the shortest first. */
export function askedWait(reply: HttpExchange): number | undefined {
  const windows = (name: string): number[] =>
    (headerOf(reply, `x-ratelimit-${name}`) ?? headerOf(reply, `ratelimit-${name}`))?.split(',').map(Number) ?? [];
  const [limits, remaining] = [windows('limit'), windows('remaining')];
  const resets = windows('reset').map((reset) => reset * SECOND - (reset > EPOCH_SECONDS ? reply.at : 0));
  // Brave writes "no limit" as a limit of 0, with 0 remaining.
  const spent = resets.filter((reset, i) => reset >= 0 && remaining[i] === 0 && limits[i] !== 0);
  if (spent.length > 0) return retryAfter(reply) ?? Math.max(...spent);
  const unexplained = reply.status === 429 && remaining.length === 0;
  return retryAfter(reply) ?? (unexplained ? resets.find((reset) => reset >= 0) : undefined);
}
