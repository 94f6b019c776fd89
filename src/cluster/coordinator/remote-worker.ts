import { Queue } from 'bullmq';
import type { HostPause, Visit } from '../../model/visit.js';
import type { MemberInfo } from '../member-info.js';
import type { Job } from '../job.js';
import { KEYS } from '../keys.js';
import { checkVisit, decodeMessage, type WorkerMessage, type Unchecked } from '../messages.js';
import type { Membership } from '../membership.js';
import { Frames } from './inbox.js';

/** A job is `lost` with its worker's membership, and `abandoned` with ours, in which case it may still be running. */
export type JobEnd = 'done' | 'botched' | 'lost' | 'abandoned';

interface Handed {
  readonly job: Job;
  readonly onVisit: (visit: Visit, pause?: HostPause) => void;
  readonly resolve: (ending: JobEnd) => void;
  readonly reject: (error: unknown) => void;
  isBotched?: boolean;
}

/** A worker rests after failing so many jobs in a row at hosts that the coordinator can reach. */
const STRIKES = 3;
/** A rest lasts as long as so many takeovers: a minute. */
const REST = 4;

/** A worker as its coordinator sees it, for as long as both their terms last. */
export class RemoteWorker {
  isGone = false;
  private readonly queue: Queue<Job>;
  private readonly frames = new Frames();
  private readonly jobs = new Map<string, Handed>();
  private handed = 0;
  private strikes = 0;
  private restsUntil = 0;

  constructor(
    private readonly membership: Membership,
    readonly id: string,
    readonly info: MemberInfo,
  ) {
    this.queue = new Queue<Job>(id, {
      connection: membership.redis,
      prefix: KEYS.queues,
      skipVersionCheck: true,
      streams: { events: { maxLen: 100 } },
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    });
    this.queue.on('error', membership.end);
  }

  get isAvailable(): boolean {
    return !this.isGone && performance.now() >= this.restsUntil;
  }

  get jobCount(): number {
    return this.jobs.size;
  }

  /** Rejects only if `onVisit` throws. */
  run(job: Job, onVisit: (visit: Visit, pause?: HostPause) => void): Promise<JobEnd> {
    const jobId = `${this.membership.id}-${++this.handed}`;
    return new Promise((resolve, reject) => {
      this.jobs.set(jobId, { job, onVisit, resolve, reject });
      this.queue.add(job.host, job, { jobId }).catch(this.membership.end);
    });
  }

  /** Throws if the stream cannot be read, after which no report in it can be trusted. */
  receive(piece: Buffer): void {
    for (const frame of this.frames.add(piece)) this.handle(this.decode(frame));
  }

  /** Notes whether the worker got an answer from a host that does answer. */
  noteReach(answered: boolean): void {
    this.strikes = answered ? 0 : this.strikes + 1;
    if (this.strikes >= STRIKES) this.rest('cannot reach hosts that this machine can: check its network and proxy');
  }

  close(ending: JobEnd): void {
    this.isGone = true;
    for (const { resolve } of this.jobs.values()) resolve(ending);
    this.jobs.clear();
    this.queue.close().catch(this.membership.end);
  }

  private decode(frame: Buffer): WorkerMessage<Unchecked> {
    try {
      return decodeMessage(frame);
    } catch {
      throw new Error(`the worker ${this.info.name} sent something that is no report`);
    }
  }

  private handle({ job: id, visit: unchecked, pause, problem }: WorkerMessage<Unchecked>): void {
    const handed = this.jobs.get(id);
    if (!handed) return;
    if (!unchecked) {
      if (problem !== undefined) this.botch(handed, `could not do a job (${problem.slice(0, 300)})`);
      this.jobs.delete(id);
      return handed.resolve(handed.isBotched ? 'botched' : 'done');
    }
    const visit = checkVisit(unchecked, handed.job.requests);
    if (typeof visit === 'string') return this.botch(handed, `sent ${visit}, which was not stored`);
    try {
      handed.onVisit(visit, pause);
    } catch (error) {
      this.jobs.delete(id);
      handed.reject(error);
    }
  }

  private botch(handed: Handed, why: string): void {
    handed.isBotched = true;
    this.rest(why);
  }

  private rest(why: string): void {
    const { timing, warn } = this.membership.member;
    if (this.isAvailable) warn(`The worker ${this.info.name} ${why}. It gets no jobs for a while.`);
    this.restsUntil = performance.now() + REST * timing.takeover;
    this.strikes = 0;
  }
}
