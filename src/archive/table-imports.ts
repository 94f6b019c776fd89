import type { DocumentType } from '../model/document.js';
import type { Outcome } from '../model/outcome.js';
import type { Database } from './database.js';

/** An observation as a table gives it, with sources and URLs as ids. */
export interface ImportedObservation {
  readonly outcome: Outcome;
  readonly reason: string | null;
  readonly type: DocumentType | null;
  readonly sources: readonly number[];
  readonly settled: readonly number[];
  readonly final: number | null;
  readonly canonical: number | null;
}

type Stored = Omit<ImportedObservation, 'sources' | 'settled'> & { sources: string; settled: string | null };

const COLUMNS = 'observations (url, round, outcome, reason, type, sources, settled, final, canonical)';

function valuesOf({ outcome, reason, type, sources, settled, final, canonical }: ImportedObservation): unknown[] {
  const lists = [`[${sources.join()}]`, settled.length > 0 ? `[${settled.join()}]` : null];
  return [outcome, reason, type, lists[0], lists[1], final, canonical];
}

/** Writes observations that come from a table, and so have no attempts behind them. */
export class TableImports {
  private readonly insert;
  private readonly overwrite;
  private readonly select;

  constructor(db: Database) {
    // Rows come in any order, so both indexes are better kept in memory. This allows 128 MB.
    db.pragma('cache_size = -131072');
    this.insert = db.prepare(`INSERT OR IGNORE INTO ${COLUMNS} VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`);
    this.overwrite = db.prepare(`REPLACE INTO ${COLUMNS} VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`);
    this.select = db.prepare<[number, number], Stored>(
      'SELECT outcome, reason, type, sources, settled, final, canonical FROM observations WHERE url = ? AND round = ?',
    );
  }

  /** Returns false, and changes nothing, if the URL already has an observation in the round. */
  add(round: number, url: number, observation: ImportedObservation): boolean {
    return this.insert.run(url, round, valuesOf(observation)).changes > 0;
  }

  replace(round: number, url: number, observation: ImportedObservation): void {
    this.overwrite.run(url, round, valuesOf(observation));
  }

  stored(round: number, url: number): ImportedObservation | undefined {
    const row = this.select.get(url, round);
    const ids = (list: string | null): number[] => JSON.parse(list ?? '[]') as number[];
    return row && { ...row, sources: ids(row.sources), settled: ids(row.settled) };
  }
}
