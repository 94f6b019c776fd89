// An archive is one topic's folder: a SQLite database of facts, and WARC files with the replies behind them.
//
// It has two doors, and no SQL passes through either.
//   writer.ts   `ArchiveWriter` holds the lock, migrates, and commits. It hands out a `RoundWriter` (round-writer.ts),
//               through which every round is started, recorded and closed, however it is made.
//   reader.ts   `ArchiveReader` shows the archive as it was at one moment. It takes no lock and changes nothing.
//
// Behind them, stores/ has a class for each group of tables, and evidence/ writes and reads the WARC records.
// schema.ts defines the tables, database.ts opens the file, and connection.ts wraps the driver. A reader's longer
// jobs are in verify.ts, backup.ts and digest.ts.
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Round } from '../model/facts.js';
import type { HttpExchange } from '../model/http.js';
import { removeLeftDrafts } from '../system/atomic-file.js';
import type { Clock } from '../system/clock.js';
import type { Connection } from './connection.js';
import { openForWriting, warcFolder } from './database.js';
import { lostFilesIn, type LostFile } from './evidence/lost-files.js';
import { RecordReader } from './evidence/record-reader.js';
import { RecordWriter } from './evidence/record-writer.js';
import { WarcFiles } from './evidence/warc-files.js';
import { lock } from './lock.js';
import { RoundWriter, type RoundStores } from './round-writer.js';
import { AbstractStore } from './stores/abstracts.js';
import { AttemptStore, type AttemptQueries } from './stores/attempts.js';
import { DiscardStore, type DiscardedRound } from './stores/discards.js';
import { DocumentStore, type DocumentQueries } from './stores/documents.js';
import { ObservationStore } from './stores/observations.js';
import { Queue } from './stores/queue.js';
import { EarlierVersions } from './stores/earlier-versions.js';
import { RejudgingStore, type JudgedReply } from './stores/rejudgings.js';
import { RoundStore, type NewRound } from './stores/rounds.js';
import { UrlStore } from './stores/urls.js';
import { WarcImportStore } from './stores/warc-imports.js';
import { WebArchiveStore } from './stores/web-archives.js';

const NO_ROUND = 0;

/**
 * A topic's archive, open for its one writer. Changes pile up in one transaction until `commit`, so that many visits
 * share one sync. Whatever is not committed, WARC records included, is dropped on `close` or after a crash.
 */
export class ArchiveWriter {
  readonly urls: UrlStore;
  readonly attempts: AttemptQueries;
  readonly documents: DocumentQueries;
  readonly earlierVersions: EarlierVersions;
  /** It also reads the records that are not yet committed. */
  readonly replay: RecordReader;
  /** What web archives have told us. Change it only inside `write` or `commit`. */
  readonly webArchives: WebArchiveStore;
  readonly lostFiles: readonly LostFile[];
  private readonly stores: RoundStores;
  private readonly warcFiles: WarcFiles;
  private readonly roundWriters: RoundWriter[] = [];
  private failure: { readonly error: unknown } | undefined;

  /** Makes the archive if there is none, and migrates an older one. Throws `BusyError` if it has another writer. */
  static open(dir: string, clock: Clock): ArchiveWriter {
    mkdirSync(dir, { recursive: true });
    const unlock = lock(dir);
    // A killed `rejudge --into` leaves a copy of a whole archive beside this one.
    removeLeftDrafts(dirname(dir));
    try {
      return new ArchiveWriter(dir, openForWriting(dir), clock, unlock);
    } catch (error) {
      unlock();
      throw error;
    }
  }

  private constructor(
    readonly dir: string,
    private readonly db: Connection,
    private readonly clock: Clock,
    private readonly unlock: () => void,
  ) {
    this.warcFiles = new WarcFiles(warcFolder(dir), db, clock);
    this.warcFiles.dropUncommitted();
    this.lostFiles = lostFilesIn(warcFolder(dir), db);
    this.urls = new UrlStore(db);
    this.replay = new RecordReader(db, (name) => this.warcFiles.pathOf(name));
    const documents = new DocumentStore(db);
    this.stores = {
      db,
      urls: this.urls,
      rounds: new RoundStore(db),
      observations: new ObservationStore(db),
      attempts: new AttemptStore(db, this.urls, documents),
      records: new RecordWriter(db, this.warcFiles, this.urls, this.lostFiles),
      abstracts: new AbstractStore(db, documents),
      rejudgings: new RejudgingStore(db),
    };
    this.attempts = this.stores.attempts;
    this.documents = documents;
    this.earlierVersions = new EarlierVersions(db);
    this.webArchives = new WebArchiveStore(db);
  }

  /** The closed rounds and any open live one, by date and then by when they were stored. */
  rounds(): Round[] {
    return this.stores.rounds.all();
  }

  discarded(): DiscardedRound[] {
    return new DiscardStore(this.db).all();
  }

  /** Leaves a closed round out of everything, without erasing it. */
  discard(round: Round): void {
    this.write(() => new DiscardStore(this.db).discard(round, this.clock.now()));
  }

  restore(round: DiscardedRound): void {
    this.write(() => new DiscardStore(this.db).restore(round));
  }

  /** The past rounds that a backfill began and has not finished. */
  unfinishedPastRounds(): Round[] {
    return this.stores.rounds.unfinishedPast();
  }

  /** For each URL that has matched other than as a survivor, the date of the first round in which it did. */
  firstMatches(): Map<string, number> {
    return this.stores.observations.firstMatches();
  }

  /** Keeps a reply that belongs to no round, such as the copy of a lost page. */
  keepOutsideRounds(exchange: HttpExchange): void {
    this.write(() => this.stores.records.keep(NO_ROUND, exchange));
  }

  /** Starts a round, which stays open until its writer closes it. */
  startRound(round: NewRound): RoundWriter {
    return this.continueRound({ id: this.write(() => this.stores.rounds.start(round)) });
  }

  /** The writer of a round that is already stored: an open one to finish, or a closed one to add to. */
  continueRound(round: Pick<Round, 'id' | 'closedAt'>): RoundWriter {
    const writer = new RoundWriter(this, this.stores, this.clock, round);
    this.roundWriters.push(writer);
    return writer;
  }

  /** A source's id. One that was recorded under a former name is renamed, and so keeps its history. */
  sourceId(name: string, formerNames: readonly string[] = []): number {
    return this.write(() => this.stores.rounds.sourceId(name, formerNames));
  }

  sourceNames(): Map<number, string> {
    return this.stores.rounds.sourceNames();
  }

  /** The URLs that wait for a visit. No URL that `isStopped` is ever queued. Change it only inside `write`. */
  openQueue(isStopped: (url: string) => boolean): Queue {
    return new Queue(this.db, isStopped);
  }

  /** The bookkeeping for one import of WARC files. Change it only inside `write`. */
  beginWarcImport(): WarcImportStore {
    return new WarcImportStore(this.db);
  }

  judgedReplies(round: number): Iterable<JudgedReply> {
    return this.stores.rejudgings.judgedReplies(round);
  }

  text(id: number): string {
    return this.documents.text(id);
  }

  /** Whether a body that a URL gave can no longer be read from any WARC file. */
  hasLostBody(url: string, digest: string): boolean {
    return this.lostFiles.length > 0 && !this.stores.records.originalOf(this.urls.idOf(url), digest);
  }

  /** Returns the number of a new rejudging. */
  startRejudging(): number {
    return this.write(() => this.stores.rejudgings.start(this.clock.now()));
  }

  /** Turns a copy of an archive into one for another query, by forgetting all that held only for the old one. */
  adoptQuery(rounds: readonly Round[]): void {
    this.write(() => this.stores.rejudgings.adoptQuery(rounds, this.stores.rounds));
  }

  /** Follows `adoptQuery`, once the replies have been judged by the new query. */
  forgetOtherResults(): void {
    this.write(() => this.stores.rejudgings.forgetOtherResults());
  }

  /** Makes a change as part of the next commit. After one fails, all later ones do: half of it may be written. */
  write<T>(change: () => T): T {
    if (this.failure) throw this.failure.error;
    try {
      if (!this.db.inTransaction) this.db.exec('BEGIN IMMEDIATE');
      return change();
    } catch (error) {
      this.failure ??= { error };
      throw error;
    }
  }

  /** Makes a last change, if given, and then makes all changes durable: the evidence first. */
  commit<T = void>(change?: () => T): T {
    return this.write(() => {
      const result = change?.();
      const isOnlyInOpenRounds = this.roundWriters.length > 0 && this.roundWriters.every((round) => round.isOpen);
      if (!isOnlyInOpenRounds) this.stores.rounds.countChange();
      this.warcFiles.sync();
      this.db.exec('COMMIT');
      return result as T;
    });
  }

  close(): void {
    this.failure ??= { error: new Error('The archive is closed.') };
    try {
      if (this.db.inTransaction) this.db.exec('ROLLBACK');
      this.warcFiles.dropUncommitted();
    } finally {
      this.db.close();
      this.unlock();
    }
  }
}

/** Opens an archive for writing for as long as `use` takes. */
export async function withArchiveWriter<T>(
  dir: string,
  clock: Clock,
  use: (archive: ArchiveWriter) => T | Promise<T>,
): Promise<T> {
  const archive = ArchiveWriter.open(dir, clock);
  try {
    return await use(archive);
  } finally {
    archive.close();
  }
}
