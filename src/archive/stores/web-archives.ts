import { captureKeyOf, hostKeyOf, type IndexScope, type ListedCapture } from '../../model/capture.js';
import type { Copy, TimeSpan } from '../../model/facts.js';
import { withoutNulls, type Connection } from '../connection.js';

/** What a web archive's index was asked, and how far its answer has been read. */
export interface StoredQuery extends TimeSpan {
  readonly id: number;
  /** Where to go on. It is empty at the start, and absent at the end. */
  readonly cursor?: string;
  /** Why the archive withholds the answer. */
  readonly refusal?: string;
}

export interface QueryTarget extends TimeSpan {
  readonly webArchive: string;
  readonly url: string;
  readonly scope: IndexScope;
}

/** A capture whose reply we hold. */
export interface KeptCapture {
  readonly record: number;
  readonly url: string;
  readonly status: number;
}

const COVERING_QUERY = `
  SELECT id, starts AS "from", ends AS "to", cursor, refusal FROM index_queries
  WHERE key = ? AND web_archive = ? AND scope = ? AND starts <= ? AND ends >= ? AND at >= ?
  ORDER BY cursor IS NOT NULL, id DESC LIMIT 1`;

const START_QUERY = `
  INSERT INTO index_queries (web_archive, key, scope, starts, ends, at, cursor) VALUES (?, ?, ?, ?, ?, ?, '')`;

const ADD_ROW = `
  INSERT OR IGNORE INTO index_rows (web_archive, key, timestamp, url, at, status, digest, length)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?)`;

const CAPTURES = `
  SELECT url, timestamp, at, status, digest, length FROM index_rows WHERE web_archive = ? AND key = ? ORDER BY at`;

// SQLite takes `url` from the row that has the maximum. No key holds the character U+007F.
const URLS_ON_HOST = `
  SELECT url, max(at + iif(status < 300, 1e13, 0)) FROM index_rows
  WHERE web_archive = :webArchive AND key >= :host AND key < :host || char(127) AND at BETWEEN :from AND :to
    AND coalesce(status, 200) < 400
  GROUP BY key`;

const KEPT = `
  SELECT c.record, u.url, r.status FROM captures c JOIN records r ON r.id = c.record JOIN urls u ON u.id = r.url`;

const keyOf = ({ url, scope }: QueryTarget): string => (scope === 'host' ? hostKeyOf(url) : captureKeyOf(url));

/** What web archives have told us, kept so that none is asked twice. A web archive is named by its address. */
export class WebArchiveStore {
  constructor(private readonly db: Connection) {}

  /** A query that was begun at or after `since`, and that covers at least the target's time. */
  coveringQuery(target: QueryTarget, since: number): StoredQuery | undefined {
    const { webArchive, scope, from, to } = target;
    const row = this.db.row(COVERING_QUERY, keyOf(target), webArchive, scope, from, to, since);
    return row ? withoutNulls(row) : undefined;
  }

  startQuery(target: QueryTarget, at: number): StoredQuery {
    const { webArchive, scope, from, to } = target;
    return { id: this.db.insert(START_QUERY, webArchive, keyOf(target), scope, from, to, at), from, to, cursor: '' };
  }

  updateQuery({ id, cursor, refusal }: StoredQuery): void {
    this.db.run('UPDATE index_queries SET cursor = ?, refusal = ? WHERE id = ?', cursor, refusal, id);
  }

  forgetQueries(webArchive: string): void {
    this.db.run('DELETE FROM index_queries WHERE web_archive = ?', webArchive);
  }

  addRows(webArchive: string, captures: readonly ListedCapture[]): void {
    for (const { url, timestamp, at, status, digest, length } of captures) {
      this.db.run(ADD_ROW, webArchive, captureKeyOf(url), timestamp, url, at, status, digest, length);
    }
  }

  hasRows(webArchive: string): boolean {
    return this.db.value('SELECT 1 FROM index_rows WHERE web_archive = ?', webArchive) !== undefined;
  }

  /** The listed captures of a URL in any of its spellings, oldest first. */
  capturesOf(webArchive: string, url: string): ListedCapture[] {
    return this.db.rows(CAPTURES, webArchive, captureKeyOf(url)).map(withoutNulls<ListedCapture>);
  }

  /** The URLs on a host that gave more than errors, each as it was spelt in its last successful capture. */
  urlsOnHost({ webArchive, url, from, to }: Omit<QueryTarget, 'scope'>): string[] {
    return [...this.db.eachValue<string>(URLS_ON_HOST, { webArchive, host: hostKeyOf(url), from, to })];
  }

  keptAt(address: string): KeptCapture | undefined {
    return this.db.row(`${KEPT} WHERE c.address = ? LIMIT 1`, address);
  }

  /** A kept capture with this listed digest. Without a status to go by, it must be of the same URL. */
  keptLike({ url, digest, status }: ListedCapture): KeptCapture | undefined {
    const all = this.db.rows<KeptCapture>(`${KEPT} WHERE c.digest = ?`, digest);
    return all.find((kept) =>
      status === undefined ? captureKeyOf(kept.url) === captureKeyOf(url) : kept.status === status,
    );
  }

  /** Until when a web archive has asked us to stay away. */
  pausedUntil(webArchive: string): number {
    return this.db.value<number>('SELECT ends FROM pauses WHERE web_archive = ?', webArchive) ?? 0;
  }

  pause(webArchive: string, until: number): void {
    this.db.run('REPLACE INTO pauses (web_archive, ends) VALUES (?, ?)', webArchive, Math.ceil(until));
  }

  copy(url: number): Copy | undefined {
    const row = this.db.row(
      'SELECT lost_at AS lostAt, checked_at AS checkedAt, at, address FROM copies WHERE url = ?',
      url,
    );
    return row ? withoutNulls(row) : undefined;
  }

  saveCopy(url: number, { lostAt, checkedAt, at, address }: Copy): void {
    const sql = 'REPLACE INTO copies (url, lost_at, checked_at, at, address) VALUES (?, ?, ?, ?, ?)';
    this.db.run(sql, url, lostAt, checkedAt, at, address);
  }

  /** When Save Page Now last took a URL. */
  sentAt(url: number): number | undefined {
    return this.db.value('SELECT at FROM saves WHERE url = ?', url);
  }

  markSent(url: number, at: number): void {
    this.db.run('REPLACE INTO saves (url, at) VALUES (?, ?)', url, at);
  }
}
