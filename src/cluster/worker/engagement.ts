import { setMaxListeners } from 'node:events';
import { Cache } from '../../fetch/cache.js';
import { systemClock, type Clock } from '../../system/clock.js';
import { errorMessage } from '../../system/errors.js';
import { localDispatcher, type LocalDispatcher } from '../../rounds/collect/dispatcher.js';
import type { Workspace } from '../../workspace/workspace.js';
import { createVisitor, type Visitor } from '../../visit/visitor.js';
import { unlessAborted } from '../connection.js';
import { isDoubtful, jobSchema, type Job } from '../job.js';
import type { Report } from '../report.js';
import type { Term } from '../term.js';
import { Outbox } from './outbox.js';

const REMEMBERED_JOBS = 10_000;

/** The coordinator's time. No wait ends in a request once the lease has run out. */
function clockFor(term: Term, skew: number): Clock {
  const offset = term.now() + skew - performance.now();
  return {
    now: () => Math.round(performance.now() + offset),
    sleep: (ms, signal) => systemClock.sleep(ms, signal).then(() => term.check()),
  };
}

/**
 * A worker's service to one coordinator. It has one visitor throughout, so robots.txt and probes are fetched once, and
 * nothing that it remembers reaches another round.
 */
export class Engagement {
  visits = 0;
  private readonly ending = new AbortController();
  private readonly outbox: Outbox;
  private readonly started = new Cache<true>(REMEMBERED_JOBS);
  private visitor: Visitor | undefined;
  private dispatcher: LocalDispatcher | undefined;

  constructor(
    private readonly term: Term,
    private readonly workspace: Workspace,
    coordinator: string,
  ) {
    const { signal } = this.ending;
    setMaxListeners(0, signal);
    term.signal.addEventListener('abort', () => this.ending.abort(term.signal.reason), { signal });
    this.outbox = new Outbox(term, coordinator, signal);
  }

  /** Does a job, unless it has been given before. Rejects only when the engagement is over. */
  async work(id: string, data: unknown): Promise<void> {
    if (this.started.get(id)) return;
    this.started.set(id, true);
    const problem = await this.visitAll(id, data).then(() => undefined, errorMessage);
    await this.send({ job: id, problem });
  }

  async close(): Promise<void> {
    this.ending.abort(new Error('The coordinator is gone.'));
    await this.visitor?.close();
  }

  private async visitAll(id: string, data: unknown): Promise<void> {
    this.term.check();
    const job = jobSchema.parse(data);
    await (this.dispatcher ??= this.dispatcherFor(job)).dispatch(job, async (visit) => {
      await this.send({ job: id, visit });
      this.visits += 1;
      this.term.check();
      return isDoubtful(visit) ? 'enough' : undefined;
    });
  }

  private dispatcherFor({ settings, skew }: Job): LocalDispatcher {
    const { env, readers } = this.workspace;
    const clock = clockFor(this.term, skew);
    this.visitor = createVisitor(settings, { env, clock, readers, signal: this.ending.signal });
    return localDispatcher(this.visitor, settings, clock);
  }

  private async send(report: Report): Promise<void> {
    this.ending.signal.throwIfAborted();
    await unlessAborted(this.outbox.send(report), this.ending.signal);
  }
}
