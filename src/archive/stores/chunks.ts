import type { AbsentPage } from '../../model/measurement.js';
import type { AnswerFact } from '../../model/answer.js';
import type { ChunkEntry, LoggedChunk, Retrieval, SearchLog } from '../../model/search-log.js';
import type { ChunkFact, RetrievalFact } from '../../model/search.js';
import type { Clock } from '../../system/clock.js';
import { parseStored, withoutNulls, type Connection } from '../connection.js';
import type { RecordWriter } from '../evidence/record-writer.js';
import type { AbstractStore } from './abstracts.js';
import type { ObservationStore } from './observations.js';
import type { StoredUrl, UrlStore } from './urls.js';

type ChunkRow = Omit<LoggedChunk, 'finished' | 'plan' | 'retrievals'> & { finished: number; plan?: string };

interface Stores {
  readonly db: Connection;
  readonly urls: UrlStore;
  readonly observations: ObservationStore;
  readonly records: RecordWriter;
  readonly abstracts: AbstractStore;
}

const UPDATE = `
  UPDATE chunks SET requests = requests + ?, finished = coalesce(?, finished),
    claimed_total = coalesce(?, claimed_total), note = coalesce(?, note), plan = coalesce(?, plan) WHERE id = ?`;

// A search by date in a past round is no guide to one of the live Web.
const INSERT_ANSWER = `
  INSERT INTO answers (chunk, outcome, model, text, queries, cited, tokens)
  VALUES (:chunk, :outcome, :model, :text, :queries, :cited, :tokens)`;

const EARLIER_ROUND = `
  SELECT r.id FROM rounds r WHERE r.id != ? AND r.past IS NULL AND r.id NOT IN (SELECT round FROM discards)
    AND EXISTS (SELECT 1 FROM chunks WHERE round = r.id AND source = ?)
  ORDER BY r.date DESC, r.id DESC LIMIT 1 OFFSET ?`;

const CHUNKS = `
  SELECT id, purpose, query, claimed_total AS claimedTotal, finished, requests, note, plan
  FROM chunks WHERE round = ? AND source = ? ORDER BY id`;

const RETRIEVALS = 'SELECT rank, u.url FROM retrievals r JOIN urls u ON u.id = r.url WHERE chunk = ? ORDER BY rank';

const toJson = (value: unknown): string | undefined => (value === undefined ? undefined : JSON.stringify(value));

/** One source's chunks, replies and retrievals in one round. It is a `SearchLog` whose caller commits. */
export class ChunkStore {
  constructor(
    private readonly stores: Stores,
    private readonly round: number,
    private readonly source: number,
    private readonly clock: Clock,
  ) {}

  chunks(): LoggedChunk[] {
    return this.chunksIn(this.round);
  }

  previousChunks(back = 1): LoggedChunk[] {
    const round = this.stores.db.value<number>(EARLIER_ROUND, this.round, this.source, back - 1);
    return round === undefined ? [] : this.chunksIn(round);
  }

  open({ purpose, query, plan }: Parameters<SearchLog['open']>[0]): number {
    const sql = 'INSERT INTO chunks (round, source, purpose, query, at, plan) VALUES (?, ?, ?, ?, ?, ?)';
    return this.stores.db.insert(sql, this.round, this.source, purpose, query, this.clock.now(), toJson(plan));
  }

  /** Returns the URLs that the entry added to the round. */
  record(chunk: number, entry: ChunkEntry): StoredUrl[] {
    const { exchange, requests = 0, retrievals = [], counts = true, withdraws, settles = [], state = {} } = entry;
    const { db, urls, observations, records } = this.stores;
    const { round, source } = this;
    if (exchange) records.keep(round, exchange, { chunk });
    const finished = state.finished === undefined ? undefined : Number(state.finished);
    db.run(UPDATE, requests, finished, state.claimedTotal, state.note, toJson(state.plan), chunk);
    if (entry.answer) db.run(INSERT_ANSWER, { ...entry.answer, chunk, queries: toJson(entry.answer.queries) });
    if (withdraws) {
      db.run('DELETE FROM retrievals WHERE chunk = ? AND rank BETWEEN ? AND ?', chunk, withdraws.from, withdraws.to);
    }
    for (const url of settles) observations.markSettled(round, urls.add(url), source);

    const abstracts = new Map(entry.abstracts?.map((abstract) => [abstract.url, abstract]));
    const added: StoredUrl[] = [];
    for (const { rank, url } of retrievals) {
      const id = urls.add(url);
      db.run('INSERT OR IGNORE INTO retrievals (chunk, rank, url) VALUES (?, ?, ?)', chunk, rank, id);
      if (!counts) continue;
      if (observations.include(round, id)) added.push({ id, url });
      observations.markReturned(round, id, source);
      const abstract = abstracts.get(url);
      if (abstract) this.stores.abstracts.add(round, id, abstract);
    }
    return added;
  }

  /** The URLs that match in the round, and that the source has not returned in it. */
  absent(): AbsentPage[] {
    return this.stores.observations.absentFrom(this.round, this.source);
  }

  countFormerResults(): number {
    return this.stores.observations.countFormerResults(this.round, this.source);
  }

  private chunksIn(round: number): LoggedChunk[] {
    const { db } = this.stores;
    return db
      .rows(CHUNKS, round, this.source)
      .map(withoutNulls<ChunkRow>)
      .map((row) => ({
        ...row,
        finished: row.finished === 1,
        plan: row.plan === undefined ? undefined : parseStored(row.plan),
        retrievals: db.rows<Retrieval>(RETRIEVALS, row.id),
      }));
  }
}

// Release 1.0.0 stored a crawl's depth only in the query of each level, as `depth 2`.
const CRAWL_DEPTH = `coalesce(c.plan ->> 'crawlDepth', (
  SELECT CAST(substr(c.query, length('depth ') + 1) AS INTEGER) FROM searches
  WHERE round = c.round AND source = c.source AND profile ->> 'kind' = 'crawl' AND c.query GLOB 'depth [0-9]*'))`;

const SOUGHT = `CASE WHEN c.plan ->> 'vouched' AND c.plan ->> 'verdict' = 'whole' THEN c.plan -> '$.probe.sought' END`;

/** The chunks of all sources in a round. */
export function* chunkFacts(db: Connection, round: number): Iterable<ChunkFact> {
  const sql = `
    SELECT c.id, s.name AS source, purpose, query, at, claimed_total AS claimedTotal, finished, requests, note,
      (SELECT count(*) FROM retrievals WHERE chunk = c.id) AS results, ${CRAWL_DEPTH} AS crawlDepth,
      ${SOUGHT} AS sought
    FROM chunks c JOIN sources s ON s.id = c.source WHERE round = ? ORDER BY c.source, c.id`;
  for (const row of db.rows(sql, round)) {
    const { sought, ...chunk } = withoutNulls<Omit<ChunkFact, 'sought'> & { sought?: string }>(row);
    yield { ...chunk, finished: Boolean(chunk.finished), ...(sought && { sought: JSON.parse(sought) as string[] }) };
  }
}

/** A round's results, or one chunk's, in order of rank. */
export function retrievalFacts(db: Connection, round: number, chunk?: number): Iterable<RetrievalFact> {
  const sql = `
    SELECT s.name AS source, r.chunk, r.rank, u.url
    FROM chunks c JOIN sources s ON s.id = c.source JOIN retrievals r ON r.chunk = c.id JOIN urls u ON u.id = r.url
    WHERE c.round = :round AND c.id = coalesce(:chunk, c.id) ORDER BY c.source, c.id, r.rank`;
  return db.eachRow(sql, { round, chunk });
}

/** What the answer engines said in a round, in the order in which each was asked. */
export function answerFacts(db: Connection, round: number): AnswerFact[] {
  const sql = `
    SELECT s.name AS source, a.chunk, c.query AS question, c.at, outcome, model, a.text, queries, cited, tokens
    FROM chunks c JOIN answers a ON a.chunk = c.id JOIN sources s ON s.id = c.source
    WHERE c.round = ? ORDER BY c.source, c.id`;
  return db
    .rows(sql, round)
    .map(withoutNulls<Omit<AnswerFact, 'queries' | 'urls'> & { queries: string }>)
    .map((row) => ({
      ...row,
      queries: JSON.parse(row.queries) as string[],
      urls: db.rows<Retrieval>(RETRIEVALS, row.chunk).map(({ url }) => url),
    }));
}
