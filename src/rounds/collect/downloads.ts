import pLimit, { type LimitFunction } from 'p-limit';
import type { ArchiveWriter } from '../../archive/writer.js';
import type { Pass, Queue, Queued } from '../../archive/queue.js';
import type { Clock } from '../../system/clock.js';
import { DAY, MINUTE } from '../../system/duration.js';
import { hostOf } from '../../model/url.js';
import type { VisitRequest } from '../../model/visit.js';
import type { Dispatcher } from './dispatcher.js';
import type { Recorder } from './recorder.js';

const BATCH_SIZE = 48;
/** A host that asks for a longer pause does not hold up the round: its URLs fail as throttled, and `retry` has them. */
const LONGEST_PAUSE = 10 * MINUTE;
/** RFC 9309, 2.3.1.4. */
const ROBOTS_PATIENCE = 30 * DAY;

interface Parts {
  readonly archive: ArchiveWriter;
  readonly queue: Queue;
  readonly recorder: Recorder;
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
  private readonly watchers = new Map<number, (() => void)[]>();
  private readonly longWithoutRobots = new Set<string>();

  constructor(private readonly parts: Parts) {
    const { archive, dispatcher, clock, stop } = parts;
    this.limit = pLimit(dispatcher.capacity);
    for (const url of archive.attempts.withoutRobots(clock.now() - ROBOTS_PATIENCE)) {
      this.longWithoutRobots.add(hostOf(url));
    }
    stop.signal.addEventListener('abort', () => [...this.watchers.values()].flat().forEach((wake) => wake()));
  }

  /** Starts on the URLs that are queued for a pass. */
  start(pass: Pass): void {
    Object.assign(this, { pass, visited: 0, total: 0, matches: 0, read: 0 });
    for (const [host, count] of this.parts.queue.hosts(pass)) this.expect(host, count);
  }

  /** Queues a URL that a source has just found. Call it inside a write. */
  add(id: number, url: string): void {
    const host = hostOf(url);
    if (this.parts.queue.add(id, url, host)) this.expect(host, 1);
  }

  /** Settles once each of these URLs has had its first attempt. They go ahead of their hosts' others. */
  async awaited(urls: readonly string[]): Promise<void> {
    const { archive, queue, stop } = this.parts;
    stop.signal.throwIfAborted();
    const ids = archive.write(() =>
      urls.flatMap((url) => archive.urls.idOf(url) ?? []).filter((id) => queue.hurry(id)),
    );
    const visit = (id: number): Promise<void> =>
      new Promise((wake) => this.watchers.set(id, [...(this.watchers.get(id) ?? []), wake]));
    await Promise.all(ids.map(visit));
    stop.signal.throwIfAborted();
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
      // The caller's transaction may have more for this host.
      await Promise.resolve();
      for (let due = queue.next(this.pass, host); due !== undefined; due = queue.next(this.pass, host)) {
        const now = clock.now();
        const ready = dispatcher.readyAt(host);
        const wait = Math.max(due, ready - now > LONGEST_PAUSE ? now : ready) - now;
        if (wait > 0) await clock.sleep(wait, stop.signal);
        await this.limit(() => this.visitBatch(host));
      }
    } catch (error) {
      stop.abort(error);
    } finally {
      this.serving.delete(host);
    }
  }

  private async visitBatch(host: string): Promise<void> {
    const { queue, recorder, dispatcher, clock, stop } = this.parts;
    stop.signal.throwIfAborted();
    const queued = queue.due(this.pass, host, clock.now(), BATCH_SIZE);
    if (queued.length === 0) return;
    const outstanding = new Map(queued.map(({ id, url }) => [url, id]));
    await dispatcher.dispatch({ host, requests: queued.map((each) => this.request(host, each)) }, (visit) => {
      const id = outstanding.get(visit.url);
      // A worker may deliver twice.
      if (id === undefined) return;
      outstanding.delete(visit.url);
      recorder.record(id, this.pass, visit);
      this.visited += 1;
      if (visit.verdict.outcome === 'match') this.matches += 1;
      if (visit.document) this.read += 1;
      this.watchers.get(id)?.forEach((wake) => wake());
      this.watchers.delete(id);
    });
  }

  private request(host: string, { id, url }: Queued): VisitRequest {
    return {
      url,
      previous: this.parts.archive.attempts.previous(id),
      robotsLongUnavailable: this.longWithoutRobots.has(host),
    };
  }
}
