import { counted } from '../../system/printable.js';
import { objection, type Card } from '../card.js';
import { sweepQueues } from '../keys.js';
import type { Term } from '../term.js';
import { markEnd, readInbox } from './inbox.js';
import { RemoteWorker } from './remote-worker.js';

/** The workers that a coordinator may use in one of its terms. */
export class Fleet {
  private readonly workers = new Map<string, RemoteWorker>();
  private readonly met = new Set<string>();

  constructor(readonly term: Term) {}

  get available(): RemoteWorker[] {
    return this.term.signal.aborted ? [] : [...this.workers.values()].filter((worker) => worker.isAvailable);
  }

  /** Follows the roster and reads the workers' reports. Rejects when the term ends. */
  async run(): Promise<void> {
    try {
      this.term.watch(() => this.callRoll());
      await readInbox(this.term, (id, piece) => this.receive(id, piece));
    } finally {
      for (const worker of this.workers.values()) worker.close('abandoned');
    }
  }

  private callRoll(): void {
    const { term } = this;
    for (const [id, card] of term.others) if (!this.met.has(id)) this.meet(id, card);
    for (const [id, worker] of this.workers) {
      if (worker.isGone || term.others.has(id)) continue;
      worker.isGone = true;
      markEnd(term, id).catch(term.end);
    }
  }

  private meet(id: string, worker: Card): void {
    const { card, warn } = this.term.member;
    this.met.add(id);
    const refusal = objection(worker, card);
    if (refusal) return warn(`The worker ${worker.name} is refused: ${refusal}.`);
    // Without it a PostScript file may be `unknown` where it would match, but is never judged falsely.
    if (card.ghostscript && !worker.ghostscript) {
      warn(`The worker ${worker.name} has no Ghostscript, so it leaves more PostScript files unknown.`);
    }
    this.workers.set(id, new RemoteWorker(this.term, id, worker));
  }

  private receive(id: string, piece: Buffer): void {
    const worker = this.workers.get(id);
    if (!worker) return;
    if (piece.length > 0) return worker.receive(piece);
    const { jobCount, card } = worker;
    if (jobCount > 0)
      this.term.member.warn(`The worker ${card.name} is gone. Taking back ${counted(jobCount, 'job')}.`);
    this.workers.delete(id);
    worker.close('lost');
    sweepQueues(this.term.redis).catch(this.term.end);
  }
}
