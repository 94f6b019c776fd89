import { counted } from '../../system/printable.js';
import { incompatibility, type MemberInfo } from '../member-info.js';
import { removeStaleQueues } from '../keys.js';
import type { Membership } from '../membership.js';
import { markEnd, readInbox } from './inbox.js';
import { RemoteWorker } from './remote-worker.js';

/** The workers that a coordinator may use in one of its terms. */
export class WorkerPool {
  private readonly workers = new Map<string, RemoteWorker>();
  private readonly met = new Set<string>();

  constructor(readonly membership: Membership) {}

  get available(): RemoteWorker[] {
    return this.membership.signal.aborted ? [] : [...this.workers.values()].filter((worker) => worker.isAvailable);
  }

  /** Follows the roster and reads the workers' reports. Rejects when the membership ends. */
  async run(): Promise<void> {
    try {
      this.membership.watch(() => this.callRoll());
      await readInbox(this.membership, (id, piece) => this.receive(id, piece));
    } finally {
      for (const worker of this.workers.values()) worker.close('abandoned');
    }
  }

  private callRoll(): void {
    const { membership } = this;
    for (const [id, info] of membership.others) if (!this.met.has(id)) this.meet(id, info);
    for (const [id, worker] of this.workers) {
      if (worker.isGone || membership.others.has(id)) continue;
      worker.isGone = true;
      markEnd(membership, id).catch(membership.end);
    }
  }

  private meet(id: string, worker: MemberInfo): void {
    const { info, warn } = this.membership.member;
    this.met.add(id);
    const refusal = incompatibility(worker, info);
    if (refusal) return warn(`The worker ${worker.name} is refused: ${refusal}.`);
    // Without it a PostScript file may be `unknown` where it would match, but is never judged falsely.
    if (info.ghostscript && !worker.ghostscript) {
      warn(`The worker ${worker.name} has no Ghostscript, so it leaves more PostScript files unknown.`);
    }
    this.workers.set(id, new RemoteWorker(this.membership, id, worker));
  }

  private receive(id: string, piece: Buffer): void {
    const worker = this.workers.get(id);
    if (!worker) return;
    if (piece.length > 0) return worker.receive(piece);
    const { jobCount, info } = worker;
    if (jobCount > 0)
      this.membership.member.warn(`The worker ${info.name} is gone. Taking back ${counted(jobCount, 'job')}.`);
    this.workers.delete(id);
    worker.close('lost');
    removeStaleQueues(this.membership.redis).catch(this.membership.end);
  }
}
