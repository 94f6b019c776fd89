import type { Attempt, DocumentFact, Facts, History, Rejudging, Revision, Round, UrlHistory } from '../model/facts.js';
import type { Outcome } from '../model/outcome.js';
import type { ChunkFact, RetrievalFact } from '../model/search.js';
import { FROM_CUT_BODY } from './attempts.js';
import { emptyDatabase, hasDatabase, openDatabase, withoutNulls, type Database } from './database.js';
import { Documents } from './documents.js';
import { digestOfFacts } from './facts-digest.js';
import { PACKED_HISTORY, historyUnpacker } from './histories.js';
import { Observations } from './observations.js';
import { Rejudgings, undoFrom } from './rejudgings.js';
import { Replay } from './replay.js';
import { Rounds } from './rounds.js';
import { Urls } from './urls.js';

type AttemptRow = Omit<Attempt, 'decisive' | 'void' | 'hops' | 'record'> & {
  decisive: number;
  void: number;
  hops?: string;
  record?: string;
};

const ATTEMPTS = `
  SELECT a.round, a.at, a.outcome, a.reason, a.detail, o.attempt IS a.id AS decisive, a.void, u.url AS finalUrl, a.hops,
    r.status, a.declared_type AS declaredType, a.last_modified AS lastModified, r.digest AS payloadDigest, r.size,
    a.document, iif(r.id, json_object('id', r.id, 'file', f.name, 'offset', r.offset), NULL) AS record
  FROM attempts a JOIN urls u ON u.id = coalesce(a.final, a.url)
    LEFT JOIN observations o ON o.url = a.url AND o.round = a.round
    LEFT JOIN records r ON r.id = a.record LEFT JOIN warc_files f ON f.id = r.file
  WHERE a.url = ? ORDER BY a.id`;

/** An archive as it stood when it was opened, for reading. It needs no lock, so it works during a round. */
export class ArchiveReader implements Facts {
  readonly db: Database;
  readonly rounds: readonly Round[];
  /** The round that is being collected, or was interrupted. It counts in no table. */
  readonly openRound: Round | undefined;
  readonly rejudgings: readonly Rejudging[];
  readonly replay: Replay;
  private readonly urls: Urls;
  private readonly documents: Documents;
  private readonly unpack: (packed: string) => History;
  private readonly selectHistory;
  private readonly selectAttempts;

  /** With `beforeRejudging`, it shows the verdicts as they were until the rejudging of that number. */
  constructor(
    readonly dir: string,
    beforeRejudging = Infinity,
  ) {
    const db = (this.db = hasDatabase(dir) ? openDatabase(dir) : emptyDatabase());
    if (beforeRejudging < Infinity) undoFrom(db, beforeRejudging);
    db.pragma('query_only = ON');
    db.exec('BEGIN');
    const rounds = new Rounds(db);
    const all = rounds.all();
    this.rounds = all.filter(({ closedAt }) => closedAt !== undefined);
    this.openRound = all.find(({ closedAt }) => closedAt === undefined);
    this.rejudgings = new Rejudgings(db).all().filter(({ number }) => number < beforeRejudging);
    this.replay = new Replay(db, dir);
    this.urls = new Urls(db);
    this.documents = new Documents(db);
    this.unpack = historyUnpacker(this.rounds, rounds.sourceNames());
    this.selectHistory = db
      .prepare<[number], string>(`SELECT ${PACKED_HISTORY} FROM observations WHERE url = ?`)
      .pluck();
    this.selectAttempts = db.prepare(ATTEMPTS);
  }

  *histories(): Iterable<UrlHistory> {
    const select = `SELECT o.url, (SELECT url FROM urls WHERE id = o.url), ${PACKED_HISTORY}
                    FROM observations o GROUP BY o.url ORDER BY o.url`;
    for (const [id, url, packed] of this.db.prepare<[], [number, string, string]>(select).raw().iterate()) {
      yield { id, url, history: this.unpack(packed) };
    }
  }

  history(id: number): UrlHistory {
    return { id, url: this.url(id), history: this.unpack(this.selectHistory.get(id) as string) };
  }

  idOf(url: string): number | undefined {
    return this.urls.idOf(url);
  }

  url(id: number): string {
    return this.urls.url(id);
  }

  aliased(): Iterable<number> {
    const select = 'SELECT DISTINCT url FROM observations WHERE final IS NOT NULL OR canonical IS NOT NULL';
    return this.db.prepare<[], number>(select).pluck().iterate();
  }

  parameterised(): Iterable<{ id: number; url: string }> {
    return this.db.prepare<[], { id: number; url: string }>(`SELECT id, url FROM urls WHERE instr(url, '=')`).iterate();
  }

  revisions(): Iterable<Revision> {
    return new Rejudgings(this.db).revisions();
  }

  digest(roundCount: number): string {
    return digestOfFacts(this.db, this.rounds.slice(0, roundCount), this.unpack);
  }

  *chunks(round: number): Iterable<ChunkFact> {
    const select = `
      SELECT c.id, s.name AS source, purpose, query, at, claimed_total AS claimedTotal, finished, requests, note,
        (SELECT count(*) FROM retrievals WHERE chunk = c.id) AS results
      FROM chunks c JOIN sources s ON s.id = c.source WHERE round = ? ORDER BY c.source, c.id`;
    for (const row of this.db.prepare(select).iterate(round)) {
      const chunk = withoutNulls<ChunkFact>(row);
      yield { ...chunk, finished: Boolean(chunk.finished) };
    }
  }

  retrievals(round: number, chunk?: number): Iterable<RetrievalFact> {
    const select = `
      SELECT s.name AS source, r.chunk, r.rank, u.url
      FROM chunks c JOIN sources s ON s.id = c.source JOIN retrievals r ON r.chunk = c.id JOIN urls u ON u.id = r.url
      WHERE c.round = @round AND c.id = coalesce(@chunk, c.id) ORDER BY c.source, c.id, r.rank`;
    return this.db.prepare<[object], RetrievalFact>(select).iterate({ round, chunk: chunk ?? null });
  }

  attempts(id: number): Attempt[] {
    return this.selectAttempts
      .all(id)
      .map(withoutNulls<AttemptRow>)
      .map((row) => ({
        ...row,
        decisive: row.decisive === 1,
        void: row.void === 1,
        hops: JSON.parse(row.hops ?? '[]') as Attempt['hops'],
        record: row.record === undefined ? undefined : (JSON.parse(row.record) as Attempt['record']),
      }));
  }

  document(id: number): DocumentFact {
    return this.documents.document(id);
  }

  fragments(): Iterable<number> {
    const select = `
      SELECT d.id FROM attempts a CROSS JOIN documents d ON d.id = a.document WHERE ${FROM_CUT_BODY}
      UNION SELECT id FROM documents WHERE shortfall IN ('damaged', 'reader-limit')`;
    return this.db.prepare<[], number>(select).pluck().iterate();
  }

  textBytes(): number {
    return this.db.prepare('SELECT total(octet_length(text)) FROM texts').pluck().get() as number;
  }

  text(id: number): string {
    return this.documents.text(id);
  }

  links(document: number, finalUrl: string): string[] {
    return this.documents.links(document, finalUrl);
  }

  /**
   * Answers "has the archive changed?". It differs whenever a round opens or closes, and whenever anything changes
   * in a closed round. It stays the same while an open round is being collected, since that counts in no table.
   */
  revision(): string {
    const select = 'SELECT (SELECT max(id) FROM attempts), (SELECT count(*) + total(requests) FROM chunks)';
    return JSON.stringify([this.rounds, this.openRound?.label, this.rejudgings, this.db.prepare(select).raw().get()]);
  }

  /** How many URLs have each outcome in a round. */
  countOutcomes(round: number): Record<Outcome, number> {
    return new Observations(this.db).count(round);
  }

  /** The id and digest of every text. */
  textDigests(): Map<number, string> {
    return new Map(this.db.prepare<[], [number, string]>('SELECT id, digest FROM texts').raw().all());
  }

  /** Lets go of the moment at which it was opened. A reader that held on for long would make a round's log grow. */
  release(): void {
    this.db.exec('COMMIT');
  }

  close(): void {
    this.db.close();
  }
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
