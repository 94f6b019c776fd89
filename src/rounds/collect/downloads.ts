import { EventEmitter, once } from 'node:events';
import pLimit, { type LimitFunction } from 'p-limit';
import type { ArchiveWriter } from '../../archive/writer.js';
import type { Pass, Queue } from '../../archive/stores/queue.js';
import type { StoredUrl } from '../../archive/stores/urls.js';
import type { Clock } from '../../system/clock.js';
import { DAY, MINUTE } from '../../system/duration.js';
import { hostOf } from '../../model/url.js';
import type { Visit, VisitRequest } from '../../model/visit.js';
import type { AbstractJudge } from './abstracts.js';
import type { Dispatcher } from './dispatcher.js';
import type { Recorder } from './recorder.js';

const BATCH_SIZE = 48;
/** A host that asks for a longer pause does not hold up the round: its URLs fail as throttled, and `retry` has them. */
const LONGEST_PAUSE = 10 * MINUTE;
/** After this long with no usable robots.txt, a site counts as having none (RFC 9309, 2.3.1.4). */
const ROBOTS_FAILURE_LIMIT = 30 * DAY;

interface Parts {
  readonly archive: ArchiveWriter;
  /** The round's id. */
  readonly round: number;
  readonly queue: Queue;
  readonly recorder: Recorder;
  readonly abstracts: AbstractJudge;
  readonly dispatcher: Dispatcher;
  readonly clock: Clock;
  /** Stops the whole round. */
  readonly stop: AbortController;
}

/** Works through the queue on disk, each host at its own pace, so that none holds up another. */
export class Downloads {
  pass: Pass = 1;
  visited = 0;
  total = 0;
  matches = 0;
  /** The visits that gave a document. */
  read = 0;
  private readonly limit: LimitFunction;
  private readonly serving = new Map<string, Promise<void>>();
  private readonly turns = new Map<string, Promise<void>>();
  /** Emits a URL's id once its visit is stored. */
  private readonly stored = new EventEmitter().setMaxListeners(0);
  private readonly originsWithoutRobots: ReadonlySet<string>;

  constructor(private readonly parts: Parts) {
    const { archive, dispatcher, clock, stop } = parts;
    this.limit = pLimit(dispatcher.capacity);
    this.originsWithoutRobots = archive.attempts.originsWithoutRobotsSince(clock.now() - ROBOTS_FAILURE_LIMIT);
    // No source may be left waiting for a visit that will never be made.
    stop.signal.addEventListener('abort', () => {
      // `once` also listens for "error", and to emit that would throw.
      for (const id of this.stored.eventNames()) if (id !== 'error') this.stored.emit(id);
    });
  }

  /** Starts on the URLs that are queued for a pass. */
  start(pass: Pass): void {
    Object.assign(this, { pass, visited: 0, total: 0, matches: 0, read: 0 });
    for (const [host, count] of this.parts.queue.hosts(pass)) this.expect(host, count);
  }

  /** Starts on URLs that have just been queued. */
  add(urls: readonly StoredUrl[]): void {
    for (const { url } of urls) this.expect(hostOf(url), 1);
  }

  /** See `visits` in sources/source.ts. */
  visits(urls: readonly string[]): Promise<void>[] {
    const { archive, queue, stop } = this.parts;
    const hurry = (url: string): number | undefined => {
      const id = archive.urls.idOf(url);
      return id !== undefined && queue.hurry(id) ? id : undefined;
    };
    if (stop.signal.aborted) return urls.map(() => Promise.resolve());
    return archive
      .write(() => urls.map(hurry))
      .map(async (id) => {
        if (id !== undefined) await once(this.stored, String(id));
      });
  }

  /** Visits a URL as a test of our network: as politely as any other, but outside the queue and without storing it. */
  async visitAsTest(url: string): Promise<Visit> {
    const { archive, dispatcher } = this.parts;
    const host = hostOf(url);
    const batch = { host, requests: [this.requestFor(url, archive.urls.idOf(url))] };
    let result: Visit | undefined;
    // A job is lost if its worker is.
    while (!result) await this.inTurn(host, () => dispatcher.dispatch(batch, (visit) => (result = visit)));
    return result;
  }

  /** Follows the dispatcher's capacity, which changes as workers come and go. */
  resize(): void {
    this.limit.concurrency = this.parts.dispatcher.capacity;
  }

  /** Settles, and never rejects, when no host is being served. */
  async idle(): Promise<void> {
    while (this.serving.size > 0) await Promise.all(this.serving.values());
  }

  private expect(host: string, count: number): void {
    this.total += count;
    if (!this.serving.has(host)) this.serving.set(host, this.serve(host));
  }

  private async serve(host: string): Promise<void> {
    const { queue, dispatcher, clock, stop } = this.parts;
    try {
      // Lets `expect` note this promise first, since `finally` must find it there.
      await Promise.resolve();
      for (let due = queue.next(this.pass, host); due !== undefined; due = queue.next(this.pass, host)) {
        const now = clock.now();
        const pause = dispatcher.readyAt(host) - now;
        const wait = Math.max(due - now, pause > LONGEST_PAUSE ? 0 : pause);
        if (wait > 0) await clock.sleep(wait, stop.signal);
        await this.limit(() => this.inTurn(host, () => this.visitBatch(host)));
      }
    } catch (error) {
      stop.abort(error);
    } finally {
      this.serving.delete(host);
    }
  }

  private async visitBatch(host: string): Promise<void> {
    const { queue, recorder, abstracts, dispatcher, clock, stop } = this.parts;
    stop.signal.throwIfAborted();
    const queued = queue.due(this.pass, host, clock.now(), BATCH_SIZE);
    if (queued.length === 0) return;
    const outstanding = new Map(queued.map(({ id, url }) => [url, { id, request: this.requestFor(url, id) }]));
    const deliver = (visit: Visit): void => {
      const asked = outstanding.get(visit.url);
      // A worker may deliver twice.
      if (!asked) return;
      outstanding.delete(visit.url);
      recorder.record(asked.id, this.pass, asked.request, visit);
      this.visited += 1;
      if (visit.verdict.outcome === 'match') this.matches += 1;
      if (visit.document) this.read += 1;
      this.stored.emit(String(asked.id));
    };
    const requests: VisitRequest[] = [];
    for (const [url, { id, request }] of outstanding) {
      const judged = abstracts.insteadOfDownload({ id, url });
      if (judged) deliver(judged);
      else requests.push(request);
    }
    if (requests.length > 0) await dispatcher.dispatch({ host, requests }, deliver);
  }

  /** Starts `work` once the host has no other batch out. */
  private async inTurn(host: string, work: () => Promise<void>): Promise<void> {
    const done = (this.turns.get(host) ?? Promise.resolve()).then(work);
    const turn = done.catch(() => {});
    this.turns.set(host, turn);
    await turn;
    if (this.turns.get(host) === turn) this.turns.delete(host);
    return done;
  }

  /** If the body is lost, the request is not conditional, so that the server sends the body again. */
  private previousOf(id: number): VisitRequest['previous'] {
    const { archive } = this.parts;
    const previous = archive.attempts.previous(id);
    const isLost = previous && archive.hasLostBody(previous.finalUrl, previous.payloadDigest);
    return isLost ? { ...previous, etag: undefined, lastModified: undefined } : previous;
  }

  private requestFor(url: string, id: number | undefined): VisitRequest {
    const { archive, round } = this.parts;
    return {
      url,
      previous: id === undefined ? undefined : this.previousOf(id),
      earlier: id === undefined ? undefined : archive.earlierVersions.before({ id: round }, id),
      robotsLongUnavailable: this.originsWithoutRobots.size > 0 && this.originsWithoutRobots.has(new URL(url).origin),
    };
  }
}
