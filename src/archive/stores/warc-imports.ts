import type { Connection } from '../connection.js';
import type { StoredUrl } from './urls.js';

/** A revisit record that waits until every file has been read, since its original may come later. */
export interface Revisit {
  readonly id: number;
  readonly url: string;
  readonly at: number;
  readonly status: number;
  readonly head: Buffer;
  /** A JSON list of the names of its original. */
  readonly names: string;
}

/** The bookkeeping of one import of other tools' WARC files. */
export class WarcImportStore {
  constructor(private readonly db: Connection) {
    db.exec(`CREATE TEMP TABLE revisits (id INTEGER PRIMARY KEY, url, at, status, head, names);
             CREATE TEMP TABLE captured (id INTEGER PRIMARY KEY)`);
  }

  /** The label of the round that a file with this digest went into, if any. */
  roundOf(digest: string): string | undefined {
    const sql = `SELECT label FROM imported_files JOIN rounds ON rounds.id = round
                 WHERE digest = ? AND round NOT IN (SELECT round FROM discards)`;
    return this.db.value(sql, digest);
  }

  addFile(digest: string, name: string, round: number): void {
    this.db.run('REPLACE INTO imported_files (digest, name, round) VALUES (?, ?, ?)', digest, name, round);
  }

  /** Whether a URL has matched in any round. */
  isFollowed(url: string): boolean {
    const sql = `SELECT 1 FROM urls u JOIN observations o ON o.url = u.id WHERE u.url = ? AND o.outcome = 'match'`;
    return this.db.value(sql, url) !== undefined;
  }

  /** Notes the names by which a revisit in this or a later import may refer to a record. */
  name(record: number, names: readonly string[]): void {
    const sql = 'INSERT OR IGNORE INTO imported_names (name, record) VALUES (?, ?)';
    for (const name of names) this.db.run(sql, name, record);
  }

  /** The record that has the first of these names that is known. */
  named(names: readonly string[]): number | undefined {
    const records = names.map((name) =>
      this.db.value<number>('SELECT record FROM imported_names WHERE name = ?', name),
    );
    return records.find((record) => record !== undefined);
  }

  postpone({ url, at, status, head, names }: Omit<Revisit, 'id'>): void {
    this.db.run('INSERT INTO revisits VALUES (NULL, ?, ?, ?, ?, ?)', url, at, status, head, names);
  }

  postponed(): Iterable<Revisit> {
    return this.db.eachRowInBatches('SELECT * FROM revisits WHERE id > ? ORDER BY id');
  }

  /** Notes a URL as one to be judged. */
  capture(url: number): void {
    this.db.run('INSERT OR IGNORE INTO captured VALUES (?)', url);
  }

  captured(): Iterable<StoredUrl> {
    return this.db.eachRowInBatches('SELECT id, url FROM captured JOIN urls USING (id) WHERE id > ? ORDER BY id');
  }
}
