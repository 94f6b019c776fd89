import { LRUCache } from 'lru-cache';
import { FAILURES, type Failure } from '../model/failures.js';
import type { Clock } from '../system/clock.js';
import { DAY } from '../system/duration.js';
import type { HttpExchange } from '../model/http.js';
import type { FetchSettings } from '../model/visit.js';
import { Chain } from './chain.js';
import type { HttpClient } from './client.js';
import { decodeBody } from '../http/decode.js';
import type { FetchOptions, Fetcher, VisitContext } from './fetcher.js';
import { Memo, type Remembered } from './memo.js';
import type { NoReply } from './no-reply.js';
import { failureLifetime, isRefusal, Pace } from './pace.js';
import { MAX_ROBOTS_BYTES, NO_RULES, parseRobots, type Rules } from './robots.js';

const REMEMBERED_HOSTS = 50_000;
const MEMO_BYTES = 16 * 1024 * 1024;
const MAX_REQUESTS_FOR_ONE_REPLY = 4;
/** After so many unanswered requests in a row, the origin itself is asked whether it answers at all. */
const SILENCES = 3;
/** At the far end of robots.txt's redirects, these mean that there is no such file. */
const NO_FILE = new Set<Failure>(['redirect-loop', 'other-scheme', 'no-such-host', 'refused', 'private-address']);

/** Fetches from the Web with a crawler's politeness: robots.txt, pauses, and no insisting on a dead host. */
export class PoliteFetcher implements Fetcher {
  private readonly paces = new LRUCache<string, Pace>({ max: REMEMBERED_HOSTS });
  private readonly silences = new LRUCache<string, number>({ max: REMEMBERED_HOSTS });
  /** The hosts that would otherwise be asked twice for each reply. */
  private readonly needLeniency = new WeakSet<Pace>();
  private readonly robots: Memo<Rules | NoReply>;
  /** By origin: why it is down, or `false` if it was found to be up. */
  private readonly down: Memo<NoReply | false>;

  constructor(
    private readonly client: HttpClient,
    private readonly settings: FetchSettings,
    private readonly clock: Clock,
    private readonly signal: AbortSignal,
  ) {
    this.robots = new Memo(MEMO_BYTES, clock);
    this.down = new Memo(MEMO_BYTES / 8, clock);
  }

  paceOf(host: string): Pace {
    let pace = this.paces.get(host);
    if (!pace) {
      pace = new Pace(this.settings, this.clock);
      this.paces.set(host, pace);
    }
    return pace;
  }

  async get(url: string, context: VisitContext, options: FetchOptions): Promise<HttpExchange | NoReply> {
    const { origin, hostname } = new URL(url);
    context.onRequest?.(url);
    const down = await this.down.peek(origin);
    if (down) return down;
    const rules = await this.robots.get(origin, () => this.readRobots(origin, context));
    const pace = this.paceOf(hostname);
    if ('reason' in rules) {
      if (rules.reason !== 'robots-unavailable' || !context.robotsLongUnavailable) return rules;
    } else {
      pace.keepCrawlDelay(rules.crawlDelay);
      if (!rules.allows(url)) return { reason: 'robots', detail: `${origin}/robots.txt` };
    }
    const result = await this.ask(url, context, options, pace);
    if (!('reason' in result)) this.silences.delete(origin);
    else if (result.reason === 'no-answer') await this.noteSilence(origin, context);
    return result;
  }

  /** One reply, asked for again where the host says "later" or breaks HTTP's grammar as browsers allow. */
  private async ask(
    url: string,
    context: VisitContext,
    options: FetchOptions,
    pace: Pace,
    method = 'GET',
  ): Promise<HttpExchange | NoReply> {
    const { timeout, allowPrivate } = this.settings;
    const lenient = this.needLeniency.has(pace);
    let request = { ...options, url, method, timeout, allowPrivate, signal: this.signal, lenient };
    for (let asked = 1; ; asked += 1) {
      const result = await pace.inTurn(() => this.client.send(request), this.signal);
      if ('reason' in result) {
        if (request.lenient || !result.needsLeniency) return result;
        this.needLeniency.add(pace);
        request = { ...request, lenient: true };
      } else {
        // A HEAD has no body, and must not be taken for the record of a page.
        if (method === 'GET') context.exchanges.push(result);
        if (!isRefusal(result) || !pace.deservesRetry || asked >= MAX_REQUESTS_FOR_ONE_REPLY) return result;
      }
      options.allowance?.release();
    }
  }

  /** Why an origin is down, if it is. One URL that hangs says nothing of the others, but its front page does. */
  private async isDown(origin: string, context: VisitContext): Promise<NoReply | false> {
    return this.down.get(origin, async () => {
      const result = await this.ask(
        `${origin}/`,
        context,
        { maxBytes: 0 },
        this.paceOf(new URL(origin).hostname),
        'HEAD',
      );
      if (!('reason' in result) || result.reason === 'malformed-reply') return { value: false, lifetime: 0 };
      const value = { ...result, detail: `the whole host: ${result.detail}` };
      return { value, lifetime: result.reason === 'our-network' ? 0 : failureLifetime(this.settings) };
    });
  }

  private async noteSilence(origin: string, context: VisitContext): Promise<void> {
    const silences = (this.silences.get(origin) ?? 0) + 1;
    this.silences.set(origin, silences);
    if (silences >= SILENCES && !(await this.isDown(origin, context))) this.silences.delete(origin);
  }

  private async readRobots(origin: string, context: VisitContext): Promise<Remembered<Rules | NoReply>> {
    const value = await this.rulesOf(origin, context);
    if (!('reason' in value)) return { value, lifetime: DAY, bytes: value.bytes };
    // What fails at once, and may be our own network's doing, is found out afresh for each URL.
    const isCheap = FAILURES[value.reason].immediate && !value.slowLookup;
    return { value, lifetime: isCheap ? 0 : failureLifetime(this.settings) };
  }

  private async rulesOf(origin: string, context: VisitContext, again = false): Promise<Rules | NoReply> {
    const unavailable = (detail: string): NoReply => ({ reason: 'robots-unavailable', detail });
    const chain = new Chain(`${origin}/robots.txt`);
    const reply = await chain.follow((url, headers) =>
      this.ask(url, context, { headers, maxBytes: MAX_ROBOTS_BYTES }, this.paceOf(new URL(url).hostname)),
    );
    if ('reason' in reply) {
      const answered = chain.hops.length > 0 || reply.reason === 'other-scheme';
      if (answered && NO_FILE.has(reply.reason)) return NO_RULES;
      if (reply.reason !== 'no-answer' && reply.reason !== 'reset') return reply;
      if (answered || again) return unavailable(reply.detail);
      if (reply.unconnected) return reply;
      return (await this.isDown(origin, context)) || this.rulesOf(origin, context, true);
    }
    if (reply.status === 429) return { reason: 'throttled', detail: 'HTTP 429 for robots.txt' };
    if (reply.status >= 500 && reply.status < 600) return unavailable(`HTTP ${reply.status}`);
    if (reply.status >= 300) return NO_RULES;
    const { bytes, cut } = await decodeBody(reply, MAX_ROBOTS_BYTES);
    return cut === 'cut-off' ? unavailable('it ended early') : parseRobots(origin, bytes, !cut);
  }
}
