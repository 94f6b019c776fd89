import type { Clock } from '../system/clock.js';
import { formatDuration, MINUTE, SECOND } from '../system/duration.js';
import type { HttpExchange } from '../model/http.js';
import type { FetchSettings } from '../model/visit.js';
import { retryAfter } from '../http/headers.js';
import { failureLifetime } from './memo.js';
import type { NoReply } from './no-reply.js';

const MAX_CRAWL_DELAY = MINUTE;
/** The longest that a visit waits because a host asked it to. */
const PATIENCE = 30 * SECOND;
/** After so many refusals in a row, a refused request is not repeated; after so many more, the host is left alone. */
const [RETRY_UNTIL, GIVE_UP_AT] = [3, 10];

/** Whether a reply asks us to slow down. */
export const isRefusal = (reply: HttpExchange): boolean =>
  reply.status === 429 || (reply.status === 503 && retryAfter(reply) !== undefined);

/** Keeps the pauses between the requests to one host. */
export class Pace {
  private readonly settings: FetchSettings;
  private readonly clock: Clock;
  private delay: number;
  private lastEnd = -Infinity;
  private earliest = -Infinity;
  /** Until when the host has asked us to stay away. */
  private holdEnd = -Infinity;
  private givenUpUntil = -Infinity;
  private refusals = 0;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(settings: FetchSettings, clock: Clock) {
    this.settings = settings;
    this.clock = clock;
    this.delay = settings.hostDelay;
  }

  /** When a visit would no longer have to wait. A hold too long to sit out is left out: visits then fail at once. */
  get readyAt(): number {
    const now = this.clock.now();
    const worthWaiting = this.holdEnd - now <= Math.max(PATIENCE, this.settings.secondAttempt);
    if (!worthWaiting || this.givenUpUntil > now) return now;
    return Math.max(now, this.nextAt);
  }

  get heldUntil(): number | undefined {
    return this.holdEnd > this.clock.now() ? this.holdEnd : undefined;
  }

  /** Whether a request that was just refused should be made again. */
  get deservesRetry(): boolean {
    return this.refusals < RETRY_UNTIL && !this.closed();
  }

  private get nextAt(): number {
    return Math.max(this.lastEnd + this.delay, this.earliest, this.holdEnd);
  }

  keepCrawlDelay(delay: number): void {
    this.delay = Math.max(this.delay, Math.min(delay, MAX_CRAWL_DELAY));
  }

  notBefore(time: number): void {
    // Longer than any pause, it is a Retry-After that another process met, and must not be sat out here either.
    const isHold = time - this.clock.now() > Math.max(this.delay, MAX_CRAWL_DELAY);
    if (isHold) this.holdEnd = Math.max(this.holdEnd, time);
    else this.earliest = Math.max(this.earliest, time);
  }

  holdUntil(time: number): void {
    this.holdEnd = Math.max(this.holdEnd, time);
  }

  /** Runs `send` in its turn. A host with no pause, that has never refused us, takes several requests at once. */
  inTurn(send: () => Promise<HttpExchange | NoReply>, signal: AbortSignal): Promise<HttpExchange | NoReply> {
    if (this.delay === 0 && this.holdEnd === -Infinity) return this.run(send, signal);
    const result = this.queue.then(() => this.run(send, signal));
    // The queue must not keep the last reply alive.
    const nothing = (): void => {};
    this.queue = result.then(nothing, nothing);
    return result;
  }

  private closed(): NoReply | undefined {
    const now = this.clock.now();
    if (this.givenUpUntil > now) return { reason: 'throttled', detail: 'not asked: the host refuses every request' };
    const hold = this.holdEnd - now;
    if (hold <= PATIENCE) return undefined;
    return { reason: 'throttled', detail: `not asked: the host wants a pause of ${formatDuration(hold)}` };
  }

  private async run(send: () => Promise<HttpExchange | NoReply>, signal: AbortSignal): Promise<HttpExchange | NoReply> {
    for (let awaited = -Infinity; awaited < this.nextAt;) {
      const closed = this.closed();
      if (closed) return closed;
      awaited = this.nextAt;
      if (awaited > this.clock.now()) await this.clock.sleep(awaited - this.clock.now(), signal);
    }
    const result = await send();
    // A host that was never reached needs no rest.
    if (!('reason' in result && result.unconnected)) this.lastEnd = this.clock.now();
    if (!('reason' in result)) this.note(result);
    return result;
  }

  private note(reply: HttpExchange): void {
    const now = this.clock.now();
    if (!isRefusal(reply)) return void (this.refusals = 0);
    // Requests that were already under way when the hold began are one refusal between them.
    if (this.holdEnd <= now + 1) this.refusals += 1;
    const backOff = Math.min(SECOND * 2 ** (this.refusals - 1), PATIENCE, this.settings.timeout);
    this.holdEnd = Math.max(this.holdEnd, now + (retryAfter(reply) ?? backOff));
    if (this.refusals < GIVE_UP_AT) return;
    this.givenUpUntil = now + failureLifetime(this.settings);
    this.refusals = RETRY_UNTIL;
  }
}
