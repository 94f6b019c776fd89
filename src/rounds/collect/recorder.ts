import type { ArchiveWriter } from '../../archive/writer.js';
import type { Pass, Queue, Tried } from '../../archive/queue.js';
import { SECOND } from '../../system/duration.js';
import { RunError } from '../../system/errors.js';
import { deservesSecondAttempt, isUnanswered } from '../../model/outcome.js';
import type { Visit } from '../../model/visit.js';
import type { Lookout } from './lookout.js';

/** A kill loses no more visits than this. */
const VISITS_PER_COMMIT = 64;
/** How often our network is checked while hosts are silent. */
const CHECK_EVERY = 10 * SECOND;

export class OutageError extends RunError {}

/**
 * Stores visits and decides outcomes. A first failure decides nothing until its second attempt, and a silence counts
 * only once our own network is shown to be working. Until then a URL stays `not-checked`, whatever stops the round.
 */
export class Recorder {
  private uncommitted = 0;
  private doubtedSince: number | undefined;
  private checking: Promise<void> | undefined;

  constructor(
    private readonly archive: ArchiveWriter,
    private readonly queue: Queue,
    private readonly round: number,
    private readonly secondAttempt: number,
    private readonly lookout: Lookout,
  ) {}

  record(id: number, pass: Pass, visit: Visit): void {
    const { archive, lookout } = this;
    const { reason } = visit.verdict;
    archive.write(() => {
      const attempt = archive.attempts.add(this.round, id, visit);
      if (isUnanswered(reason)) {
        lookout.unanswered(visit.finalUrl, reason);
        this.queue.doubt(id, attempt);
        this.doubtedSince ??= performance.now();
      } else {
        if (visit.reply) lookout.answered(visit.reply.url);
        this.conclude({ id, pass, attempt, at: visit.at, reason });
      }
    });
    if (++this.uncommitted >= VISITS_PER_COMMIT) this.commit();
  }

  commit(): void {
    if (this.uncommitted > 0) this.archive.commit();
    this.uncommitted = 0;
  }

  /** Checks our network if silences have piled up for a while. Rejects on an outage. */
  async checkIfDue(): Promise<void> {
    if (this.checking || performance.now() - (this.doubtedSince ?? Infinity) < CHECK_EVERY) return;
    await (this.checking = this.check(false).finally(() => (this.checking = undefined)));
  }

  /** Settles every silence, at the end of a pass. `suspicious` asks for a check even if there is none. */
  async settle(suspicious: boolean): Promise<void> {
    await this.checking;
    if (suspicious || this.doubtedSince !== undefined) await (this.checking = this.check(true));
    this.checking = undefined;
    this.commit();
  }

  private async check(final: boolean): Promise<void> {
    const doubted = this.queue.doubted();
    this.doubtedSince = undefined;
    const state = await this.lookout.check(final);
    if (state === 'unsure') this.doubtedSince ??= performance.now();
    else if (state === 'working') this.archive.commit(() => doubted.forEach((tried) => this.conclude(tried)));
    else throw new OutageError('No engine and almost no host answers, so our own network seems to be down.');
  }

  private conclude({ id, pass, attempt, at, reason }: Tried): void {
    if (pass === 1 && deservesSecondAttempt(reason)) return this.queue.postpone(id, at + this.secondAttempt);
    this.archive.observations.decide(attempt);
    this.queue.remove(id);
  }
}
