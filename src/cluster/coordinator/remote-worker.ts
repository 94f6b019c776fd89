import type { HostPause, Visit } from '../../model/visit.js';
import type { MemberInfo } from '../member-info.js';
import type { Job } from '../job.js';
import { KEYS } from '../keys.js';
import { Frames, checkVisit, decodeMessage, type WorkerMessage, type Unchecked } from '../messages.js';
import type { Membership } from '../membership.js';

/**
 * A job is `lost` when its worker's membership ends. It is `abandoned` when ours does, and may then still be running.
 */
export type JobEnd = 'done' | 'failed' | 'lost' | 'abandoned';

interface RunningJob {
  readonly job: Job;
  readonly onVisit: (visit: Visit, pause?: HostPause) => void;
  readonly resolve: (end: JobEnd) => void;
  readonly reject: (error: unknown) => void;
  hasFailed?: boolean;
}

/** A worker is suspended after so many jobs in a row at hosts that it cannot reach and the coordinator can. */
const MOST_MISSES = 3;
/** By default this makes a minute. */
const TAKEOVERS_PER_SUSPENSION = 4;
const LONGEST_PROBLEM = 300;

/** A worker as its coordinator sees it, for as long as both their memberships last. */
export class RemoteWorker {
  isGone = false;
  private readonly frames = new Frames();
  private readonly jobs = new Map<string, RunningJob>();
  private jobsSent = 0;
  private misses = 0;
  private suspendedUntil = 0;

  constructor(
    private readonly membership: Membership,
    readonly id: string,
    readonly info: MemberInfo,
  ) {}

  get isAvailable(): boolean {
    return !this.isGone && performance.now() >= this.suspendedUntil;
  }

  get jobCount(): number {
    return this.jobs.size;
  }

  /** Rejects only if `onVisit` throws. */
  run(work: Omit<Job, 'id'>, onVisit: (visit: Visit, pause?: HostPause) => void): Promise<JobEnd> {
    this.jobsSent += 1;
    const job = { ...work, id: String(this.jobsSent) };
    return new Promise((resolve, reject) => {
      this.jobs.set(job.id, { job, onVisit, resolve, reject });
      this.membership.push(KEYS.jobs(this.id), JSON.stringify(job));
    });
  }

  /** Throws if the stream cannot be read, after which no message in it can be trusted. */
  receive(piece: Buffer): void {
    for (const frame of this.frames.add(piece)) this.handle(this.decode(frame));
  }

  /** Notes whether the worker got an answer from a host that does answer. */
  noteReach(answered: boolean): void {
    this.misses = answered ? 0 : this.misses + 1;
    if (this.misses >= MOST_MISSES)
      this.suspend('cannot reach hosts that this machine can: check its network and proxy');
  }

  close(end: JobEnd): void {
    this.isGone = true;
    for (const { resolve } of this.jobs.values()) resolve(end);
    this.jobs.clear();
  }

  private decode(frame: Buffer): WorkerMessage<Unchecked> {
    try {
      return decodeMessage(frame);
    } catch {
      throw new Error(`the worker ${this.info.name} sent something that is not a message`);
    }
  }

  private handle({ job: id, visit: unchecked, pause, problem }: WorkerMessage<Unchecked>): void {
    const running = this.jobs.get(id);
    if (!running) return;
    if (!unchecked) {
      if (problem !== undefined) this.fail(running, `could not do a job (${problem.slice(0, LONGEST_PROBLEM)})`);
      this.jobs.delete(id);
      return running.resolve(running.hasFailed ? 'failed' : 'done');
    }
    const visit = checkVisit(unchecked, running.job.requests);
    if (typeof visit === 'string') return this.fail(running, `sent ${visit}, which was not stored`);
    try {
      running.onVisit(visit, pause);
    } catch (error) {
      this.jobs.delete(id);
      running.reject(error);
    }
  }

  private fail(running: RunningJob, why: string): void {
    running.hasFailed = true;
    this.suspend(why);
  }

  private suspend(why: string): void {
    const { timing, warn } = this.membership.member;
    if (this.isAvailable) warn(`The worker ${this.info.name} ${why}. It gets no jobs for a while.`);
    this.suspendedUntil = performance.now() + TAKEOVERS_PER_SUSPENSION * timing.takeover;
    this.misses = 0;
  }
}
