import type { DocumentType } from '../../model/document.js';
import type { AbsentPage } from '../../model/measurement.js';
import { noOutcomes, type Outcome } from '../../model/outcome.js';
import { entryOf } from '../../system/maps.js';
import { parseStored, withoutNulls, type Connection } from '../connection.js';
import type { StoredUrl } from './urls.js';

/** An observation as an imported table gives it, with sources and URLs as ids. */
export interface ObservationRow {
  readonly outcome: Outcome;
  readonly reason: string | null;
  readonly type: DocumentType | null;
  readonly sources: readonly number[];
  readonly settled: readonly number[];
  readonly final: number | null;
  readonly canonical: number | null;
}

/** A URL that is part of a round. */
export interface RoundMember extends StoredUrl {
  readonly reason: string | null;
  readonly isSurvivor: boolean;
  readonly hasReply: boolean;
}

/** How many of a round's URLs have one outcome, and had another (or none) in an earlier round. */
export interface OutcomeChange {
  readonly before: Outcome | undefined;
  readonly now: Outcome;
  readonly count: number;
}

type StoredRow = Omit<ObservationRow, 'sources' | 'settled'> & { sources: string; settled: string | null };

/** A table's rows come in any order, so the indexes that they go into are better kept in memory. */
const IMPORT_CACHE_KILOBYTES = 128 * 1024;

/** SQL that adds the source `:source` to a JSON list, unless it is there. */
const addingTo = (list: 'sources' | 'settled'): string =>
  `UPDATE observations SET ${list} = json_insert(coalesce(${list}, '[]'), '$[#]', CAST(:source AS INTEGER))
   WHERE url = :url AND round = :round AND :source NOT IN (SELECT value FROM json_each(${list}))`;
const ADD_SOURCE = addingTo('sources');
const ADD_SETTLED = addingTo('settled');

const DECIDE = `
  INSERT INTO observations (url, round, outcome, reason, type, final, canonical, document, text, attempt)
  SELECT a.url, a.round, a.outcome, a.reason, d.type, a.final, a.canonical, a.document, d.text, a.id
  FROM attempts a LEFT JOIN documents d ON d.id = a.document WHERE a.id = ?
  ON CONFLICT DO UPDATE SET outcome = excluded.outcome, reason = excluded.reason, type = excluded.type,
    final = excluded.final, canonical = excluded.canonical, document = excluded.document, text = excluded.text,
    attempt = excluded.attempt`;

const hasSource = (list: string): string => `:source IN (SELECT value FROM json_each(${list}))`;

/** The date of the last other round in which the URL of `o` matched, and the source was asked with this result. */
const lastMatchWhere = (result: string): string => `(
  SELECT max(r.date) FROM observations e JOIN rounds r ON r.id = e.round
    JOIN searches s ON s.round = e.round AND s.source = :source
  WHERE e.url = o.url AND e.round != :round AND e.outcome = 'match' AND (${result}))`;

/** The URLs that match in a round and meet a condition, each with what the source had last done with it. */
const matchesWhere = (condition: string): string => `
  SELECT url, CASE WHEN returned IS NULL THEN 'never' WHEN known > returned THEN 'forgotten' ELSE 'returned' END AS before
  FROM (
    SELECT u.url, ${lastMatchWhere(hasSource('e.sources'))} AS returned,
      ${lastMatchWhere(`coalesce(s.exhaustive, s.finished) OR ${hasSource('e.settled')}`)} AS known
    FROM observations o JOIN urls u ON u.id = o.url
    WHERE o.round = :round AND o.outcome = 'match' AND ${condition})`;

const ABSENT = matchesWhere(`NOT ${hasSource('o.sources')}`);
const FORMER = `SELECT count(*) FROM (${matchesWhere('true')}) WHERE before = 'returned'`;

const ROW_COLUMNS = 'outcome, reason, type, sources, settled, final, canonical';
const INTO_ROW = `INTO observations (url, round, ${ROW_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`;
const ADD_ROW = `INSERT OR IGNORE ${INTO_ROW}`;
const REPLACE_ROW = `REPLACE ${INTO_ROW}`;
const SELECT_ROW = `SELECT ${ROW_COLUMNS} FROM observations WHERE url = ? AND round = ?`;

function valuesOf({ outcome, reason, type, sources, settled, final, canonical }: ObservationRow): unknown[] {
  const settledList = settled.length > 0 ? `[${settled.join()}]` : null;
  return [outcome, reason, type, `[${sources.join()}]`, settledList, final, canonical];
}

/** The one compact row for each URL in each round, from which everything is classified. */
export class ObservationStore {
  private hasImportCache = false;

  constructor(private readonly db: Connection) {}

  /** Makes a URL part of a round, as not yet checked. Returns whether it is new to the round. */
  include(round: number, url: number): boolean {
    const sql = `INSERT OR IGNORE INTO observations (url, round, outcome, reason) VALUES (?, ?, 'unknown', 'not-checked')`;
    return this.db.run(sql, url, round) > 0;
  }

  includeEveryMatch(round: number): void {
    const sql = `INSERT OR IGNORE INTO observations (url, round, outcome, reason)
                 SELECT DISTINCT url, ?, 'unknown', 'not-checked' FROM observations WHERE outcome = 'match'`;
    this.db.run(sql, round);
  }

  markUncaptured(round: number, url: number): void {
    const sql = `INSERT INTO observations (url, round, outcome, reason) VALUES (?, ?, 'unknown', 'no-capture')
                 ON CONFLICT DO UPDATE SET reason = excluded.reason, attempt = NULL, final = NULL`;
    this.db.run(sql, url, round);
  }

  setSurvivor(round: number, url: number, isSurvivor: boolean): void {
    this.db.run('UPDATE observations SET survivor = ? WHERE url = ? AND round = ?', isSurvivor ? 1 : null, url, round);
  }

  remove(round: number, url: number): void {
    this.db.run('DELETE FROM observations WHERE url = ? AND round = ?', url, round);
  }

  membersOf(round: number): RoundMember[] {
    const sql = `SELECT u.id, u.url, o.reason, o.survivor IS NOT NULL AS isSurvivor, a.record IS NOT NULL AS hasReply
                 FROM observations o JOIN urls u ON u.id = o.url LEFT JOIN attempts a ON a.id = o.attempt
                 WHERE o.round = ?`;
    return this.db
      .rows<RoundMember>(sql, round)
      .map((row) => ({ ...row, isSurvivor: Boolean(row.isSurvivor), hasReply: Boolean(row.hasReply) }));
  }

  /** For each URL that has matched other than as a survivor, the date of the first closed round in which it did. */
  firstMatches(): Map<string, number> {
    const sql = `SELECT u.url, min(r.date) FROM observations o JOIN rounds r ON r.id = o.round JOIN urls u ON u.id = o.url
                 WHERE o.outcome = 'match' AND o.survivor IS NULL AND r.closed_at IS NOT NULL GROUP BY o.url`;
    return new Map(this.db.eachTuple<[string, number]>(sql));
  }

  markReturned(round: number, url: number, source: number): void {
    this.db.run(ADD_SOURCE, { round, url, source });
  }

  /** Notes that a probe showed the source not to have the URL. */
  markSettled(round: number, url: number, source: number): void {
    this.db.run(ADD_SETTLED, { round, url, source });
  }

  /** Makes an attempt's verdict the outcome of its URL in its round. */
  decide(attempt: number): void {
    this.db.run(DECIDE, attempt);
  }

  /** Returns false, and changes nothing, if the URL already has an observation in the round. */
  addRow(round: number, url: number, row: ObservationRow): boolean {
    if (!this.hasImportCache) this.db.exec(`PRAGMA cache_size = -${IMPORT_CACHE_KILOBYTES}`);
    this.hasImportCache = true;
    return this.db.run(ADD_ROW, url, round, valuesOf(row)) > 0;
  }

  replaceRow(round: number, url: number, row: ObservationRow): void {
    this.db.run(REPLACE_ROW, url, round, valuesOf(row));
  }

  row(round: number, url: number): ObservationRow | undefined {
    const row = this.db.row<StoredRow>(SELECT_ROW, url, round);
    const idsIn = (list: string | null): number[] => parseStored(list ?? '[]') as number[];
    return row && { ...row, sources: idsIn(row.sources), settled: idsIn(row.settled) };
  }

  /** The URLs that match in a round, and that a source has not returned in it. */
  absentFrom(round: number, source: number): AbsentPage[] {
    return this.db.rows<AbsentPage>(ABSENT, { round, source });
  }

  countFormerResults(round: number, source: number): number {
    return this.db.value<number>(FORMER, { round, source }) ?? 0;
  }

  outcome(round: number, url: number): Outcome | undefined {
    return this.db.value<Outcome>('SELECT outcome FROM observations WHERE url = ? AND round = ?', url, round);
  }

  hasLapses(round: number): boolean {
    const sql = `SELECT 1 FROM observations o WHERE round = ? AND outcome IN ('inaccessible', 'no-match')
                 AND EXISTS (SELECT 1 FROM observations WHERE url = o.url AND outcome = 'match') LIMIT 1`;
    return this.db.value(sql, round) !== undefined;
  }

  countOutcomes(round: number): Record<Outcome, number> {
    const sql = 'SELECT outcome, count(*) FROM observations WHERE round = ? GROUP BY outcome';
    return { ...noOutcomes(), ...Object.fromEntries(this.db.eachTuple<[Outcome, number]>(sql, round)) };
  }

  /** By the round's id. An archive of format 1 has no index by round, so this one pass spares it a pass for each. */
  countOutcomesByRound(): Map<number, Record<Outcome, number>> {
    const sql = 'SELECT round, outcome, count(*) FROM observations GROUP BY +round, outcome';
    const rounds = new Map<number, Record<Outcome, number>>();
    for (const [round, outcome, count] of this.db.eachTuple<[number, Outcome, number]>(sql)) {
      entryOf(rounds, round, noOutcomes)[outcome] = count;
    }
    return rounds;
  }

  countOutcomeChanges(round: number, earlierRound: number | undefined): OutcomeChange[] {
    const sql = `SELECT earlier.outcome AS before, o.outcome AS now, count(*) AS count
                 FROM observations o LEFT JOIN observations earlier ON earlier.url = o.url AND earlier.round = ?
                 WHERE o.round = ? GROUP BY 1, 2`;
    return this.db.rows(sql, earlierRound, round).map(withoutNulls<OutcomeChange>);
  }

  countUnknownReasons(round: number): Record<string, number> {
    const sql = `SELECT reason, count(*) FROM observations WHERE round = ? AND outcome = 'unknown'
                 GROUP BY reason ORDER BY 2 DESC, 1`;
    return Object.fromEntries(this.db.eachTuple<[string, number]>(sql, round));
  }
}
