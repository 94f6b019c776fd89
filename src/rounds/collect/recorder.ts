import type { RoundWriter } from '../../archive/round-writer.js';
import type { Pass, Queue, QueuedAttempt } from '../../archive/stores/queue.js';
import type { ArchiveWriter } from '../../archive/writer.js';
import type { Clock } from '../../system/clock.js';
import { SECOND } from '../../system/duration.js';
import { RunError } from '../../system/errors.js';
import { deservesSecondAttempt, isUnanswered } from '../../model/outcome.js';
import type { Visit } from '../../model/visit.js';
import type { OutageDetector } from './outage-detector.js';

/** A kill loses no more visits than this. */
const VISITS_PER_COMMIT = 64;
/** How often our network is checked while hosts are silent. */
const CHECK_EVERY = 10 * SECOND;

export class OutageError extends RunError {}

interface Parts {
  readonly archive: ArchiveWriter;
  readonly round: RoundWriter;
  readonly queue: Queue;
  readonly outages: OutageDetector;
  readonly clock: Clock;
  /** The wait before a failure's second attempt. */
  readonly secondAttempt: number;
}

/**
 * Stores visits and decides outcomes. A first failure decides nothing until its second attempt, and a silence counts
 * only once our own network is shown to be working. Until then a URL stays `not-checked`, whatever stops the round.
 */
export class Recorder {
  private uncommitted = 0;
  private doubtedSince: number | undefined;
  private checking: Promise<void> | undefined;

  constructor(private readonly parts: Parts) {}

  record(id: number, pass: Pass, visit: Visit): void {
    const { archive, round, queue, outages, clock } = this.parts;
    const { reason } = visit.verdict;
    archive.write(() => {
      const attempt = round.recordVisit(id, visit);
      if (isUnanswered(reason)) {
        outages.unanswered(visit.finalUrl, reason);
        queue.doubt(id, attempt);
        this.doubtedSince ??= clock.now();
      } else {
        if (visit.reply) outages.answered(visit.reply.url);
        this.conclude({ id, pass, attempt, at: visit.at, reason });
      }
    });
    this.uncommitted += 1;
    if (this.uncommitted >= VISITS_PER_COMMIT) this.commit();
  }

  commit(): void {
    if (this.uncommitted > 0) this.parts.archive.commit();
    this.uncommitted = 0;
  }

  /** Checks our network if silences have piled up for a while. Rejects on an outage. */
  async checkIfDue(): Promise<void> {
    const isDue = this.doubtedSince !== undefined && this.parts.clock.now() - this.doubtedSince >= CHECK_EVERY;
    if (isDue && !this.checking) await this.startCheck(false);
  }

  /** Settles every silence, at the end of a pass. `isSuspicious` asks for a check even if there is none. */
  async settle(isSuspicious: boolean): Promise<void> {
    await this.checking;
    if (isSuspicious || this.doubtedSince !== undefined) await this.startCheck(true);
    this.commit();
  }

  private startCheck(isFinal: boolean): Promise<void> {
    this.checking = this.check(isFinal).finally(() => (this.checking = undefined));
    return this.checking;
  }

  private async check(isFinal: boolean): Promise<void> {
    const { archive, queue, outages, clock } = this.parts;
    const doubted = queue.doubted();
    this.doubtedSince = undefined;
    const state = await outages.check(isFinal);
    if (state === 'unsure') this.doubtedSince ??= clock.now();
    else if (state === 'working') archive.commit(() => doubted.forEach((each) => this.conclude(each)));
    else throw new OutageError('No engine and almost no host answers, so our own network seems to be down.');
  }

  private conclude({ id, pass, attempt, at, reason }: QueuedAttempt): void {
    const { round, queue, secondAttempt } = this.parts;
    if (pass === 1 && deservesSecondAttempt(reason)) return queue.postpone(id, at + secondAttempt);
    round.decide(attempt);
    queue.remove(id);
  }
}
