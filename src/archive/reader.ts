import { join } from 'node:path';
import { isOpen, isPast } from '../model/facts.js';
import type {
  Alias,
  Attempt,
  Copy,
  DocumentFact,
  Facts,
  Guess,
  HistoryBatch,
  Rejudging,
  Revision,
  Round,
  UrlHistory,
} from '../model/facts.js';
import type { HttpExchange } from '../model/http.js';
import type { Outcome } from '../model/outcome.js';
import type { AnswerFact } from '../model/answer.js';
import type { ChunkFact, RetrievalFact } from '../model/search.js';
import { backUpArchive, copyArchive, type ArchiveBackup } from './backup.js';
import type { Connection } from './connection.js';
import { openForReading, warcFolder, type ReadOnlyDatabase } from './database.js';
import { lostFilesIn, type LostFile } from './evidence/lost-files.js';
import { RecordReader } from './evidence/record-reader.js';
import { historiesIn } from './history-batch.js';
import { AttemptStore } from './stores/attempts.js';
import { answerFacts, chunkFacts, retrievalFacts } from './stores/chunks.js';
import { DiscardStore, type DiscardedRound } from './stores/discards.js';
import { DocumentStore } from './stores/documents.js';
import { allGuesses } from './stores/guesses.js';
import { HistoryStore } from './stores/histories.js';
import { EarlierVersions } from './stores/earlier-versions.js';
import { ObservationStore, type OutcomeChange } from './stores/observations.js';
import { RejudgingStore, type JudgedReply } from './stores/rejudgings.js';
import { RoundStore } from './stores/rounds.js';
import { UrlStore } from './stores/urls.js';
import { WebArchiveStore } from './stores/web-archives.js';
import { scanInThread, scanOf, type ScanPart } from './url-scan.js';
import { verifyArchive, type Verification } from './verify.js';

/** With fewer URLs times rounds than this, starting a thread costs more than it saves. */
const WORTH_A_THREAD = 50_000;

const DECISIVE_RECORD =
  'SELECT record FROM attempts WHERE id = (SELECT attempt FROM observations WHERE url = ? AND round = ?)';
const ALIASES = `SELECT DISTINCT url AS id, final, canonical FROM observations
                 WHERE (final IS NOT NULL OR canonical IS NOT NULL) AND +round IN (SELECT value FROM json_each(?))`;

/** Ways to see an archive as it was before some later work. */
export interface ReaderOptions {
  /** Shows the verdicts as they were until the rejudging of this number. */
  readonly beforeRejudging?: number;
  readonly withoutPastRounds?: boolean;
  /** Shows the open round as if it were closed. Only that round's own collection has a use for this. */
  readonly withOpenRound?: boolean;
}

/** What another thread needs in order to read the same facts. */
export interface ReaderOrder {
  readonly dir: string;
  readonly options: ReaderOptions;
  readonly revision: string;
}

/**
 * An archive as it stood when it was opened. It takes no lock and changes nothing, so it works during a round, on an
 * older format, and in a folder that cannot be written.
 */
export class ArchiveReader implements Facts {
  readonly rounds: readonly Round[];
  /** The round that is being collected, or was interrupted. It counts in no table. */
  readonly openRound: Round | undefined;
  readonly discarded: readonly DiscardedRound[];
  readonly rejudgings: readonly Rejudging[];
  readonly replay: RecordReader;
  readonly earlierVersions: EarlierVersions;
  private readonly database: ReadOnlyDatabase;
  private readonly db: Connection;
  private readonly urls: UrlStore;
  private readonly documents: DocumentStore;
  private readonly attemptStore: AttemptStore;
  private readonly rejudgingStore: RejudgingStore;
  private readonly changeCount: number;
  private readonly historyStore: HistoryStore;

  constructor(
    readonly dir: string,
    private readonly options: ReaderOptions = {},
  ) {
    const { beforeRejudging = Infinity, withoutPastRounds = false, withOpenRound = false } = options;
    this.database = openForReading(dir);
    const db = (this.db = this.database.db);
    this.urls = new UrlStore(db);
    this.documents = new DocumentStore(db);
    this.attemptStore = new AttemptStore(db, this.urls, this.documents);
    this.earlierVersions = new EarlierVersions(db);
    this.rejudgingStore = new RejudgingStore(db);
    this.replay = new RecordReader(db, (name) => join(warcFolder(dir), name));
    if (beforeRejudging < Infinity) this.rejudgingStore.presentAsBefore(beforeRejudging);
    db.exec('PRAGMA query_only = ON');

    const roundStore = new RoundStore(db);
    const rounds = roundStore.all().filter((round) => !(withoutPastRounds && isPast(round)));
    this.rounds = rounds.filter((round) => withOpenRound || !isOpen(round));
    this.openRound = rounds.find(isOpen);
    this.discarded = new DiscardStore(db).all();
    this.rejudgings = this.rejudgingStore.all().filter(({ number }) => number < beforeRejudging);
    this.changeCount = roundStore.changeCount();
    this.historyStore = new HistoryStore(db, this.rounds, roundStore.sourceNames());
  }

  /**
   * Answers "has the archive changed?". It differs whenever a round opens or closes, and whenever anything changes
   * outside an open round. It stays the same while an open round is being collected, since that counts in no table.
   */
  revision(): string {
    return JSON.stringify([this.changeCount, this.rounds, this.openRound?.label, this.rejudgings]);
  }

  order(): ReaderOrder {
    return { dir: this.dir, options: this.options, revision: this.revision() };
  }

  histories(): Iterable<UrlHistory> {
    return this.historyStore.all();
  }

  history(id: number): UrlHistory {
    return this.historyStore.of(id);
  }

  idOf(url: string): number | undefined {
    return this.urls.idOf(url);
  }

  url(id: number): string {
    return this.urls.url(id);
  }

  aliases(roundCount: number): Iterable<Alias> {
    return this.db.eachRow(ALIASES, JSON.stringify(this.rounds.slice(0, roundCount).map(({ id }) => id)));
  }

  parameterised(): Iterable<{ id: number; url: string }> {
    return this.db.eachRow(`SELECT id, url FROM urls WHERE instr(url, '=')`);
  }

  /** The past rounds that a backfill began and did not finish. */
  unfinishedPastRounds(): Round[] {
    return new RoundStore(this.db).unfinishedPast();
  }

  revisions(): Iterable<Revision> {
    return this.rejudgingStore.revisions();
  }

  chunks(round: number): Iterable<ChunkFact> {
    return chunkFacts(this.db, round);
  }

  answers(round: number): AnswerFact[] {
    return answerFacts(this.db, round);
  }

  retrievals(round: number, chunk?: number): Iterable<RetrievalFact> {
    return retrievalFacts(this.db, round, chunk);
  }

  attempts(id: number): Attempt[] {
    return this.attemptStore.all(id);
  }

  /** The reply on which a URL's outcome in a round rests, if it is in the evidence. */
  decisiveReply(url: number, round: number): HttpExchange | undefined {
    const record = this.db.value<number | null>(DECISIVE_RECORD, url, round);
    return record ? this.replay.exchange(record) : undefined;
  }

  hasCopies(): boolean {
    return this.db.value('SELECT 1 FROM copies') !== undefined;
  }

  copy(id: number): Copy | undefined {
    return new WebArchiveStore(this.db).copy(id);
  }

  judgedReplies(round: number): Iterable<JudgedReply> {
    return this.rejudgingStore.judgedReplies(round);
  }

  /** How many URLs have each outcome in a round. */
  countOutcomes(round: number): Record<Outcome, number> {
    return new ObservationStore(this.db).countOutcomes(round);
  }

  countOutcomesByRound(): Map<number, Record<Outcome, number>> {
    return new ObservationStore(this.db).countOutcomesByRound();
  }

  countOutcomeChanges(round: number, earlierRound: number | undefined): OutcomeChange[] {
    return new ObservationStore(this.db).countOutcomeChanges(round, earlierRound);
  }

  /** How many URLs are `unknown` in a round for each reason, the commonest first. */
  countUnknownReasons(round: number): Record<string, number> {
    return new ObservationStore(this.db).countUnknownReasons(round);
  }

  lostFiles(): LostFile[] {
    return lostFilesIn(warcFolder(this.dir), this.db);
  }

  document(id: number): DocumentFact {
    return this.documents.document(id);
  }

  fragments(): Iterable<number> {
    return new Set([
      ...this.attemptStore.documentsFromCutBodies(),
      ...this.documents.partlyRead(),
      ...this.abstracts(),
    ]);
  }

  abstracts(): Iterable<number> {
    return this.documents.abstracts();
  }

  links(document: number, finalUrl: string): string[] {
    return this.documents.links(document, finalUrl);
  }

  text(id: number): string {
    return this.documents.text(id);
  }

  hasTexts(): boolean {
    return this.db.value('SELECT 1 FROM texts LIMIT 1') !== undefined;
  }

  guesses(): Guess[] {
    return allGuesses(this.db);
  }

  textBytes(): number {
    return this.db.value('SELECT total(octet_length(text)) FROM texts') as number;
  }

  textDigests(): Map<number, string> {
    return new Map(this.db.eachTuple<[number, string]>('SELECT id, digest FROM texts'));
  }

  digest(roundCount: number): string {
    let last: ScanPart | undefined;
    for (last of this.scan(roundCount));
    return last as string;
  }

  async *historiesWithDigest(roundCount: number): AsyncIterable<HistoryBatch> {
    const isLarge = (this.db.value<number>('SELECT max(id) FROM urls') ?? 0) * this.rounds.length >= WORTH_A_THREAD;
    const here = this.scan(roundCount);
    for await (const part of isLarge ? scanInThread({ archive: this.order(), roundCount }, here) : here) {
      yield typeof part === 'string' ? { histories: [], digest: part } : { histories: historiesIn(part, this.rounds) };
    }
  }

  scan(roundCount: number): Iterable<ScanPart> {
    return scanOf(this.db, this.rounds, this.historyStore, roundCount);
  }

  /** Checks the database, every text and every WARC record against their digests. */
  verify(): Verification {
    return verifyArchive(this.db, this.dir);
  }

  /** Brings a copy of the archive up to date, and verifies it. Without an archive here, it copies nothing. */
  backUpTo(dir: string, signal?: AbortSignal): Promise<ArchiveBackup | undefined> {
    return backUpArchive({ db: this.db, dir: this.dir }, dir, signal);
  }

  /** Copies the archive to a folder that does not exist yet. */
  copyTo(dir: string, signal?: AbortSignal): Promise<void> {
    return copyArchive({ db: this.db, dir: this.dir }, dir, signal);
  }

  /** Lets go of the moment at which it was opened. A reader that held on for long would make a round's log grow. */
  release(): void {
    this.db.exec('COMMIT');
    this.database.requireUndisturbed();
  }

  close(): void {
    const wasHoldingOn = this.db.inTransaction;
    this.db.close();
    if (wasHoldingOn) this.database.requireUndisturbed();
  }
}

/** It gives nothing if the archive has changed since the order was made. */
export function readerFor({ dir, options, revision }: ReaderOrder): ArchiveReader | undefined {
  const archive = new ArchiveReader(dir, options);
  if (archive.revision() === revision) return archive;
  archive.close();
  return undefined;
}

function reading<T>(dir: string, read: (archive: ArchiveReader) => T): T {
  const archive = new ArchiveReader(dir);
  try {
    return read(archive);
  } finally {
    archive.close();
  }
}

/** An archive's closed rounds by date, and then the open one, if there is one. */
export const listRounds = (dir: string): Round[] =>
  reading(dir, ({ rounds, openRound }) => (openRound ? [...rounds, openRound] : [...rounds]));

/** See `ArchiveReader.revision`. */
export const revisionOf = (dir: string): string => reading(dir, (archive) => archive.revision());
