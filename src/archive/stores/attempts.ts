import { wasRendered } from '../../model/document.js';
import type { Attempt } from '../../model/facts.js';
import type { Verdict } from '../../model/outcome.js';
import type { Visit, VisitRequest } from '../../model/visit.js';
import { parseStored, withoutNulls, type Connection } from '../connection.js';
import { canonicalOf, type DocumentStore } from './documents.js';
import type { UrlStore } from './urls.js';

/** The attempt that last read a URL far enough to settle the query. */
export interface LastRead {
  readonly round: number;
  readonly outcome: 'match' | 'no-match';
  readonly finalUrl: string;
  readonly canonical: number | null;
  readonly document: number;
  /** Absent unless the body was whole, and came from the site itself: a 304 must not vouch for a web archive's copy. */
  readonly payloadDigest: string | null;
  readonly etag: string | null;
  readonly lastModified: string | null;
}

/** How far an attempt got. It has a `failure` unless a document came whole and can be seen without scripts. */
export interface FurthestAttempt {
  readonly finalUrl: string;
  readonly document: number | undefined;
  readonly failure: string | undefined;
}

/** The columns that show whether an attempt read its document from a body that was cut. */
export interface BodyColumns {
  readonly whole: number;
  readonly record?: number | null;
  readonly reader?: string | null;
}

/** `whole` is also unset for a rendered page, whose text depends on more than the one body. */
export const isFromCutBody = ({ whole, record, reader }: BodyColumns): boolean =>
  !whole && typeof record === 'number' && typeof reader === 'string' && !wasRendered(reader);

type FurthestRow = BodyColumns & { finalUrl: string; document?: number; reason?: string; shortfall?: string };
type AttemptRow = Omit<Attempt, 'decisive' | 'void' | 'hops' | 'record'> & {
  decisive: number;
  void: number;
  hops?: string;
  record?: string;
};

const INSERT = `
  INSERT INTO attempts (round, url, at, outcome, reason, detail, final, canonical, hops, record, declared_type, whole,
    etag, last_modified, document)
  VALUES (:round, :url, :at, :outcome, :reason, :detail, :final, :canonical, :hops, :record, :declaredType, :whole,
    :etag, :lastModified, :document)`;

const ALL_BUT_VERDICT = `
  round, url, at, final, canonical, hops, record, declared_type, whole, etag, last_modified, document`;
const INSERT_WITH_VERDICT = `
  INSERT INTO attempts (outcome, reason, detail, ${ALL_BUT_VERDICT})
  SELECT ?, ?, ?, ${ALL_BUT_VERDICT} FROM attempts WHERE id = ?`;

const ALL = `
  SELECT a.round, a.at, a.outcome, a.reason, a.detail, o.attempt IS a.id AS decisive, a.void, u.url AS finalUrl, a.hops,
    r.status, a.declared_type AS declaredType, a.last_modified AS lastModified, r.digest AS payloadDigest, r.size,
    a.document, iif(r.id, json_object('id', r.id, 'file', f.name, 'offset', r.offset), NULL) AS record,
    (SELECT address FROM captures WHERE record = a.record) AS capture
  FROM attempts a JOIN urls u ON u.id = coalesce(a.final, a.url)
    LEFT JOIN observations o ON o.url = a.url AND o.round = a.round
    LEFT JOIN records r ON r.id = a.record LEFT JOIN warc_files f ON f.id = r.file
  WHERE a.url = ? ORDER BY a.id`;

const LAST_READ = `
  SELECT a.round, a.outcome, u.url AS finalUrl, a.canonical, a.document, a.etag, a.last_modified AS lastModified,
    iif(a.whole AND rounds.past IS NULL, r.digest, NULL) AS payloadDigest
  FROM observations o JOIN rounds ON rounds.id = o.round JOIN attempts a ON a.id = o.attempt
    JOIN urls u ON u.id = coalesce(a.final, a.url) LEFT JOIN records r ON r.id = a.record
  WHERE o.url = ? AND o.outcome IN ('match', 'no-match') ORDER BY rounds.date DESC, rounds.id DESC LIMIT 1`;

const FURTHEST = `
  SELECT u.url AS finalUrl, a.document, a.reason, a.whole, a.record, d.reader, d.shortfall
  FROM attempts a JOIN urls u ON u.id = coalesce(a.final, a.url) LEFT JOIN documents d ON d.id = a.document
  WHERE a.url = ? AND a.round = ? AND NOT a.void ORDER BY d.id IS NULL, a.id DESC LIMIT 1`;

const ROBOTS_FAILURES = `
  SELECT u.url, f.url, max(a.at)
  FROM attempts a JOIN urls u ON u.id = a.url JOIN urls f ON f.id = coalesce(a.final, a.url)
  WHERE a.reason = 'robots-unavailable' AND a.at <= ? GROUP BY a.url, a.final`;

// A redirect is kept just before the reply that it led to, and that reply is the answer.
const LAST_USABLE_ANSWER = `
  SELECT max(r.at) FROM records r JOIN urls u ON u.id = r.url
  WHERE u.url = ? AND (
    SELECT status < 500 AND status != 429 FROM records WHERE id >= r.id AND status NOT BETWEEN 300 AND 399
    ORDER BY id LIMIT 1)`;

function failureOf(row: FurthestRow): string | undefined {
  if (row.document === undefined) return row.reason;
  if (isFromCutBody(row)) return row.reason ?? 'cut-off';
  return row.shortfall === 'script-only' ? row.shortfall : undefined;
}

export type AttemptQueries = Omit<AttemptStore, 'add' | 'addWithVerdict'>;

/** Every attempt at every URL. Attempts are appended and never overwritten. */
export class AttemptStore {
  constructor(
    private readonly db: Connection,
    private readonly urls: UrlStore,
    private readonly documents: DocumentStore,
  ) {}

  /** Stores a visit whose reply, if it had one, is kept as `record`. Returns the attempt's id. */
  add(round: number, url: number, visit: Visit, record: number | undefined): number {
    const { verdict, finalUrl, hops, validators } = visit;
    const { document, canonical } = this.addDocument(url, visit);
    return this.db.insert(INSERT, {
      round,
      url,
      at: visit.at,
      outcome: verdict.outcome,
      reason: verdict.reason,
      detail: verdict.detail,
      final: finalUrl === visit.url ? null : this.urls.add(finalUrl),
      canonical,
      hops: hops.length > 0 ? JSON.stringify(hops) : null,
      record,
      declaredType: visit.declaredType,
      whole: Number(validators !== undefined),
      etag: validators?.etag,
      lastModified: validators?.lastModified,
      document,
    });
  }

  /** Appends an attempt that differs from another only in its verdict, and returns its id. */
  addWithVerdict(attempt: number, { outcome, reason, detail }: Verdict): number {
    return this.db.insert(INSERT_WITH_VERDICT, outcome, reason, detail, attempt);
  }

  /** A URL's attempts, oldest first. */
  all(url: number): Attempt[] {
    return this.db
      .rows(ALL, url)
      .map(withoutNulls<AttemptRow>)
      .map((row) => ({
        ...row,
        decisive: row.decisive === 1,
        void: row.void === 1,
        hops: parseStored(row.hops ?? '[]') as Attempt['hops'],
        record: row.record === undefined ? undefined : (parseStored(row.record) as Attempt['record']),
      }));
  }

  lastRead(url: number): LastRead | undefined {
    return this.db.row(LAST_READ, url);
  }

  /** What a visit needs in order to tell that a URL has not changed. */
  previous(url: number): VisitRequest['previous'] {
    const last = this.lastRead(url);
    if (!last?.payloadDigest) return undefined;
    const { outcome, finalUrl, payloadDigest, etag, lastModified } = last;
    return { outcome, finalUrl, payloadDigest, etag: etag ?? undefined, lastModified: lastModified ?? undefined };
  }

  /** A URL's last attempt in a round that gave a document, or else its last. */
  furthest(url: number, round: number): FurthestAttempt | undefined {
    const found = this.db.row(FURTHEST, url, round);
    if (!found) return undefined;
    const row = withoutNulls<FurthestRow>(found);
    return { finalUrl: row.finalUrl, document: row.document, failure: failureOf(row) };
  }

  /** The origins of the URLs that a failing robots.txt kept us from by this time, if it gave no usable answer since. */
  originsWithoutRobotsSince(time: number): Set<string> {
    const origins = new Set<string>();
    for (const [url, finalUrl, failedAt] of this.db.eachTuple<[string, string, number]>(ROBOTS_FAILURES, time)) {
      const { origin } = new URL(url);
      if (origins.has(origin)) continue;
      const answeredAt = this.db.value<number>(LAST_USABLE_ANSWER, new URL('/robots.txt', finalUrl).href);
      if (answeredAt === undefined || answeredAt < failedAt) origins.add(origin);
    }
    return origins;
  }

  /** Some of the URLs that were downloaded in a round, and match. */
  someMatches(round: number, most: number): string[] {
    const sql = `SELECT u.url FROM observations o JOIN urls u ON u.id = o.url JOIN attempts a ON a.id = o.attempt
                 WHERE o.round = ? AND o.outcome = 'match' AND a.record IS NOT NULL LIMIT ?`;
    return [...this.db.eachValue<string>(sql, round, most)];
  }

  /** Whether a URL matches in any round, imported ones included. */
  hasMatched(url: number): boolean {
    return this.db.value("SELECT 1 FROM observations WHERE url = ? AND outcome = 'match' LIMIT 1", url) !== undefined;
  }

  /** The URLs that gave any reply in a round. */
  answered(round: number): Iterable<string> {
    const sql = 'SELECT u.url FROM attempts a JOIN urls u ON u.id = a.url WHERE a.round = ? AND a.record IS NOT NULL';
    return this.db.eachValue(sql, round);
  }

  *documentsFromCutBodies(): Iterable<number> {
    const sql = `SELECT d.id, a.whole, a.record, d.reader
                 FROM attempts a CROSS JOIN documents d ON d.id = a.document WHERE NOT a.whole`;
    for (const row of this.db.eachRow<BodyColumns & { id: number }>(sql)) if (isFromCutBody(row)) yield row.id;
  }

  private addDocument(url: number, { document, finalUrl }: Visit): { document?: number; canonical?: number | null } {
    if (document === undefined) return {};
    if (document === 'unchanged') return this.lastRead(url) ?? {};
    const canonical = canonicalOf(document, finalUrl);
    return { document: this.documents.add(document), canonical: canonical ? this.urls.add(canonical) : null };
  }
}
