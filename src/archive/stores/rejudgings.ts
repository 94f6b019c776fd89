import { ABSTRACT_READER, type DocumentType, type ShortfallReason } from '../../model/document.js';
import type { Rejudging, Revision, Round } from '../../model/facts.js';
import type { Outcome } from '../../model/outcome.js';
import { VERSION } from '../../system/version.js';
import { withoutNulls, type Connection } from '../connection.js';
import { queriesForOlderTables } from '../schema.js';
import { isFromCutBody } from './attempts.js';
import type { RoundStore } from './rounds.js';

/** A reply on record that gave a URL its outcome in a round, with what was made of it. */
export interface JudgedReply {
  /** The URL's id. */
  readonly id: number;
  readonly url: string;
  readonly attempt: number;
  readonly at: number;
  /** Absent where a source's abstract was judged. */
  readonly record?: number;
  readonly outcome: Outcome;
  readonly reason?: string;
  readonly finalUrl: string;
  readonly canonical?: string;
  readonly isCut: boolean;
  /** The rest is absent unless a document was read. */
  readonly type?: DocumentType;
  readonly reader?: string;
  readonly shortfall?: ShortfallReason;
  readonly text?: number;
  readonly textDigest?: string;
}

/** The searches of lists and crawls, which are the same whatever the query. */
const SEARCHES_WITHOUT_INDEX = `SELECT round, source FROM searches WHERE profile ->> 'kind' != 'engine'`;

const JUDGED_REPLIES = `
  SELECT o.url AS id, u.url, a.id AS attempt, a.at, a.record, a.outcome, a.reason, f.url AS finalUrl, c.url AS canonical,
    a.whole, d.type, d.reader, d.shortfall, d.text, t.digest AS textDigest
  FROM observations o JOIN attempts a ON a.id = o.attempt JOIN urls u ON u.id = o.url
    JOIN urls f ON f.id = coalesce(a.final, a.url) LEFT JOIN urls c ON c.id = a.canonical
    LEFT JOIN documents d ON d.id = a.document LEFT JOIN texts t ON t.id = d.text
  WHERE o.round = ? AND (a.record IS NOT NULL OR d.reader = '${ABSTRACT_READER}') AND o.url > ? ORDER BY o.url`;

const REVISIONS = `
  SELECT rejudging, r.round, u.url, a.outcome AS wasOutcome, a.reason AS wasReason, b.outcome, b.reason,
    d.text IS NOT e.text AS textChanged
  FROM revisions r JOIN urls u ON u.id = r.url JOIN attempts a ON a.id = was JOIN attempts b ON b.id = became
    LEFT JOIN documents d ON d.id = a.document LEFT JOIN documents e ON e.id = b.document
  ORDER BY r.url, r.round, rejudging`;

/** The columns of an observation that come from its attempt `a` and that attempt's document `d`. */
const FROM_ATTEMPT: Readonly<Record<string, string>> = {
  attempt: 'a.id',
  outcome: 'a.outcome',
  reason: 'a.reason',
  final: 'a.final',
  canonical: 'a.canonical',
  document: 'a.document',
  type: 'd.type',
  text: 'd.text',
};

/** The times when the evidence was read again, and each observation that changed. */
export class RejudgingStore {
  constructor(private readonly db: Connection) {}

  all(): Rejudging[] {
    return this.db.rows('SELECT id AS number, at, version FROM rejudgings ORDER BY id');
  }

  *revisions(): Iterable<Revision> {
    for (const row of this.db.eachRow(REVISIONS)) {
      const revision = withoutNulls<Revision>(row);
      yield { ...revision, textChanged: Boolean(revision.textChanged) };
    }
  }

  *judgedReplies(round: number): Iterable<JudgedReply> {
    for (const stored of this.db.eachRowInBatches(JUDGED_REPLIES, round)) {
      const row = withoutNulls<JudgedReply & { whole: number }>(stored);
      yield { ...row, isCut: isFromCutBody(row) };
    }
  }

  /** Returns the number of a new rejudging. */
  start(at: number): number {
    return this.db.insert('INSERT INTO rejudgings (at, version) VALUES (?, ?)', at, VERSION);
  }

  revise(rejudging: number, round: number, { id, attempt }: JudgedReply, became: number): void {
    const sql = 'INSERT INTO revisions (url, round, rejudging, was, became) VALUES (?, ?, ?, ?, ?)';
    this.db.run(sql, id, round, rejudging, attempt, became);
  }

  /**
   * Makes the connection see the observations as they stood before a rejudging. SQLite looks up a temporary view before
   * a table of the same name, so no other query needs to know.
   */
  presentAsBefore(rejudging: number): void {
    const stored = queriesForOlderTables(this.db).get('observations') ?? 'SELECT * FROM main.observations';
    const names = [...this.db.eachValue<string>(`SELECT name FROM pragma_table_info('observations')`)];
    const columns = names.map((name) =>
      name in FROM_ATTEMPT ? `iif(a.id, ${FROM_ATTEMPT[name]}, o.${name}) AS ${name}` : `o.${name}`,
    );
    this.db.exec(`
      DROP VIEW IF EXISTS temp.observations;
      CREATE TEMP VIEW observations AS SELECT ${columns.join(', ')}
      FROM (${stored}) o LEFT JOIN attempts a ON a.id = (
          SELECT was FROM revisions r WHERE r.url = o.url AND r.round = o.round AND rejudging >= ${Math.trunc(rejudging)}
          ORDER BY rejudging LIMIT 1)
        LEFT JOIN documents d ON d.id = a.document`);
  }

  /**
   * Begins to turn a copy of an archive into one for another query. `rounds` are its rounds as they are under that
   * query: all that held only for a search which is no longer among them is forgotten.
   */
  adoptQuery(rounds: readonly Round[], store: RoundStore): void {
    this.db.exec(`
      DELETE FROM searches; DELETE FROM revisions; DELETE FROM rejudgings;
      CREATE TEMP TABLE matched (url INTEGER, round INTEGER, PRIMARY KEY (url, round)) WITHOUT ROWID;
      INSERT INTO matched SELECT url, round FROM observations WHERE outcome = 'match';
      UPDATE observations SET outcome = 'unknown', reason = 'not-checked'
        WHERE attempt IS NULL AND outcome IN ('match', 'no-match')`);
    for (const { id, topic, searches } of rounds) {
      this.db.run('UPDATE rounds SET topic = ? WHERE id = ?', JSON.stringify(topic), id);
      for (const search of searches) store.saveSearch(id, search);
    }
    // An engine's chunks and rankings are those of the old query.
    this.db.exec(`
      DELETE FROM chunks WHERE (round, source) NOT IN (${SEARCHES_WITHOUT_INDEX});
      DELETE FROM answers;
      DELETE FROM retrievals WHERE chunk NOT IN (SELECT id FROM chunks);
      UPDATE observations SET settled = NULL WHERE round NOT IN (SELECT round FROM searches);
      UPDATE observations AS o SET sources = (
        SELECT json_group_array(value) FROM json_each(o.sources)
        WHERE (o.round, value) IN (SELECT round, source FROM searches))`);
  }

  /**
   * Ends that, once the replies have been judged again. An engine that returned a page for another part of the old
   * query gave no stale result for the new one, so such returns are forgotten until the page matches the new query.
   */
  forgetOtherResults(): void {
    this.db.exec(`
      UPDATE observations AS o SET sources = (
        SELECT json_group_array(value) FROM json_each(o.sources) WHERE (o.round, value) IN (${SEARCHES_WITHOUT_INDEX}))
      WHERE o.outcome != 'match' AND o.sources != '[]' AND 'no-match' = (
        SELECT p.outcome FROM observations p JOIN rounds r ON r.id = p.round
        WHERE p.url = o.url AND (r.date, r.id) <= (SELECT date, id FROM rounds WHERE id = o.round)
          AND (p.outcome = 'match' OR (p.outcome = 'no-match' AND (p.url, p.round) IN matched))
        ORDER BY r.date DESC, r.id DESC LIMIT 1);
      DROP TABLE matched`);
  }
}
