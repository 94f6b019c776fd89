import { OUTCOMES, type Outcome } from '../model/outcome.js';
import type { Database } from './database.js';

/** SQL that adds the source `:source` to a JSON list, unless it is there. */
const adding = (list: 'sources' | 'settled'): string =>
  `UPDATE observations SET ${list} = json_insert(coalesce(${list}, '[]'), '$[#]', CAST(:source AS INTEGER))
   WHERE url = :url AND round = :round AND :source NOT IN (SELECT value FROM json_each(${list}))`;

/** The one compact row for each URL in each round, from which everything is classified. */
export class Observations {
  private readonly insertUnchecked;
  private readonly addSource;
  private readonly addSettled;
  private readonly copyAttempt;

  constructor(private readonly db: Database) {
    this.insertUnchecked = db.prepare(
      `INSERT OR IGNORE INTO observations (url, round, outcome, reason) VALUES (?, ?, 'unknown', 'not-checked')`,
    );
    this.addSource = db.prepare(adding('sources'));
    this.addSettled = db.prepare(adding('settled'));
    this.copyAttempt = db.prepare(
      `INSERT INTO observations (url, round, outcome, reason, type, final, canonical, document, text, attempt)
       SELECT a.url, a.round, a.outcome, a.reason, d.type, a.final, a.canonical, a.document, d.text, a.id
       FROM attempts a LEFT JOIN documents d ON d.id = a.document WHERE a.id = ?
       ON CONFLICT DO UPDATE SET outcome = excluded.outcome, reason = excluded.reason, type = excluded.type,
         final = excluded.final, canonical = excluded.canonical, document = excluded.document, text = excluded.text,
         attempt = excluded.attempt`,
    );
  }

  /** Makes a URL part of a round, as not yet checked. Returns whether it is new to the round. */
  open(round: number, url: number): boolean {
    return this.insertUnchecked.run(url, round).changes > 0;
  }

  /** Makes every URL that matched in another round part of this one. */
  openRevisits(round: number): void {
    this.db
      .prepare(
        `INSERT OR IGNORE INTO observations (url, round, outcome, reason)
         SELECT DISTINCT url, ?, 'unknown', 'not-checked' FROM observations WHERE outcome = 'match'`,
      )
      .run(round);
  }

  returnedBy(round: number, url: number, source: number): void {
    this.addSource.run({ round, url, source });
  }

  /** Notes that a probe showed the source not to have the URL. */
  settledFor(round: number, url: number, source: number): void {
    this.addSettled.run({ round, url, source });
  }

  /** Makes an attempt's verdict the outcome of its URL in its round. */
  decide(attempt: number): void {
    this.copyAttempt.run(attempt);
  }

  /** The URLs that match in a round, and that a source has not returned in it. */
  absentFrom(round: number, source: number): string[] {
    const select = `SELECT u.url FROM observations o JOIN urls u ON u.id = o.url
                    WHERE round = ? AND outcome = 'match' AND ? NOT IN (SELECT value FROM json_each(sources))`;
    return this.db.prepare<[number, number], string>(select).pluck().all(round, source);
  }

  /** How many URLs are `unknown` for each reason, the commonest first. */
  countUnknown(round: number): Record<string, number> {
    const select = `SELECT reason, count(*) FROM observations WHERE round = ? AND outcome = 'unknown'
                    GROUP BY reason ORDER BY 2 DESC, 1`;
    return Object.fromEntries(this.db.prepare<[number], [string, number]>(select).raw().all(round));
  }

  /** How many URLs have each outcome. */
  count(round: number): Record<Outcome, number> {
    const select = 'SELECT outcome, count(*) FROM observations WHERE round = ? GROUP BY outcome';
    const counts = new Map(this.db.prepare<[number], [Outcome, number]>(select).raw().all(round));
    return Object.fromEntries(OUTCOMES.map((each) => [each, counts.get(each) ?? 0])) as Record<Outcome, number>;
  }
}
