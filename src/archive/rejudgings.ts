import type { DocumentType, ShortfallReason } from '../model/document.js';
import type { Rejudging, Revision } from '../model/facts.js';
import type { Outcome, Verdict } from '../model/outcome.js';
import { VERSION } from '../system/version.js';
import { FROM_CUT_BODY } from './attempts.js';
import { withoutNulls, type Database } from './database.js';
import { paged } from './paged.js';

/** An observation whose attempt has a reply on record, with what was made of that reply. */
export interface Evidenced {
  /** The URL's id. */
  readonly id: number;
  readonly url: string;
  readonly attempt: number;
  readonly at: number;
  readonly record: number;
  readonly outcome: Outcome;
  readonly reason?: string;
  readonly finalUrl: string;
  readonly canonical?: string;
  /** The rest is absent unless a document was read. */
  readonly type?: DocumentType;
  readonly reader?: string;
  readonly shortfall?: ShortfallReason;
  readonly isCut?: number;
  readonly text?: number;
  readonly textDigest?: string;
}

const EVIDENCED = `
  SELECT o.url AS id, u.url, a.id AS attempt, a.at, a.record, a.outcome, a.reason, f.url AS finalUrl, c.url AS canonical,
    d.type, d.reader, d.shortfall, ${FROM_CUT_BODY} AS isCut, d.text, t.digest AS textDigest
  FROM observations o JOIN attempts a ON a.id = o.attempt JOIN urls u ON u.id = o.url
    JOIN urls f ON f.id = coalesce(a.final, a.url) LEFT JOIN urls c ON c.id = a.canonical
    LEFT JOIN documents d ON d.id = a.document LEFT JOIN texts t ON t.id = d.text
  WHERE o.round = ? AND a.record IS NOT NULL AND o.url > ? ORDER BY o.url`;

const REVISIONS = `
  SELECT rejudging, r.round, u.url, a.outcome AS wasOutcome, a.reason AS wasReason, b.outcome, b.reason,
    d.text IS NOT e.text AS textChanged
  FROM revisions r JOIN urls u ON u.id = r.url JOIN attempts a ON a.id = was JOIN attempts b ON b.id = became
    LEFT JOIN documents d ON d.id = a.document LEFT JOIN documents e ON e.id = b.document
  ORDER BY r.url, r.round, rejudging`;

/**
 * Makes a connection see the observations as they stood before a rejudging. A temporary view takes precedence over the
 * table of the same name, so no query needs to know.
 */
export function undoFrom(db: Database, rejudging: number): void {
  const restored = ['a.outcome', 'a.reason', 'd.type', 'a.final', 'a.canonical', 'a.document', 'd.text']
    .map((column) => `iif(a.id, ${column}, o${column.slice(1)}) AS ${column.slice(2)}`)
    .join(', ');
  db.exec(`CREATE TEMP VIEW observations AS
    SELECT o.url, o.round, o.sources, o.settled, coalesce(a.id, o.attempt) AS attempt, ${restored}
    FROM main.observations o LEFT JOIN attempts a ON a.id = (
        SELECT was FROM revisions r WHERE r.url = o.url AND r.round = o.round AND rejudging >= ${Math.trunc(rejudging)}
        ORDER BY rejudging LIMIT 1)
      LEFT JOIN documents d ON d.id = a.document`);
}

/** The times when the evidence was read again, and each observation that changed. */
export class Rejudgings {
  private readonly selectNearest;
  private readonly insertRevision;
  private readonly copyAttempt;

  constructor(private readonly db: Database) {
    this.selectNearest = db
      .prepare<[string, number, number, number], number>(
        `SELECT r.id FROM records r JOIN urls u ON u.id = r.url WHERE u.url = ? AND r.round = ? AND chunk IS NULL
         ORDER BY r.id > ?, abs(r.id - ?) LIMIT 1`,
      )
      .pluck();
    this.insertRevision = db.prepare('INSERT INTO revisions VALUES (?, ?, ?, ?, ?)');
    const kept = 'round, url, at, final, canonical, hops, record, declared_type, whole, etag, last_modified, document';
    this.copyAttempt = db.prepare(
      `INSERT INTO attempts (outcome, reason, detail, ${kept}) SELECT ?, ?, ?, ${kept} FROM attempts WHERE id = ?`,
    );
  }

  all(): Rejudging[] {
    return this.db.prepare<[], Rejudging>('SELECT id AS number, at, version FROM rejudgings ORDER BY id').all();
  }

  *revisions(): Iterable<Revision> {
    for (const row of this.db.prepare(REVISIONS).iterate()) {
      const revision = withoutNulls<Revision>(row);
      yield { ...revision, textChanged: Boolean(revision.textChanged) };
    }
  }

  *evidenced(round: number): Iterable<Evidenced> {
    for (const row of paged(this.db, EVIDENCED, round)) yield withoutNulls<Evidenced>(row);
  }

  /** The reply that a URL gave on the way to a record. An attempt's redirects and probes are kept just before its reply. */
  nearest(url: string, round: number, record: number): number | undefined {
    return this.selectNearest.get(url, round, record, record);
  }

  /** Returns the number of a new rejudging. */
  start(at: number): number {
    return Number(this.db.prepare('INSERT INTO rejudgings VALUES (NULL, ?, ?)').run(at, VERSION).lastInsertRowid);
  }

  /** Appends an attempt that differs from another only in its verdict, and returns its id. */
  restate(attempt: number, { outcome, reason, detail }: Verdict): number {
    return Number(this.copyAttempt.run(outcome, reason, detail, attempt).lastInsertRowid);
  }

  revise(rejudging: number, round: number, { id, attempt }: Evidenced, became: number): void {
    this.insertRevision.run(id, round, rejudging, attempt, became);
  }
}

/** Turns a copy of an archive into one for another query, by forgetting all that held only for the old one. */
export function adoptQuery(db: Database, query: string | undefined, match: string): void {
  db.prepare(`UPDATE rounds SET topic = json_patch(topic, ?)`).run(JSON.stringify({ query: query ?? null, match }));
  db.exec(`
    DELETE FROM searches; DELETE FROM retrievals; DELETE FROM chunks; DELETE FROM revisions; DELETE FROM rejudgings;
    UPDATE observations SET sources = '[]', settled = NULL;
    UPDATE observations SET outcome = 'unknown', reason = 'not-checked'
      WHERE attempt IS NULL AND outcome IN ('match', 'no-match')`);
}
