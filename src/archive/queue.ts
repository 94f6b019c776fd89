import { deservesSecondAttempt } from '../model/outcome.js';
import { hostOf } from '../model/url.js';
import type { Database } from './database.js';

/** The first attempt, or the second and deciding one. */
export type Pass = 1 | 2;

export interface Queued {
  readonly id: number;
  readonly url: string;
}

/** An attempt at a queued URL. */
export interface Tried {
  readonly id: number;
  readonly pass: Pass;
  readonly attempt: number;
  readonly at: number;
  readonly reason?: string;
}

// First attempts are due at once: their `due` only orders them.
const [URGENT, ORDINARY] = [0, 1];

/**
 * The URLs still to be visited in the round that is being collected or retried. An entry is `doubted` while its attempt
 * went unanswered and our own network has yet to be shown working.
 */
export class Queue {
  private readonly insert;
  private readonly selectDue;
  private readonly selectNext;
  private readonly hasten;
  private readonly delete;
  private readonly update;
  private readonly markDoubted;

  /** No URL that `isStopped` is ever queued. */
  constructor(
    private readonly db: Database,
    private readonly isStopped: (url: string) => boolean,
  ) {
    db.function('is_stopped', (url: string) => Number(isStopped(url)));
    db.function('host_of', { deterministic: true }, hostOf);
    db.function('deserves_second_attempt', (reason: string | null) =>
      Number(deservesSecondAttempt(reason ?? undefined)),
    );
    const waiting = 'pass = ? AND host = ? AND doubted IS NULL';
    this.insert = db.prepare(`INSERT OR IGNORE INTO queue VALUES (?, ?, 1, ${ORDINARY}, NULL)`);
    this.selectDue = db.prepare<[Pass, string, number, number], Queued>(
      `SELECT u.id, u.url FROM queue q JOIN urls u ON u.id = q.url WHERE ${waiting} AND due <= ? ORDER BY due LIMIT ?`,
    );
    this.selectNext = db.prepare<[Pass, string], number | null>(`SELECT min(due) FROM queue WHERE ${waiting}`).pluck();
    this.hasten = db.prepare(`UPDATE queue SET due = ${URGENT} WHERE url = ? AND pass = 1 AND doubted IS NULL`);
    this.delete = db.prepare('DELETE FROM queue WHERE url = ?');
    this.update = db.prepare('UPDATE queue SET pass = 2, due = ?, doubted = NULL WHERE url = ?');
    this.markDoubted = db.prepare('UPDATE queue SET doubted = ? WHERE url = ?');
  }

  /** Returns false if the URL is stopped. */
  add(id: number, url: string, host: string): boolean {
    if (this.isStopped(url)) return false;
    this.insert.run(id, host);
    return true;
  }

  /** Takes out the URLs that were stopped after they were queued. */
  dropStopped(): void {
    this.db.exec('DELETE FROM queue WHERE is_stopped((SELECT url FROM urls WHERE id = queue.url))');
  }

  /** Queues a round's failures for one more attempt, and afresh the URLs that are unchecked or whose reason is `mended`. */
  fill(round: number, mended: readonly string[] = []): void {
    const isAfresh = 'reason IN (SELECT value FROM json_each(:afresh))';
    this.db
      .prepare(
        `INSERT OR IGNORE INTO queue
         SELECT u.id, host_of(u.url), iif(${isAfresh}, 1, 2), ${ORDINARY}, NULL
         FROM observations o JOIN urls u ON u.id = o.url
         WHERE round = :round AND (${isAfresh} OR deserves_second_attempt(reason)) AND NOT is_stopped(u.url)`,
      )
      .run({ round, afresh: JSON.stringify(['not-checked', ...mended]) });
  }

  clear(): void {
    this.voidDoubted();
    this.db.exec('DELETE FROM queue');
  }

  /** The hosts with URLs waiting and how many, the longest queue first, since it decides when the pass ends. */
  hosts(pass: Pass): [host: string, count: number][] {
    const select = 'SELECT host, count(*) FROM queue WHERE pass = ? AND doubted IS NULL GROUP BY host ORDER BY 2 DESC';
    return this.db.prepare<[Pass], [string, number]>(select).raw().all(pass);
  }

  /** When a host's next URL is due, if it has one. */
  next(pass: Pass, host: string): number | undefined {
    return this.selectNext.get(pass, host) ?? undefined;
  }

  lastDue(): number {
    return this.db.prepare('SELECT max(due) FROM queue').pluck().get() as number;
  }

  due(pass: Pass, host: string, by: number, limit: number): Queued[] {
    return this.selectDue.all(pass, host, by, limit);
  }

  /** Moves a URL to the front of its host's queue. Returns whether it still awaits its first attempt. */
  hurry(id: number): boolean {
    return this.hasten.run(id).changes > 0;
  }

  remove(id: number): void {
    this.delete.run(id);
  }

  postpone(id: number, until: number): void {
    this.update.run(Math.ceil(until), id);
  }

  doubt(id: number, attempt: number): void {
    this.markDoubted.run(attempt, id);
  }

  doubted(): Tried[] {
    const select = `SELECT q.url AS id, pass, a.id AS attempt, at, reason
                    FROM queue q JOIN attempts a ON a.id = doubted WHERE doubted IS NOT NULL`;
    return this.db.prepare<[], Tried>(select).all();
  }

  /** Marks the doubted attempts as void, so that they are made again. */
  voidDoubted(): void {
    this.db.exec(`UPDATE attempts SET void = 1 WHERE id IN (SELECT doubted FROM queue WHERE doubted IS NOT NULL);
                  UPDATE queue SET doubted = NULL WHERE doubted IS NOT NULL`);
  }
}
