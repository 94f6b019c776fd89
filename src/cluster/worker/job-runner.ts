import { setMaxListeners } from 'node:events';
import { systemClock, type Clock } from '../../system/clock.js';
import { errorMessage } from '../../system/errors.js';
import { localDispatcher, type LocalDispatcher } from '../../rounds/collect/dispatcher.js';
import type { Workspace } from '../../workspace/workspace.js';
import { createVisitor, type Visitor } from '../../visit/visitor.js';
import { unlessAborted } from '../../system/abort.js';
import { isDoubtful, jobSchema, type Job } from '../job.js';
import type { WorkerMessage } from '../messages.js';
import type { Membership } from '../membership.js';
import { MessageSender } from './message-sender.js';

/** The coordinator's time. A wait throws if the lease ran out meanwhile, so that no request follows it. */
function clockFor(membership: Membership, skew: number): Clock {
  const offset = membership.now() + skew - performance.now();
  return {
    now: () => Math.round(performance.now() + offset),
    sleep: (ms, signal) => systemClock.sleep(ms, signal).then(() => membership.check()),
  };
}

/**
 * Does one coordinator's jobs. It has one visitor throughout, so robots.txt and made-up addresses are fetched once, and
 * nothing that it remembers reaches another round.
 */
export class JobRunner {
  visits = 0;
  private readonly ending = new AbortController();
  private readonly sender: MessageSender;
  private visitor: Visitor | undefined;
  private dispatcher: LocalDispatcher | undefined;

  constructor(
    private readonly membership: Membership,
    private readonly workspace: Workspace,
    coordinator: string,
  ) {
    const { signal } = this.ending;
    setMaxListeners(0, signal);
    membership.signal.addEventListener('abort', () => this.ending.abort(membership.signal.reason), { signal });
    this.sender = new MessageSender(membership, coordinator, signal);
  }

  /** Does a job, and tells the coordinator how it ended, unless the runner was closed meanwhile. */
  async work(id: string, data: unknown): Promise<void> {
    const problem = await this.visitAll(id, data).then(() => undefined, errorMessage);
    await this.send({ job: id, problem }).catch(() => {});
  }

  async close(): Promise<void> {
    this.ending.abort(new Error('The coordinator is gone.'));
    await this.visitor?.close();
  }

  private async visitAll(id: string, data: unknown): Promise<void> {
    this.membership.check();
    const job = jobSchema.parse(data);
    this.dispatcher ??= this.dispatcherFor(job);
    const pace = this.dispatcher.paceOf(job.host);
    pace.adopt(job.pause);
    await this.dispatcher.dispatch(job, async (visit) => {
      await this.send({ job: id, visit, pause: pace.pause });
      this.visits += 1;
      this.membership.check();
      return isDoubtful(visit) ? 'enough' : undefined;
    });
  }

  private dispatcherFor({ settings, skew }: Job): LocalDispatcher {
    const { env, readers } = this.workspace;
    const clock = clockFor(this.membership, skew);
    this.visitor = createVisitor(settings, { env, clock, readers, signal: this.ending.signal });
    return localDispatcher(this.visitor, settings, clock);
  }

  private async send(message: WorkerMessage): Promise<void> {
    this.ending.signal.throwIfAborted();
    await unlessAborted(this.sender.send(message), this.ending.signal);
  }
}
