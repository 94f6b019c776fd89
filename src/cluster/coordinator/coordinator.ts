import { LRUCache } from 'lru-cache';
import { systemClock } from '../../system/clock.js';
import { MINUTE } from '../../system/duration.js';
import type { Visit } from '../../model/visit.js';
import type { DispatchContext } from '../../rounds/collect/collect.js';
import type { Batch, Dispatcher } from '../../rounds/collect/dispatcher.js';
import { sumOf } from '../../system/sum.js';
import { isDoubtful } from '../job.js';
import { stayJoined, type Member, type Membership } from '../membership.js';
import { HostLeases } from './host-leases.js';
import { WorkerPool } from './worker-pool.js';
import { Placement } from './placement.js';
import type { RemoteWorker } from './remote-worker.js';

/** More jobs are out than the workers have slots, so that a host can wait for its own worker and no worker is idle. */
const JOBS_PER_SLOT = 1.5;
const BEATS_BEFORE_WARNING = 2;
const LEAST_CAPACITY = 8;
const REMEMBERED_HOSTS = 200_000;
/** The longest Crawl-delay that is honoured. */
const LONGEST_DELAY = MINUTE;

/** What the last batch taught us about a host. */
interface HostNotes {
  /** The wait that its last visit asked for. */
  pause: number;
  /** The coordinator visits it itself: it did not answer us either, or a worker failed on it and the next might too. */
  staysHere?: boolean;
  /** The worker that could not reach it. */
  avoid?: string;
}

type Deliver = (visit: Visit) => void;

/**
 * Has a round's visits made by workers. The archive alone knows what is left to do, so a job that is lost in any way
 * just ends, and its remaining URLs come again. Only this machine's network is watched for outages, so a host that
 * does not answer a worker is tried again from here.
 */
export class Coordinator implements Dispatcher {
  private readonly placement = new Placement();
  private readonly notes = new LRUCache<string, HostNotes>({ max: REMEMBERED_HOSTS });
  private readonly leases: HostLeases;
  private readonly serving: Promise<void>;
  /**
   * Batches that wait for Redis, a worker, a slot or their host. Every beat wakes them, and every job's end wakes one.
   */
  private readonly waiting: (() => void)[] = [];
  private pool: WorkerPool | undefined;
  private idleBeats = 0;

  constructor(
    private readonly member: Member,
    private readonly context: DispatchContext,
  ) {
    this.leases = new HostLeases(context.settings.fetch.hostDelay);
    member.signal.addEventListener('abort', () => this.wakeAll());
    this.serving = stayJoined(member, (membership) => this.serve(membership));
  }

  get capacity(): number {
    const slots = sumOf(this.pool?.available ?? [], ({ info }) => info.slots);
    return Math.max(LEAST_CAPACITY, Math.ceil(JOBS_PER_SLOT * slots));
  }

  async dispatch(batch: Batch, deliver: Deliver): Promise<void> {
    const { host } = batch;
    const notes = this.notes.get(host) ?? { pause: this.context.settings.fetch.hostDelay };
    this.notes.set(host, notes);
    let isLeased = false;
    for (;;) {
      const { pool } = this;
      const canStart = pool && (notes.staysHere || pool.available.length > 0);
      if (canStart) isLeased ||= await this.leases.take(pool.membership, host);
      this.member.signal.throwIfAborted();
      const visitor = pool && isLeased && this.visitorOf(host, notes, pool);
      if (visitor) {
        notes.avoid = undefined;
        if (visitor === 'here') await this.visitHere(batch, notes, deliver);
        else await this.visitThere(pool.membership, visitor, batch, notes, deliver);
        return this.leases.release(this.pool?.membership ?? pool.membership, host, notes.pause);
      }
      await new Promise<void>((wake) => this.waiting.push(wake));
    }
  }

  readyAt(host: string): number {
    return this.context.local.readyAt(host);
  }

  close(): Promise<void> {
    return this.serving;
  }

  private async serve(membership: Membership): Promise<void> {
    const pool = new WorkerPool(membership);
    this.pool = pool;
    const running = pool.run();
    this.leases.keepRenewing(membership);
    membership.watch(() => this.sayIfWaiting(pool));
    membership.watch(() => this.wakeAll());
    try {
      await running;
    } finally {
      this.pool = undefined;
      if (this.member.signal.aborted) this.leases.releaseAll(membership);
    }
  }

  private wakeAll(): void {
    for (const wake of this.waiting.splice(0)) wake();
  }

  private sayIfWaiting({ available }: WorkerPool): void {
    const { address, warn } = this.member;
    this.idleBeats = this.waiting.length > 0 && available.length === 0 ? this.idleBeats + 1 : 0;
    if (this.idleBeats !== BEATS_BEFORE_WARNING) return;
    warn(`No worker is available: waiting for one. Start it with "topictrail worker --redis ${address.label}".`);
  }

  private visitorOf(
    host: string,
    { staysHere, avoid }: HostNotes,
    pool: WorkerPool,
  ): RemoteWorker | 'here' | undefined {
    if (staysHere) return 'here';
    const { available } = pool;
    const candidates = available.filter(({ id }) => id !== avoid);
    return available.length > 0 && candidates.length === 0 ? 'here' : this.placement.choose(host, candidates);
  }

  private async visitThere(
    membership: Membership,
    worker: RemoteWorker,
    batch: Batch,
    notes: HostNotes,
    deliver: Deliver,
  ): Promise<void> {
    const { settings, workspace, signal } = this.context;
    const { clock } = workspace;
    const doubted = new Set<string>();
    const pace = this.context.local.paceOf(batch.host);
    const job = {
      ...batch,
      pause: pace.pause,
      coordinator: membership.id,
      skew: clock.now() - membership.now(),
      settings,
    };
    const end = await worker.run(job, (visit, pause) => {
      // A pause travels as a length of time, so it holds however well the two clocks agree.
      if (pause) pace.adopt(pause);
      notes.pause = this.waitFor(batch.host);
      if (isDoubtful(visit)) return void doubted.add(visit.url);
      if (visit.reply) worker.noteReach(true);
      deliver(visit);
    });
    this.waiting.shift()?.();
    notes.staysHere = end === 'failed';
    if (end === 'abandoned') await this.waitForWorkersToStop();
    // The worker may have sent a request that we never heard of, so the host gets a full pause.
    if (end !== 'done')
      return clock.sleep(Math.max(settings.fetch.hostDelay, Math.min(notes.pause, LONGEST_DELAY)), signal);
    if (doubted.size === 0) return;

    const requests = batch.requests.filter(({ url }) => doubted.has(url));
    await this.visitHere({ ...batch, requests }, notes, deliver);
    if (notes.staysHere) return;
    notes.avoid = worker.id;
    worker.noteReach(false);
  }

  private waitFor(host: string): number {
    return Math.max(0, this.readyAt(host) - this.context.workspace.clock.now());
  }

  private async visitHere(batch: Batch, notes: HostNotes, deliver: Deliver): Promise<void> {
    notes.staysHere = true;
    await this.context.local.dispatch(batch, (visit) => {
      notes.pause = this.waitFor(batch.host);
      notes.staysHere &&= isDoubtful(visit);
      deliver(visit);
    });
  }

  /** Joining again removes our old id from the members. One lease later, every worker has seen that or has stopped. */
  private async waitForWorkersToStop(): Promise<void> {
    const { signal, timing } = this.member;
    do await systemClock.sleep(timing.beat, signal);
    while (!this.pool);
    await systemClock.sleep(timing.lease, signal);
  }
}
