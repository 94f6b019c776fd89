import { headerOf, retryAfter } from '../../http/headers.js';
import type { HttpExchange } from '../../model/http.js';
import { SECOND } from '../../system/duration.js';
import { EngineError, type EngineFault, type EngineReply } from '../engine.js';

const EXCERPT_LENGTH = 160;
/** An error page may have this much markup before its first words. */
const EXCERPT_SOURCE_LENGTH = 2000;
/** A reset this large is a time since 1970, and not a wait. */
const EPOCH_SECONDS = 1e9;

function faultOf(status: number, takesKey: boolean): EngineFault {
  if (status === 429) return 'throttled';
  if (status === 402) return 'quota';
  if (takesKey && (status === 401 || status === 403)) return 'key';
  return status >= 500 || status === 408 ? 'unavailable' : 'refused';
}

const excerpt = (text: string): string =>
  text
    .slice(0, EXCERPT_SOURCE_LENGTH)
    .replace(/<[^<>]*>/g, ' ')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, EXCERPT_LENGTH);

/** If the engine takes a key, that is the likely cause of a 401 or 403. */
export function replyOf(exchange: HttpExchange, text: string, takesKey: boolean): EngineReply {
  const { status } = exchange;
  function ok(): string {
    if (status >= 200 && status < 300) return text;
    throw new EngineError(faultOf(status, takesKey), `HTTP ${status} ${excerpt(text)}`.trim());
  }
  return {
    status,
    text,
    header: (name) => headerOf(exchange, name),
    ok,
    json() {
      const body = ok();
      try {
        return JSON.parse(body) as unknown;
      } catch {
        throw new EngineError('malformed', `not JSON: ${excerpt(body)}`);
      }
    },
  };
}

/** The milliseconds that a reply asks us to wait. A rate-limit header may list several windows, the shortest first. */
export function askedWait(reply: HttpExchange): number | undefined {
  const stated = retryAfter(reply);
  if (stated !== undefined) return stated;
  const windows = (name: string): number[] =>
    (headerOf(reply, `x-ratelimit-${name}`) ?? headerOf(reply, `ratelimit-${name}`))?.split(',').map(Number) ?? [];
  const limits = windows('limit');
  const remaining = windows('remaining');
  const resets = windows('reset').map((reset) => reset * SECOND - (reset > EPOCH_SECONDS ? reply.at : 0));
  // Brave writes "no limit" as a limit of 0, with 0 remaining.
  const usedUp = resets.filter((reset, i) => reset >= 0 && remaining[i] === 0 && limits[i] !== 0);
  if (usedUp.length > 0) return Math.max(...usedUp);
  const isUnexplained = reply.status === 429 && remaining.length === 0;
  return isUnexplained ? resets.find((reset) => reset >= 0) : undefined;
}
