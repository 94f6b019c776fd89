import type { Visit, VisitRequest } from '../model/visit.js';
import type { Database } from './database.js';
import { canonicalOf, type Documents } from './documents.js';
import type { Evidence } from './evidence.js';
import type { Urls } from './urls.js';

/** The attempt that last read a URL. */
export interface Reading {
  readonly round: number;
  readonly outcome: 'match' | 'no-match';
  readonly finalUrl: string;
  readonly canonical: number | null;
  readonly document: number;
  /** Absent unless the body was whole. */
  readonly payloadDigest: string | null;
  readonly etag: string | null;
  readonly lastModified: string | null;
}

/** How far an attempt got. It has a `failure` unless a document came whole and can be seen without scripts. */
export interface Reach {
  readonly finalUrl: string;
  readonly document: number | null;
  readonly failure: string | null;
}

/** SQL for whether the attempt `a` read the document `d` from a body that was cut. A rendered page has no body to confirm. */
export const FROM_CUT_BODY = `NOT a.whole AND a.record IS NOT NULL AND d.reader != 'chromium'`;

/** Every attempt at every URL, with its evidence. Attempts are appended and never overwritten. */
export class Attempts {
  private readonly insert;
  private readonly selectReading;
  private readonly selectFurthest;

  constructor(
    private readonly db: Database,
    private readonly urls: Urls,
    private readonly documents: Documents,
    private readonly evidence: Evidence,
  ) {
    this.insert = db.prepare(
      `INSERT INTO attempts (round, url, at, outcome, reason, detail, final, canonical, hops, record, declared_type,
         whole, etag, last_modified, document) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    );
    this.selectFurthest = db.prepare<[number, number], Reach>(
      `SELECT u.url AS finalUrl, a.document,
         CASE WHEN d.id IS NULL THEN a.reason WHEN ${FROM_CUT_BODY} THEN coalesce(a.reason, 'cut-off')
           WHEN d.shortfall = 'script-only' THEN d.shortfall END AS failure
       FROM attempts a JOIN urls u ON u.id = coalesce(a.final, a.url) LEFT JOIN documents d ON d.id = a.document
       WHERE a.url = ? AND a.round = ? ORDER BY d.id IS NULL, a.id DESC LIMIT 1`,
    );
    this.selectReading = db.prepare<[number], Reading>(
      `SELECT a.round, a.outcome, u.url AS finalUrl, a.canonical, a.document, a.etag, a.last_modified AS lastModified,
         iif(a.whole, r.digest, NULL) AS payloadDigest
       FROM observations o JOIN rounds ON rounds.id = o.round JOIN attempts a ON a.id = o.attempt
         JOIN urls u ON u.id = coalesce(a.final, a.url) LEFT JOIN records r ON r.id = a.record
       WHERE o.url = ? AND o.outcome IN ('match', 'no-match') ORDER BY rounds.date DESC, rounds.id DESC LIMIT 1`,
    );
  }

  /** Stores a visit and returns the attempt's id. Pass `record` where its exchanges are already kept. */
  add(round: number, url: number, visit: Visit, record = this.keep(round, visit)): number {
    const { at, verdict, finalUrl, hops, declaredType, validators } = visit;
    const { document, canonical } = this.read(url, visit);
    const { lastInsertRowid } = this.insert.run(
      [round, url, at, verdict.outcome, verdict.reason, verdict.detail],
      [finalUrl === visit.url ? null : this.urls.add(finalUrl), canonical],
      [hops.length > 0 ? JSON.stringify(hops) : null, record, declaredType],
      [Number(validators !== undefined), validators?.etag, validators?.lastModified, document],
    );
    return Number(lastInsertRowid);
  }

  lastReading(url: number): Reading | undefined {
    return this.selectReading.get(url);
  }

  /** A URL's last attempt in a round that gave a document, or else its last. */
  furthest(url: number, round: number): Reach | undefined {
    return this.selectFurthest.get(url, round);
  }

  /** What a visit needs in order to tell that a URL has not changed. */
  previous(url: number): VisitRequest['previous'] {
    const last = this.lastReading(url);
    if (!last?.payloadDigest) return undefined;
    const { outcome, finalUrl, payloadDigest, etag, lastModified } = last;
    return { outcome, finalUrl, payloadDigest, etag: etag ?? undefined, lastModified: lastModified ?? undefined };
  }

  /** The URLs that robots.txt's server errors kept us from, at or before a time. */
  withoutRobots(until: number): Iterable<string> {
    const select = `SELECT DISTINCT u.url FROM attempts a JOIN urls u ON u.id = a.url
                    WHERE a.reason = 'robots-unavailable' AND a.at <= ?`;
    return this.db.prepare<[number], string>(select).pluck().iterate(until);
  }

  /** The URLs that gave any reply in a round. */
  answered(round: number): Iterable<string> {
    const select = `SELECT u.url FROM attempts a JOIN urls u ON u.id = a.url WHERE a.round = ? AND a.record IS NOT NULL`;
    return this.db.prepare<[number], string>(select).pluck().iterate(round);
  }

  private keep(round: number, { others, reply, validators }: Visit): number | undefined {
    for (const exchange of others) this.evidence.keep(round, exchange);
    return reply && this.evidence.keep(round, reply, { digest: validators?.payloadDigest });
  }

  private read(url: number, { document, finalUrl }: Visit): { document?: number; canonical?: number | null } {
    if (document === undefined) return {};
    if (document === 'unchanged') return this.lastReading(url) ?? {};
    const canonical = canonicalOf(document, finalUrl);
    return { document: this.documents.add(document), canonical: canonical ? this.urls.add(canonical) : null };
  }
}
