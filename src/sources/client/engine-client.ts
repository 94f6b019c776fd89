import { createHttpClient, decodeBody, headerOf, type HttpClient } from '../../fetch/client.js';
import { MINUTE, SECOND, formatDuration } from '../../system/duration.js';
import type { HttpExchange } from '../../model/http.js';
import { printable } from '../../system/printable.js';
import type { ChunkEntry } from '../../model/search-log.js';
import type { EngineSetup } from '../engine-setup.js';
import { EngineError, type EngineCall, type EngineReply, type EngineRequest } from '../engine.js';
import type { TrialContext } from '../source.js';
import { Halt, engineErrorOf, missingKey, problemOf } from './halt.js';
import { askedWait } from './rate-limits.js';
import { maskKeys } from '../../system/secrets.js';
import { redactExchange } from './redact.js';
import { replyOf } from './reply.js';

const TIMEOUT = 20 * SECOND;
const MAX_BYTES = 64 * 1024 * 1024;
const MAX_REDIRECTS = 3;
/** The pauses before each new try at a failing request. */
export const BACKOFF = [1, 2, 4, 8, 15].map((seconds) => seconds * SECOND);
/** No new try begins so long after the first. It is a little over a minute, so that a limit per minute is waited out. */
const PATIENCE = 65 * SECOND;

/** What one try cost, and its evidence. */
export type Spent = Pick<ChunkEntry, 'requests' | 'exchange'>;

export interface EngineClientOptions {
  /** The requests that this round has already made, before it was interrupted. */
  readonly spent?: number;
  /** False where a person is waiting, so that a failing request is reported at once. */
  readonly retries?: boolean;
}

/** Talks to one engine. It keeps the pace and the budget, tries again, and keeps the key out of all that it hands on. */
export class EngineClient {
  private readonly setup: EngineSetup;
  private readonly context: TrialContext;
  private readonly retries: boolean;
  private readonly key: string | undefined;
  private readonly secrets: readonly string[];
  private readonly client: HttpClient;
  private readyAt = 0;
  private made: number;
  private hasAnswered: boolean | undefined;
  private reasonToStop: (() => string | undefined) | undefined;

  constructor(setup: EngineSetup, context: TrialContext, { spent = 0, retries = true }: EngineClientOptions = {}) {
    this.setup = setup;
    this.context = context;
    this.retries = retries;
    this.made = spent;
    this.key = (setup.engine.key && context.env[setup.engine.key.variable]?.trim()) || undefined;
    this.secrets = this.key && this.key !== setup.engine.key?.shared ? [this.key] : [];
    this.client = createHttpClient(context);
  }

  /** The requests made in this round. */
  get requests(): number {
    return this.made;
  }

  /** Whether the server has answered anything. Undefined until it is asked. */
  get answered(): boolean | undefined {
    return this.hasAnswered;
  }

  /** Does some work under a further limit: before each request, a problem from `reasonToStop` is thrown as a `Halt`. */
  async stoppingWhen<T>(reasonToStop: () => string | undefined, work: () => Promise<T>): Promise<T> {
    const outer = this.reasonToStop;
    this.reasonToStop = () => outer?.() ?? reasonToStop();
    try {
      return await work();
    } finally {
      this.reasonToStop = outer;
    }
  }

  /**
   * Runs one of the adapter's functions until it succeeds, or throws a `Halt`. The cost of the last try is returned,
   * to be stored together with its result; all other costs go to `note`. Work that is `free` costs only what it
   * fetches, while any other counts as a request, since an adapter may reach its engine by means of its own.
   */
  async call<T>(
    work: (call: Pick<EngineCall<unknown>, 'key' | 'fetch'>) => Promise<T>,
    note: (spent: Spent) => void,
    free = false,
  ): Promise<{ value: T; spent: Spent }> {
    const { engine } = this.setup;
    const { clock, signal } = this.context;
    if (engine.key?.required && !this.key) throw missingKey(engine.key);
    let began: number | undefined;
    for (let tries = 0; ; tries += 1) {
      if (!free) await this.takeTurn();
      began ??= clock.now();
      const made: Spent[] = [];
      const fetch = (url: string, request: EngineRequest = {}): Promise<EngineReply> =>
        this.fetch(url, request, made, free);
      const [outcome] = await Promise.allSettled([(async () => work({ key: this.key, fetch }))()]);
      const last = made.pop() ?? { requests: free ? 0 : 1 };
      made.forEach((spent) => note(spent));
      const wait = last.exchange && askedWait(last.exchange);
      if (outcome.status === 'fulfilled') {
        if (!free) this.hasAnswered = true;
        if (wait !== undefined && wait <= MINUTE) this.holdFor(wait);
        return { value: outcome.value, spent: last };
      }
      note(last);
      signal.throwIfAborted();
      if (outcome.reason instanceof Halt) throw outcome.reason;

      const error = engineErrorOf(outcome.reason);
      const pause = this.pauseAfter(error, tries, wait);
      if (pause === undefined || clock.now() + pause - began > (this.answered ? PATIENCE : TIMEOUT * 1.5))
        throw this.halt(error, wait);
      await clock.sleep(pause, signal);
    }
  }

  /** What is left of the budget. */
  get left(): number {
    return this.setup.budget - this.requests;
  }

  close(): void {
    this.client.close();
  }

  private pauseAfter({ fault }: EngineError, tries: number, asked: number | undefined): number | undefined {
    if (!this.retries || !['throttled', 'unavailable', 'malformed'].includes(fault)) return undefined;
    if (fault === 'throttled') return Math.max(asked ?? 0, 2 ** tries * (asked === undefined ? SECOND : SECOND / 4));
    // If nothing has ever answered, our own network may be down, and the round must soon find that out.
    const pause = this.answered || tries < 2 ? BACKOFF[tries] : undefined;
    return pause && Math.max(pause, asked ?? 0);
  }

  private halt(error: EngineError, wait = 0): Halt {
    const spent = error.fault === 'throttled' && wait > PATIENCE;
    const cause = spent ? new EngineError('quota', `it asks us to wait ${formatDuration(wait)}`) : error;
    return new Halt(printable(maskKeys(problemOf(cause, this.setup.engine), this.secrets)), cause.fault);
  }

  private holdFor(ms: number): void {
    this.readyAt = Math.max(this.readyAt, this.context.clock.now() + ms);
  }

  private async takeTurn(): Promise<void> {
    const { clock, signal } = this.context;
    const { budget, limits, engine } = this.setup;
    signal.throwIfAborted();
    if (this.requests >= budget) {
      throw new Halt(
        `The budget of ${budget.toLocaleString('en')} requests is spent. Raise "budget" and retry to go on.`,
      );
    }
    const problem = this.reasonToStop?.();
    if (problem) throw new Halt(problem);
    const wait = this.readyAt - clock.now();
    if (wait > 0) await clock.sleep(wait, signal);
    this.holdFor(SECOND / (limits.requestsPerSecond ?? engine.limits.requestsPerSecond));
    this.made += 1;
  }

  private async fetch(address: string, request: EngineRequest, made: Spent[], free: boolean): Promise<EngineReply> {
    let url = new URL(address);
    for (const [name, value] of Object.entries(request.params ?? {})) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    for (let hops = 0; ; hops += 1) {
      if (free || made.length > 0) await this.takeTurn();
      const { exchange, reply } = await this.send(url, request, made);
      const location = reply.status >= 300 && reply.status < 400 && headerOf(exchange, 'location');
      const next = location ? URL.parse(location, url.href) : null;
      if (!next) return reply;
      // The key goes only to the server that the topic names.
      const leaves = this.key ? next.origin !== url.origin : next.hostname !== url.hostname;
      if (leaves || hops === MAX_REDIRECTS)
        throw new EngineError('refused', `it redirects to ${next.origin}${next.pathname}`);
      url = next;
    }
  }

  private async send(
    url: URL,
    { headers, json }: EngineRequest,
    made: Spent[],
  ): Promise<{ exchange: HttpExchange; reply: EngineReply }> {
    const body = json === undefined ? undefined : JSON.stringify(json);
    const all = { Accept: 'application/json', 'Content-Type': body && 'application/json', ...headers };
    const index = made.push({ requests: 1 }) - 1;
    const exchange = await this.client.send({
      url: url.href,
      method: body ? 'POST' : 'GET',
      headers: Object.fromEntries(
        Object.entries(all).filter((pair): pair is [string, string] => pair[1] !== undefined),
      ),
      body,
      timeout: TIMEOUT,
      maxBytes: MAX_BYTES,
      allowPrivate: true,
      signal: this.context.signal,
    });
    this.hasAnswered ||= !('reason' in exchange);
    if ('reason' in exchange)
      throw new EngineError('unavailable', `${url.host}: ${exchange.reason}, ${exchange.detail}`);

    const { bytes, cut } = await decodeBody(exchange, MAX_BYTES);
    made[index] = { requests: 1, exchange: redactExchange(exchange, bytes, this.secrets) };
    if (cut) throw new EngineError('unavailable', `the reply was ${cut}`);
    const text = maskKeys(new TextDecoder().decode(bytes), this.secrets);
    return { exchange, reply: replyOf(exchange.status, text, this.setup.engine.key !== undefined) };
  }
}
