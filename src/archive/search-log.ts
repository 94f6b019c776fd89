import type { Clock } from '../system/clock.js';
import type { ChunkEntry, LoggedChunk, Retrieval, SearchLog } from '../model/search-log.js';
import type { ArchiveWriter } from './writer.js';
import { withoutNulls } from './database.js';

type ChunkRow = Omit<LoggedChunk, 'finished' | 'plan' | 'retrievals'> & { finished: number; plan?: string };

export interface Listener {
  /** A URL has become part of the round. It is called inside the transaction. */
  found(id: number, url: string): void;
  requested(count: number): void;
}

const json = (value: unknown): string | undefined => (value === undefined ? undefined : JSON.stringify(value));

/** One source's chunks, replies and retrievals in one round. */
export class ArchivedSearchLog implements SearchLog {
  private readonly insertChunk;
  private readonly updateChunk;
  private readonly insertRetrieval;
  private readonly deleteRanks;

  constructor(
    private readonly archive: ArchiveWriter,
    private readonly round: number,
    private readonly source: number,
    private readonly clock: Clock,
    private readonly listener: Listener,
  ) {
    const { db } = archive;
    this.insertChunk = db.prepare(
      'INSERT INTO chunks (round, source, purpose, query, at, plan) VALUES (?, ?, ?, ?, ?, ?)',
    );
    this.updateChunk = db.prepare(
      `UPDATE chunks SET requests = requests + ?, finished = coalesce(?, finished),
         claimed_total = coalesce(?, claimed_total), note = coalesce(?, note), plan = coalesce(?, plan) WHERE id = ?`,
    );
    this.insertRetrieval = db.prepare('INSERT OR IGNORE INTO retrievals VALUES (?, ?, ?)');
    this.deleteRanks = db.prepare('DELETE FROM retrievals WHERE chunk = ? AND rank BETWEEN ? AND ?');
  }

  chunks(): LoggedChunk[] {
    return this.chunksOf(this.round);
  }

  previousChunks(back = 1): LoggedChunk[] {
    const select = `SELECT r.id FROM rounds r WHERE r.id != ? AND EXISTS
                      (SELECT 1 FROM chunks WHERE round = r.id AND source = ?) ORDER BY r.date DESC, r.id DESC
                    LIMIT 1 OFFSET ?`;
    const round = this.archive.db
      .prepare<number[], number>(select)
      .pluck()
      .get(this.round, this.source, back - 1);
    return round === undefined ? [] : this.chunksOf(round);
  }

  open({ purpose, query, plan }: { purpose: string; query: string; plan?: unknown }): number {
    const row = [this.round, this.source, purpose, query, this.clock.now(), json(plan)];
    return Number(this.archive.commit(() => this.insertChunk.run(row)).lastInsertRowid);
  }

  record(chunk: number, entry: ChunkEntry): void {
    const { exchange, requests = 0, retrievals = [], counts = true, withdraws, settles = [], state = {} } = entry;
    const { archive, round, source } = this;
    archive.commit(() => {
      if (exchange) archive.evidence.keep(round, exchange, { chunk });
      const finished = state.finished === undefined ? undefined : Number(state.finished);
      this.updateChunk.run(requests, finished, state.claimedTotal, state.note, json(state.plan), chunk);
      if (withdraws) this.deleteRanks.run(chunk, withdraws.from, withdraws.to);
      for (const url of settles) archive.observations.settledFor(round, archive.urls.add(url), source);
      for (const { rank, url } of retrievals) {
        const id = archive.urls.add(url);
        this.insertRetrieval.run(chunk, rank, id);
        if (!counts) continue;
        if (archive.observations.open(round, id)) this.listener.found(id, url);
        archive.observations.returnedBy(round, id, source);
      }
    });
    this.listener.requested(requests);
  }

  private chunksOf(round: number): LoggedChunk[] {
    const { db } = this.archive;
    const retrievals = db.prepare<[number], Retrieval>(
      'SELECT rank, u.url FROM retrievals r JOIN urls u ON u.id = r.url WHERE chunk = ? ORDER BY rank',
    );
    const select = `SELECT id, purpose, query, claimed_total AS claimedTotal, finished, requests, note, plan
                    FROM chunks WHERE round = ? AND source = ? ORDER BY id`;
    return db
      .prepare(select)
      .all(round, this.source)
      .map(withoutNulls<ChunkRow>)
      .map((row) => ({
        ...row,
        finished: row.finished === 1,
        plan: row.plan === undefined ? undefined : (JSON.parse(row.plan) as unknown),
        retrievals: retrievals.all(row.id),
      }));
  }
}
