import type { Clock } from '../system/clock.js';
import { formatDuration, MINUTE, SECOND } from '../system/duration.js';
import type { HttpExchange } from '../model/http.js';
import type { FetchSettings, HostPause } from '../model/visit.js';
import { retryAfter } from '../http/headers.js';
import type { NoReply } from './no-reply.js';

const MAX_CRAWL_DELAY = MINUTE;
/** The longest that a visit waits because a host asked it to. */
const LONGEST_WAIT = 30 * SECOND;
/** After so many refusals in a row, a refused request is not repeated. */
const RETRY_UNTIL = 3;
/** After so many, the host is left alone for a while. */
const GIVE_UP_AT = 10;

/** How long a host's failure stands for its other URLs. It is always over by their second attempt. */
export const failureLifetime = ({ secondAttempt }: FetchSettings): number => Math.min(secondAttempt / 2, MINUTE);

/** Whether a reply asks us to slow down. */
export const isRefusal = (reply: HttpExchange): boolean =>
  reply.status === 429 || (reply.status === 503 && retryAfter(reply) !== undefined);

/** Keeps the pauses between the requests to one host. */
export class Pace {
  private readonly settings: FetchSettings;
  private readonly clock: Clock;
  private delay: number;
  private lastEnd = -Infinity;
  private adoptedEnd = -Infinity;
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

  /**
   * When a visit would no longer have to wait. A hold too long to wait for does not count: visits then fail at once.
   */
  get readyAt(): number {
    const now = this.clock.now();
    const worthWaiting = this.holdEnd - now <= Math.max(LONGEST_WAIT, this.settings.secondAttempt);
    if (!worthWaiting || this.givenUpUntil > now) return now;
    return Math.max(now, this.nextAt);
  }

  get pause(): HostPause {
    const now = this.clock.now();
    return { wait: Math.max(0, this.pauseEnd - now), hold: Math.max(0, this.holdEnd - now) };
  }

  /** Whether a request that was just refused should be made again. */
  get deservesRetry(): boolean {
    return this.refusals < RETRY_UNTIL && !this.closed();
  }

  private get pauseEnd(): number {
    return Math.max(this.lastEnd + this.delay, this.adoptedEnd);
  }

  private get nextAt(): number {
    return Math.max(this.pauseEnd, this.holdEnd);
  }

  keepCrawlDelay(delay: number): void {
    this.delay = Math.max(this.delay, Math.min(delay, MAX_CRAWL_DELAY));
  }

  /** Keeps a pause that another process owes the host. */
  adopt({ wait, hold }: HostPause): void {
    const now = this.clock.now();
    this.adoptedEnd = Math.max(this.adoptedEnd, now + Math.min(wait, Math.max(this.delay, MAX_CRAWL_DELAY)));
    if (hold > 0) this.holdEnd = Math.max(this.holdEnd, now + hold);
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

  /** Why the host must not be asked now, and cannot be waited for. */
  private closed(): NoReply | undefined {
    const now = this.clock.now();
    if (this.givenUpUntil > now) return { reason: 'throttled', detail: 'not asked: the host refuses every request' };
    const hold = this.holdEnd - now;
    if (hold <= LONGEST_WAIT) return undefined;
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
    if (!isRefusal(reply)) {
      this.refusals = 0;
      return;
    }
    // Requests that were already under way when the hold began are one refusal between them.
    if (this.holdEnd <= now + 1) this.refusals += 1;
    const backOff = Math.min(SECOND * 2 ** (this.refusals - 1), LONGEST_WAIT, this.settings.timeout);
    this.holdEnd = Math.max(this.holdEnd, now + (retryAfter(reply) ?? backOff));
    if (this.refusals < GIVE_UP_AT) return;
    this.givenUpUntil = now + failureLifetime(this.settings);
    this.refusals = RETRY_UNTIL;
  }
}
