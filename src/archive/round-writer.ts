import { isOpen, type Guess, type PastPeriod, type Round } from '../model/facts.js';
import type { HttpExchange } from '../model/http.js';
import type { Outcome, Verdict } from '../model/outcome.js';
import type { Search } from '../model/search.js';
import type { Visit } from '../model/visit.js';
import type { Clock } from '../system/clock.js';
import type { Connection } from './connection.js';
import type { RecordWriter } from './evidence/record-writer.js';
import type { AbstractStore, UnreadWork } from './stores/abstracts.js';
import type { AttemptStore } from './stores/attempts.js';
import { ChunkStore } from './stores/chunks.js';
import { addGuess } from './stores/guesses.js';
import type { ObservationRow, ObservationStore, RoundMember } from './stores/observations.js';
import type { JudgedReply, RejudgingStore } from './stores/rejudgings.js';
import type { RoundStore } from './stores/rounds.js';
import type { UrlStore } from './stores/urls.js';

export interface RoundStores {
  readonly db: Connection;
  readonly urls: UrlStore;
  readonly rounds: RoundStore;
  readonly observations: ObservationStore;
  readonly attempts: AttemptStore;
  readonly records: RecordWriter;
  readonly abstracts: AbstractStore;
  readonly rejudgings: RejudgingStore;
}

interface Transaction {
  write<T>(change: () => T): T;
}

/**
 * Records one round. URLs are given by their ids. Nothing is durable until the archive's next `commit`.
 *
 * An outcome has one of three origins: a visit that was just made (`recordVisit`, then `decide`), a visit that replayed
 * stored replies (`recordReplay`), or a row of an imported table (`recordRow`).
 */
export class RoundWriter {
  readonly id: number;
  private closedAt: number | undefined;

  constructor(
    private readonly transaction: Transaction,
    private readonly stores: RoundStores,
    private readonly clock: Clock,
    round: Pick<Round, 'id' | 'closedAt'>,
  ) {
    this.id = round.id;
    this.closedAt = round.closedAt;
  }

  get isOpen(): boolean {
    return isOpen({ closedAt: this.closedAt });
  }

  /** Makes a URL part of the round, as not yet checked. */
  include(url: number): void {
    this.write(({ observations }) => observations.include(this.id, url));
  }

  /** Notes that no web archive lists a capture of an unjudged URL. Nothing was downloaded, so there is no attempt. */
  markUncaptured(url: number): void {
    this.write(({ observations }) => observations.markUncaptured(this.id, url));
  }

  /** Notes whether a URL of a past round is in it only because it was found later. */
  setSurvivor(url: number, isSurvivor: boolean): void {
    this.write(({ observations }) => observations.setSurvivor(this.id, url, isSurvivor));
  }

  /** Takes a URL out of a past round that is drawing a sample. Its attempts stay on record. */
  exclude(url: number): void {
    this.write(({ observations }) => observations.remove(this.id, url));
  }

  members(): RoundMember[] {
    return this.stores.observations.membersOf(this.id);
  }

  /** Makes every URL that matched in another round part of this one. */
  includeEveryMatch(): void {
    this.write(({ observations }) => observations.includeEveryMatch(this.id));
  }

  searches(): Search[] {
    return this.stores.rounds.searches(this.id);
  }

  /** Notes that a source was asked, and how its search stands. */
  saveSearch(search: Search): void {
    this.write(({ rounds }) => rounds.saveSearch(this.id, search));
  }

  /** The queries that a source is sent, with their replies and results. Change it only inside `write` or `commit`. */
  chunksOf(source: string): ChunkStore {
    const id = this.write(({ rounds }) => rounds.sourceId(source));
    return new ChunkStore(this.stores, this.id, id, this.clock);
  }

  /** Notes that a source returned a URL of the round, where no query or rank goes with that. */
  markReturned(url: number, source: string): void {
    this.write(({ rounds, observations }) => observations.markReturned(this.id, url, rounds.sourceId(source)));
  }

  /** The abstract that a source gave for a URL in this round. */
  abstractOf(url: number): ReturnType<AbstractStore['get']> {
    return this.stores.abstracts.get(this.id, url);
  }

  unreadWorks(): UnreadWork[] {
    return this.stores.abstracts.unread(this.id);
  }

  /** Keeps a reply as evidence, and returns its record's id. */
  keep(exchange: HttpExchange): number {
    return this.write(({ records }) => records.keep(this.id, exchange));
  }

  /**
   * Stores a visit with all its replies, and returns the attempt's id. It is no outcome until `decide` makes it
   * one.
   */
  recordVisit(url: number, visit: Visit): number {
    return this.write(({ records, attempts }) => {
      for (const exchange of visit.others) records.keep(this.id, exchange);
      const record = visit.reply && records.keep(this.id, visit.reply, { digest: visit.validators?.payloadDigest });
      return attempts.add(this.id, url, visit, record);
    });
  }

  /** Makes an attempt's verdict the outcome of its URL. */
  decide(attempt: number): void {
    this.write(({ observations }) => observations.decide(attempt));
  }

  /** Gives a URL the verdict of a visit whose reply is already kept, as `record`. Returns the attempt's id. */
  recordReplay(url: number, visit: Visit, record: number | undefined): number {
    const attempt = this.write(({ attempts }) => attempts.add(this.id, url, visit, record));
    this.decide(attempt);
    return attempt;
  }

  /** Gives a URL another verdict on what an attempt read. Returns the id of the attempt that says so. */
  recordVerdict(earlierAttempt: number, verdict: Verdict): number {
    const attempt = this.write(({ attempts }) => attempts.addWithVerdict(earlierAttempt, verdict));
    this.decide(attempt);
    return attempt;
  }

  /** Notes that a rejudging put a new attempt in the place of an old one, so that it can be undone in a view. */
  recordRevision(rejudging: number, was: JudgedReply, attempt: number): void {
    this.write(({ rejudgings }) => rejudgings.revise(rejudging, this.id, was, attempt));
  }

  /** Stores an observation that has no attempt behind it. Returns false, and changes nothing, if the URL has one. */
  recordRow(url: number, row: ObservationRow): boolean {
    return this.write(({ observations }) => observations.addRow(this.id, url, row));
  }

  replaceRow(url: number, row: ObservationRow): void {
    this.write(({ observations }) => observations.replaceRow(this.id, url, row));
  }

  storedRow(url: number): ObservationRow | undefined {
    return this.stores.observations.row(this.id, url);
  }

  recordGuess(guess: Omit<Guess, 'round'>): void {
    this.write(({ db }) => addGuess(db, { ...guess, round: this.id }));
  }

  /** Whether any URL that matched in another round is inaccessible in this one, or does not match. */
  hasLapses(): boolean {
    return this.stores.observations.hasLapses(this.id);
  }

  /** How many URLs have each outcome. */
  outcomeOf(url: number): Outcome | undefined {
    return this.stores.observations.outcome(this.id, url);
  }

  countOutcomes(): Record<Outcome, number> {
    return this.stores.observations.countOutcomes(this.id);
  }

  /** How many URLs are `unknown` for each reason, the commonest first. */
  countUnknownReasons(): Record<string, number> {
    return this.stores.observations.countUnknownReasons(this.id);
  }

  /** For a round whose date or label is settled only at its end. */
  redate(date: number, label: string): void {
    this.write(({ rounds }) => rounds.redate(this.id, date, label));
  }

  describePast(past: PastPeriod): void {
    this.write(({ rounds }) => rounds.describePast(this.id, past));
  }

  markRetried(): void {
    this.write(({ rounds }) => rounds.markRetried(this.id, this.clock.now()));
  }

  /** From now on the round counts in tables. */
  close(at = this.clock.now()): void {
    this.write(({ rounds }) => rounds.close(this.id, at));
    this.closedAt = at;
  }

  private write<T>(change: (stores: RoundStores) => T): T {
    return this.transaction.write(() => change(this.stores));
  }
}
