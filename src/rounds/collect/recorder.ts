import type { RoundWriter } from '../../archive/round-writer.js';
import type { Pass, Queue, QueuedAttempt } from '../../archive/stores/queue.js';
import type { ArchiveWriter } from '../../archive/writer.js';
import type { Clock } from '../../system/clock.js';
import { SECOND } from '../../system/duration.js';
import { RunError } from '../../system/errors.js';
import { deservesSecondAttempt, isUnanswered } from '../../model/outcome.js';
import type { Visit, VisitRequest } from '../../model/visit.js';
import type { InterceptionDetector } from './interception-detector.js';
import type { OutageDetector } from './outage-detector.js';

/** A kill loses no more visits than this. */
const VISITS_PER_COMMIT = 64;
/** How often our network is checked while attempts are in doubt. */
const CHECK_EVERY = 10 * SECOND;

const NETWORK_DOWN = 'No engine and almost no host answers, so our own network seems to be down.';
const INTERCEPTED =
  'Unrelated sites have all begun to fail together, so something on our own network seems to answer in their place: ' +
  'the sign-in page of a guest network, a filter or a proxy.';

export class OutageError extends RunError {}

interface Parts {
  readonly archive: ArchiveWriter;
  readonly round: RoundWriter;
  readonly queue: Queue;
  readonly outages: OutageDetector;
  /** Absent if the user has said that the network works. */
  readonly interceptions: InterceptionDetector | undefined;
  readonly clock: Clock;
  /** The wait before a failure's second attempt. */
  readonly secondAttempt: number;
}

/**
 * Stores visits and decides outcomes. A first failure decides nothing until its second attempt. A silence or a lapse
 * counts only once our own network is shown to be working. Until then a URL stays `not-checked`, whatever stops the
 * round.
 */
export class Recorder {
  private uncommitted = 0;
  private doubtedSince: number | undefined;
  private hasSilences = false;
  private checking: Promise<void> | undefined;

  constructor(private readonly parts: Parts) {}

  record(id: number, pass: Pass, request: VisitRequest, visit: Visit): void {
    const { archive, round, outages, interceptions } = this.parts;
    const { outcome, reason } = visit.verdict;
    archive.write(() => {
      const stored = { id, pass, attempt: round.recordVisit(id, visit), at: visit.at, outcome, reason };
      if (isUnanswered(reason)) {
        outages.unanswered(visit.finalUrl, reason);
        interceptions?.unanswered(visit.url);
        this.hasSilences = true;
        return this.doubt([stored]);
      }
      if (visit.reply) outages.answered(visit.reply.url);
      const doubted = interceptions?.observe(stored, request, visit) ?? [];
      if (doubted.length === 0) return this.conclude(stored);
      this.doubt(doubted);
      // The sources need to know of a match at once. It is taken back if the attempt turns out to be void.
      if (outcome === 'match') round.decide(stored.attempt);
    });
    this.uncommitted += 1;
    if (this.uncommitted >= VISITS_PER_COMMIT) this.commit();
  }

  commit(): void {
    if (this.uncommitted > 0) this.parts.archive.commit();
    this.uncommitted = 0;
  }

  /** Checks our network if attempts have been in doubt for a while. Rejects on an outage. */
  async checkIfDue(): Promise<void> {
    const isDue = this.doubtedSince !== undefined && this.parts.clock.now() - this.doubtedSince >= CHECK_EVERY;
    if (isDue && !this.checking) await this.startCheck(false);
  }

  /** Settles every doubt, at the end of a pass. `hasSilentEngine` asks for a check even if there is none. */
  async settle(hasSilentEngine: boolean): Promise<void> {
    await this.checking;
    this.hasSilences ||= hasSilentEngine;
    if (this.hasSilences || this.doubtedSince !== undefined) await this.startCheck(true);
    this.commit();
  }

  private startCheck(isFinal: boolean): Promise<void> {
    this.checking = this.check(isFinal).finally(() => (this.checking = undefined));
    return this.checking;
  }

  private doubt(attempts: readonly QueuedAttempt[]): void {
    for (const attempt of attempts) this.parts.queue.doubt(attempt);
    this.doubtedSince ??= this.parts.clock.now();
  }

  private async check(isFinal: boolean): Promise<void> {
    const { archive, queue, outages, interceptions, clock } = this.parts;
    const doubted = queue.doubted();
    const { hasSilences } = this;
    this.doubtedSince = undefined;
    this.hasSilences = false;

    const [state, isIntercepted] = await Promise.all([
      hasSilences ? outages.check(isFinal) : 'working',
      interceptions?.isIntercepted(),
    ]);
    if (state === 'down') throw new OutageError(NETWORK_DOWN);
    if (isIntercepted) throw new OutageError(INTERCEPTED);
    const isSettled = ({ reason }: QueuedAttempt): boolean => state === 'working' || !isUnanswered(reason);
    archive.commit(() => doubted.filter(isSettled).forEach((each) => this.conclude(each)));
    if (state === 'working') return;
    this.hasSilences = true;
    this.doubtedSince ??= clock.now();
  }

  private conclude(stored: QueuedAttempt): void {
    const { round, queue, interceptions, secondAttempt } = this.parts;
    const { id, pass, attempt, at, reason } = stored;
    const review = interceptions?.review(stored);
    if (review === 'again' || (pass === 1 && deservesSecondAttempt(reason))) {
      return queue.postpone(id, at + secondAttempt);
    }
    if (review) round.recordVerdict(attempt, review);
    else round.decide(attempt);
    queue.remove(id);
  }
}
