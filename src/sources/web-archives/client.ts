import { createServiceClient, type ServiceClient, type ServiceRequest } from '../../fetch/service.js';
import { retryAfter } from '../../http/headers.js';
import { bareHost, isPrivateHost } from '../../http/private-address.js';
import type { HttpExchange } from '../../model/http.js';
import type { Clock } from '../../system/clock.js';
import { MINUTE, SECOND, formatDuration } from '../../system/duration.js';
import { RunError } from '../../system/errors.js';
import type { Environment } from '../../system/secrets.js';
import { captureTimeOf } from './memento.js';

/** The parts of a web archive, which have limits of their own. */
export type Service = 'index' | 'replay';

/** Requests a second. */
export type RequestRates = Readonly<Record<Service, number>>;

/** Why a web archive gives nothing for a URL. */
export interface Miss {
  readonly reason: 'no-capture' | 'archive-failed' | 'oversized';
  readonly detail: string;
}

export const failure = (webArchive: string, problem: string): Miss => ({
  reason: 'archive-failed',
  detail: `${new URL(webArchive).host}: ${problem}`,
});

/** A request came to nothing, and may succeed if it is made again. */
export class Retry {
  constructor(readonly problem: string) {}
}

/** Keeps an archive's request to stay away, so that it also holds for the next command. */
export interface Pauses {
  until(webArchive: string): number;
  set(webArchive: string, until: number): void;
}

export interface ClientContext {
  readonly env: Environment;
  readonly clock: Clock;
  readonly signal?: AbortSignal;
  /** How long a server may be silent. */
  readonly timeout: number;
  readonly pauses: Pauses;
}

interface ClientSettings {
  readonly rates: RequestRates;
  /** For each service, an address that answers whenever the service works. */
  readonly controls: Readonly<Record<Service, string>>;
}

type Request = Omit<ServiceRequest, 'timeout' | 'signal'>;
type Read<T> = (reply: HttpExchange) => T | Retry | Promise<T | Retry>;

const PUBLIC_ARCHIVE = {
  /** Ignoring a 429 for a minute gets an address blocked at the Internet Archive's firewall. */
  pauseAfter429: MINUTE,
  firstBackoff: 2 * SECOND,
  likelyReplyTime: SECOND,
};
/** One on the user's own network has no such firewall, and answers at once. */
const PRIVATE_ARCHIVE = { pauseAfter429: 2 * SECOND, firstBackoff: SECOND / 4, likelyReplyTime: SECOND / 50 };

/** Each wait between tries is twice the one before. */
const TRIES = 6;
/** After a pause longer than this, the user is better off running the command again. */
const LONGEST_PAUSE = 15 * MINUTE;
const MOST_429S_IN_A_ROW = 8;
/** Each 429 halves the pace for the rest of the command, down to this fraction. */
const SLOWEST_PACE = 1 / 4;
/** A whole reply may take this many times the topic's timeout, since archives are slow to begin. */
const TIMEOUTS_PER_REPLY = 4;

const isFailure = (status: number): boolean => status >= 500 || [408, 413, 421].includes(status);

/** Sends requests to one web archive. Its callers make one at a time, so that none is on its way when a 429 comes. */
export class WebArchiveClient {
  readonly isPrivate: boolean;
  private readonly times: typeof PUBLIC_ARCHIVE;
  private readonly service: ServiceClient;
  private readonly lastSentAt: Record<Service, number> = { index: -Infinity, replay: -Infinity };
  private pace = 1;
  private made = 0;

  constructor(
    private readonly url: string,
    private readonly context: ClientContext,
    private readonly settings: ClientSettings,
  ) {
    this.isPrivate = isPrivateHost(bareHost(new URL(url)));
    this.times = this.isPrivate ? PRIVATE_ARCHIVE : PUBLIC_ARCHIVE;
    this.service = createServiceClient(context);
  }

  get requests(): number {
    return this.made;
  }

  /** The time that one request is likely to take, with its pause. */
  likelyInterval(service: Service): number {
    return Math.max(this.interval(service), this.times.likelyReplyTime);
  }

  /**
   * Gives what `read` makes of the reply, or a miss if this request always fails while others succeed. Throws if the
   * whole archive is down, since every later URL would then be recorded as unknown.
   */
  async request<T>(service: Service, request: Request, read: Read<T>): Promise<T | Miss> {
    const result = await this.tryRepeatedly(service, request, read);
    if (!(result instanceof Retry)) return result;

    const controlRequest = { url: this.settings.controls[service], headers: request.headers };
    const control = await this.tryRepeatedly(service, controlRequest, read);
    if (control instanceof Retry) {
      throw new RunError(
        `The web archive ${this.url} is not working: ${control.problem}.`,
        'Nothing is lost. Run the same command later, and it goes on from here. If connections are refused, the ' +
          'archive may have blocked your address, so wait an hour first.',
      );
    }
    // The archive may have come back only just now.
    const last = await this.tryOnce(service, request, read);
    return last instanceof Retry ? failure(this.url, last.problem) : last;
  }

  /** Stops all requests to this archive for a while. */
  pause(duration: number): void {
    this.context.pauses.set(this.url, this.context.clock.now() + duration);
  }

  close(): void {
    this.service.close();
  }

  private interval(service: Service): number {
    return SECOND / (this.settings.rates[service] * this.pace);
  }

  private async tryRepeatedly<T>(service: Service, request: Request, read: Read<T>): Promise<T | Retry> {
    for (let tries = 1; ; tries += 1) {
      const result = await this.tryOnce(service, request, read);
      if (!(result instanceof Retry) || tries === TRIES) return result;
      await this.context.clock.sleep(this.times.firstBackoff * 2 ** (tries - 1), this.context.signal);
    }
  }

  /** A 429 is no failed try: the request is made again after the pause. */
  private async tryOnce<T>(service: Service, request: Request, read: Read<T>): Promise<T | Retry> {
    const { signal, timeout } = this.context;
    for (let refusals = 0; refusals < MOST_429S_IN_A_ROW; refusals += 1) {
      await this.waitForTurn(service);
      this.made += 1;
      const reply = await this.service.send({ ...request, timeout: TIMEOUTS_PER_REPLY * timeout, signal });
      if ('failure' in reply) return new Retry(reply.failure);
      // A site's own 429 or 503 may have been captured too.
      const isArchivesOwn = captureTimeOf(reply) === undefined;
      if (!isArchivesOwn || !(reply.status === 429 || isFailure(reply.status))) return read(reply);

      const asked = retryAfter(reply);
      if (reply.status !== 429) {
        if (asked) this.pause(asked);
        return new Retry(`HTTP ${reply.status}`);
      }
      this.pace = Math.max(this.pace / 2, SLOWEST_PACE);
      const usual = this.times.pauseAfter429 * 2 ** refusals;
      this.pause(this.isPrivate ? (asked ?? usual) : Math.max(asked ?? 0, usual));
    }
    throw this.refusal();
  }

  private async waitForTurn(service: Service): Promise<void> {
    const { clock, signal, pauses } = this.context;
    signal?.throwIfAborted();
    const pausedUntil = pauses.until(this.url);
    if (pausedUntil - clock.now() > LONGEST_PAUSE) throw this.refusal();
    // Where both services have one rate, it is the limit for all requests together.
    const { index, replay } = this.settings.rates;
    const last = index === replay ? Math.max(...Object.values(this.lastSentAt)) : this.lastSentAt[service];
    const wait = Math.max(pausedUntil, last + this.interval(service)) - clock.now();
    if (wait > 0) await clock.sleep(wait, signal);
    this.lastSentAt[service] = clock.now();
  }

  private refusal(): RunError {
    const left = this.context.pauses.until(this.url) - this.context.clock.now();
    return new RunError(
      `The web archive ${this.url} asks us to stay away, for another ${formatDuration(Math.max(left, SECOND))}.`,
      'Nothing is lost. Run the same command after that, and it goes on from here. ' +
        'A lower "requestsPerSecond" may help.',
    );
  }
}
