/**
 * How an engine is asked, whatever the plan. `EngineClient` keeps the pace and the budget, and tries again. It sends
 * through an `EngineConnection`, which masks keys, and `reply.ts` reads what HTTP says. `prepareEngine` joins it to an
 * adapter, for which `spelling.ts` writes the query. Whatever ends a search early is thrown as a `Halt`.
 */
import type { ChunkEntry, SearchLog } from '../../model/search-log.js';
import { MINUTE, SECOND, formatDuration } from '../../system/duration.js';
import { printable } from '../../system/printable.js';
import { sumOf } from '../../system/sum.js';
import type { EngineSetup } from '../engine-setup.js';
import { EngineError, type EngineCall, type EngineFault, type EngineReply, type EngineRequest } from '../engine.js';
import type { PreviewContext } from '../source.js';
import { EngineConnection, TIMEOUT } from './connection.js';
import { Halt, budgetSpent, engineErrorOf, missingKey, problemOf } from './halt.js';
import { askedWait, replyOf } from './reply.js';

const MAX_REDIRECTS = 3;
/** The pauses before each new try at a failing request. */
export const BACKOFF = [1, 2, 4, 8, 15].map((seconds) => seconds * SECOND);
/** No new try begins so long after the first. It is a little over a minute, to outlast a limit per minute. */
const LAST_TRY_AFTER = 65 * SECOND;
/** If an engine has never answered, our own network may be down, and the round must soon find that out. */
const PAUSES_WHILE_UNANSWERED = 2;
const TEMPORARY: ReadonlySet<EngineFault> = new Set(['throttled', 'unavailable', 'malformed']);

/** What one request cost, and its evidence. */
export type Spent = Pick<ChunkEntry, 'requests' | 'exchange' | 'abstracts'>;

/** One of an adapter's functions, ready to be given the means to reach its engine. */
type Work<T> = (call: Pick<EngineCall<unknown>, 'key' | 'hasContact' | 'fetch'>) => Promise<T>;

/** One try at some work. A `preparation` may need no request, and is the only work that reads a reply unmasked. */
interface Try {
  readonly purpose: 'preparation' | 'results';
  readonly spent: Spent[];
}

export interface EngineClientOptions {
  /** The requests that this round has already made, before it was interrupted. */
  readonly spent?: number;
  /** False where a person is waiting, so that a failing request is reported at once. */
  readonly retries?: boolean;
}

export class EngineClient {
  private readonly connection: EngineConnection;
  private readonly retries: boolean;
  private made: number;
  private requestsPerSecond: number;
  private readyAt = 0;
  private hasAnswered: boolean | undefined;
  private reasonToStop: (() => string | undefined) | undefined;

  constructor(
    private readonly setup: EngineSetup,
    private readonly context: PreviewContext,
    { spent = 0, retries = true }: EngineClientOptions = {},
  ) {
    this.connection = new EngineConnection(setup, context);
    this.retries = retries;
    this.made = spent;
    this.requestsPerSecond = setup.limits.requestsPerSecond ?? setup.engine.limits.requestsPerSecond;
  }

  /** A client for a round. The requests that its log already holds count against the budget. */
  static resuming(setup: EngineSetup, context: PreviewContext & { readonly log: SearchLog }): EngineClient {
    return new EngineClient(setup, context, { spent: sumOf(context.log.chunks(), ({ requests }) => requests) });
  }

  /** The requests made in this round. */
  get requests(): number {
    return this.made;
  }

  /** What is left of the budget. */
  get left(): number {
    return this.setup.budget - this.made;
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
   * Runs one of the adapter's functions until it succeeds, or throws a `Halt`. The cost of the last request is
   * returned, to be stored together with its result. All other costs go to `note`.
   */
  async call<T>(
    work: Work<T>,
    note: (spent: Spent) => void,
    purpose: Try['purpose'] = 'results',
  ): Promise<{ value: T; spent: Spent }> {
    const { engine } = this.setup;
    const { clock, signal } = this.context;
    const { key } = this.connection;
    const hasContact = Boolean(this.context.env['TOPICTRAIL_CONTACT']);
    if (engine.key?.required && !key) throw missingKey(engine.key);
    // Asking for results counts even if nothing is fetched, since an adapter may reach its engine by its own means.
    const alwaysCounts = purpose === 'results';
    let began: number | undefined;
    for (let failures = 0; ; failures += 1) {
      if (alwaysCounts) await this.takeTurn();
      began ??= clock.now();
      const attempt: Try = { purpose, spent: [] };
      const run = async (): Promise<T> =>
        work({ key, hasContact, fetch: (url, request) => this.fetch(url, request, attempt) });
      const [outcome] = await Promise.allSettled([run()]);
      const last = attempt.spent.pop() ?? { requests: alwaysCounts ? 1 : 0 };
      for (const earlier of attempt.spent) note(earlier);
      const wait = last.exchange && askedWait(last.exchange);
      if (outcome.status === 'fulfilled') {
        if (alwaysCounts) this.hasAnswered = true;
        if (wait !== undefined && wait <= MINUTE) this.holdFor(wait);
        return { value: outcome.value, spent: last };
      }
      note(last);
      signal.throwIfAborted();
      if (outcome.reason instanceof Halt) throw outcome.reason;

      const error = engineErrorOf(outcome.reason);
      const pause = this.pauseAfter(error, failures, wait);
      const deadline = began + (this.hasAnswered ? LAST_TRY_AFTER : TIMEOUT);
      if (pause === undefined || clock.now() + pause > deadline) throw this.haltFor(error, wait);
      await clock.sleep(pause, signal);
    }
  }

  /** Takes up what an adapter has learnt from its server. That address may hold a key which the topic does not. */
  adopt(url: string, requestsPerSecond: number): void {
    this.connection.maskKeysOf(url);
    this.requestsPerSecond = requestsPerSecond;
  }

  close(): void {
    this.connection.close();
  }

  /** How long to wait before trying again, if that is worth doing. `asked` is the wait that the engine asked for. */
  private pauseAfter({ fault }: EngineError, failures: number, asked: number | undefined): number | undefined {
    if (!this.retries || !TEMPORARY.has(fault)) return undefined;
    if (fault === 'throttled') {
      const firstPause = asked === undefined ? SECOND : SECOND / 4;
      return Math.max(asked ?? 0, firstPause * 2 ** failures);
    }
    if (!this.hasAnswered && failures >= PAUSES_WHILE_UNANSWERED) return undefined;
    const pause = BACKOFF[failures];
    return pause && Math.max(pause, asked ?? 0);
  }

  private haltFor(error: EngineError, wait = 0): Halt {
    const isQuota = error.fault === 'throttled' && wait > LAST_TRY_AFTER;
    const cause = isQuota ? new EngineError('quota', `it asks us to wait ${formatDuration(wait)}`) : error;
    return new Halt(
      printable(this.connection.mask(problemOf(cause, this.setup.engine, this.connection.key))),
      cause.fault,
    );
  }

  private holdFor(ms: number): void {
    this.readyAt = Math.max(this.readyAt, this.context.clock.now() + ms);
  }

  /** Waits until a request may be made, and counts it. */
  private async takeTurn(): Promise<void> {
    const { clock, signal } = this.context;
    const { budget } = this.setup;
    signal.throwIfAborted();
    if (this.made >= budget) throw budgetSpent(budget);
    const problem = this.reasonToStop?.();
    if (problem) throw new Halt(problem);
    const wait = this.readyAt - clock.now();
    if (wait > 0) await clock.sleep(wait, signal);
    this.holdFor(SECOND / this.requestsPerSecond);
    this.made += 1;
  }

  /** The `fetch` that an adapter is given. It follows redirects within the engine's server. */
  private async fetch(address: string, request: EngineRequest = {}, { purpose, spent }: Try): Promise<EngineReply> {
    const { connection } = this;
    let url = new URL(address);
    for (const [name, value] of Object.entries(request.params ?? {})) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    for (let hops = 0; ; hops += 1) {
      const isCounted = purpose === 'results' && spent.length === 0;
      if (!isCounted) await this.takeTurn();
      // It costs a request even if no reply comes.
      const place = spent.push({ requests: 1 }) - 1;
      this.hasAnswered ??= false;
      const { evidence, text, cut, location } = await connection.send(url, request);
      this.hasAnswered = true;
      spent[place] = { requests: 1, exchange: evidence };
      if (cut) throw new EngineError('unavailable', `the reply was ${cut}`);

      if (!location) {
        const isDescription = purpose === 'preparation' && evidence.status < 300;
        return replyOf(evidence, isDescription ? text : connection.mask(text), this.setup.engine.key !== undefined);
      }
      // A key goes only to the server that the topic names.
      const leaves = connection.hasSecrets ? location.origin !== url.origin : location.hostname !== url.hostname;
      if (leaves || hops === MAX_REDIRECTS) {
        throw new EngineError('refused', `it redirects to ${location.origin}${location.pathname}`);
      }
      url = location;
    }
  }
}
