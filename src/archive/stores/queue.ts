import { deservesSecondAttempt, type Outcome } from '../../model/outcome.js';
import { hostOf } from '../../model/url.js';
import type { Connection } from '../connection.js';
import type { StoredUrl } from './urls.js';

/** The first attempt, or the second and deciding one. */
export type Pass = 1 | 2;

/** An attempt at a URL that is still in the queue. */
export interface QueuedAttempt {
  /** The URL's id. */
  readonly id: number;
  readonly pass: Pass;
  readonly attempt: number;
  readonly at: number;
  readonly outcome: Outcome;
  readonly reason?: string;
}

// First attempts are due at once: their `due` only orders them.
const URGENT = 0;
const ORDINARY = 1;

const IS_WAITING = 'pass = ? AND host = ? AND doubted IS NULL';
const NEXT_DUE = `SELECT min(due) FROM queue WHERE ${IS_WAITING}`;
const DUE = `
  SELECT u.id, u.url FROM queue q JOIN urls u ON u.id = q.url WHERE ${IS_WAITING} AND due <= ? ORDER BY due LIMIT ?`;

const DOUBT = `
  INSERT INTO queue (url, host, pass, due, doubted) SELECT id, host_of(url), :pass, ${ORDINARY}, :attempt FROM urls
  WHERE id = :id ON CONFLICT DO UPDATE SET doubted = :attempt`;

/** An attempt can be doubted after it has given an outcome. This takes that outcome back. */
const UNDECIDE = `
  UPDATE observations SET outcome = 'unknown', reason = 'not-checked', type = NULL, final = NULL, canonical = NULL,
    document = NULL, text = NULL, attempt = NULL
  WHERE (url, attempt) IN (SELECT url, doubted FROM queue WHERE doubted IS NOT NULL AND url BETWEEN ? AND ?)`;

const IS_AFRESH = 'reason IN (SELECT value FROM json_each(:afresh))';
const FILL = `
  INSERT OR IGNORE INTO queue (url, host, pass, due)
  SELECT u.id, host_of(u.url), iif(${IS_AFRESH}, 1, 2), ${ORDINARY} FROM observations o JOIN urls u ON u.id = o.url
  WHERE round = :round AND (${IS_AFRESH} OR deserves_second_attempt(reason)) AND NOT is_stopped(u.url)`;

/**
 * The URLs still to be visited in the round that is being collected or retried. An entry is `doubted` while our own
 * network could explain what its attempt met, and has yet to be shown working.
 */
export class Queue {
  /** No URL that `isStopped` is ever queued. */
  constructor(
    private readonly db: Connection,
    private readonly isStopped: (url: string) => boolean,
  ) {
    db.define('is_stopped', (url: string) => Number(isStopped(url)));
    db.define('host_of', hostOf);
    db.define('deserves_second_attempt', (reason: string | null) => Number(deservesSecondAttempt(reason ?? undefined)));
  }

  /** Queues URLs for their first attempt, and returns those that were not stopped. */
  add(urls: readonly StoredUrl[]): StoredUrl[] {
    const allowed = urls.filter(({ url }) => !this.isStopped(url));
    for (const { id, url } of allowed) {
      this.db.run('INSERT OR IGNORE INTO queue (url, host, pass, due) VALUES (?, ?, 1, ?)', id, hostOf(url), ORDINARY);
    }
    return allowed;
  }

  /** Takes out the URLs that were stopped after they were queued. */
  dropStopped(): void {
    this.db.exec('DELETE FROM queue WHERE is_stopped((SELECT url FROM urls WHERE id = queue.url))');
  }

  /**
   * Queues a round's failures for one more attempt. URLs that were not checked, or whose reason has been fixed in the
   * topic since, start afresh and so get both attempts.
   */
  fill(round: number, fixedReasons: readonly string[] = []): void {
    this.db.run(FILL, { round, afresh: JSON.stringify(['not-checked', ...fixedReasons]) });
  }

  clear(): void {
    this.voidDoubted();
    this.db.exec('DELETE FROM queue');
  }

  /** The hosts with URLs waiting and how many, the longest queue first, since it decides when the pass ends. */
  hosts(pass: Pass): [host: string, count: number][] {
    const sql = 'SELECT host, count(*) FROM queue WHERE pass = ? AND doubted IS NULL GROUP BY host ORDER BY 2 DESC';
    return [...this.db.eachTuple<[string, number]>(sql, pass)];
  }

  /** When a host's next URL is due, if it has one. */
  next(pass: Pass, host: string): number | undefined {
    return this.db.value(NEXT_DUE, pass, host);
  }

  lastDue(): number {
    return this.db.value('SELECT max(due) FROM queue') as number;
  }

  due(pass: Pass, host: string, by: number, limit: number): StoredUrl[] {
    return this.db.rows(DUE, pass, host, by, limit);
  }

  /** Moves a URL to the front of its host's queue. Returns whether it still awaits its first attempt. */
  hurry(id: number): boolean {
    return this.db.run('UPDATE queue SET due = ? WHERE url = ? AND pass = 1 AND doubted IS NULL', URGENT, id) > 0;
  }

  remove(id: number): void {
    this.db.run('DELETE FROM queue WHERE url = ?', id);
  }

  postpone(id: number, until: number): void {
    this.db.run(UNDECIDE, id, id);
    this.db.run('UPDATE queue SET pass = 2, due = ?, doubted = NULL WHERE url = ?', Math.ceil(until), id);
  }

  /** A URL that has already left the queue comes back into it. */
  doubt({ id, pass, attempt }: QueuedAttempt): void {
    this.db.run(DOUBT, { id, pass, attempt });
  }

  doubted(): QueuedAttempt[] {
    return this.db.rows(`SELECT q.url AS id, pass, a.id AS attempt, at, outcome, reason
                         FROM queue q JOIN attempts a ON a.id = doubted WHERE doubted IS NOT NULL`);
  }

  /** Marks the doubted attempts as void, so that they are made again. */
  voidDoubted(): void {
    this.db.run(UNDECIDE, 0, Number.MAX_SAFE_INTEGER);
    this.db.exec(`UPDATE attempts SET void = 1 WHERE id IN (SELECT doubted FROM queue WHERE doubted IS NOT NULL);
                  UPDATE queue SET doubted = NULL WHERE doubted IS NOT NULL`);
  }
}
