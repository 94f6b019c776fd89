import { counted } from '../../system/printable.js';
import { incompatibility, type MemberInfo } from '../member-info.js';
import { KEYS } from '../keys.js';
import type { Membership } from '../membership.js';
import { RemoteWorker } from './remote-worker.js';

/** The workers that a coordinator may use in one of its memberships. */
export class WorkerPool {
  private readonly workers = new Map<string, RemoteWorker>();
  private readonly seen = new Set<string>();

  constructor(readonly membership: Membership) {}

  get available(): RemoteWorker[] {
    return this.membership.signal.aborted ? [] : [...this.workers.values()].filter((worker) => worker.isAvailable);
  }

  /** Follows who joins and leaves, and reads the workers' messages. Rejects when the membership ends. */
  async run(): Promise<void> {
    try {
      this.membership.watch(() => this.update());
      const { id } = this.membership;
      // An item is a worker's id, which is as long as ours, and then a piece of that worker's stream.
      await this.membership.consume(KEYS.inbox(id), (item) =>
        this.receive(item.toString('latin1', 0, id.length), item.subarray(id.length)),
      );
    } finally {
      for (const worker of this.workers.values()) worker.close('abandoned');
    }
  }

  private update(): void {
    const { membership } = this;
    for (const [id, info] of membership.others) if (!this.seen.has(id)) this.admit(id, info);
    for (const [id, worker] of this.workers) {
      if (worker.isGone || membership.others.has(id)) continue;
      worker.isGone = true;
      // An empty piece, behind all that the worker has sent, tells `receive` that no more will come.
      membership.push(KEYS.inbox(membership.id), id);
    }
  }

  private admit(id: string, worker: MemberInfo): void {
    const { info, warn } = this.membership.member;
    this.seen.add(id);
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
  }
}
