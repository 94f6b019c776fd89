import type { Database } from './database.js';
import { paged } from './paged.js';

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

/** The bookkeeping of importing other tools' web archives. */
export class WarcImports {
  private readonly insertName;
  private readonly selectNamed;
  private readonly insertRevisit;
  private readonly insertUrl;
  private readonly selectFollowed;

  constructor(private readonly db: Database) {
    db.exec(`CREATE TEMP TABLE revisits (id INTEGER PRIMARY KEY, url, at, status, head, names);
             CREATE TEMP TABLE captured (id INTEGER PRIMARY KEY)`);
    this.insertName = db.prepare('INSERT OR IGNORE INTO imported_names VALUES (?, ?)');
    this.selectNamed = db.prepare<[string], number>('SELECT record FROM imported_names WHERE name = ?').pluck();
    this.insertRevisit = db.prepare('INSERT INTO revisits VALUES (NULL, ?, ?, ?, ?, ?)');
    this.insertUrl = db.prepare('INSERT OR IGNORE INTO captured VALUES (?)');
    this.selectFollowed = db.prepare<[string]>(
      `SELECT 1 FROM urls u JOIN observations o ON o.url = u.id WHERE u.url = ? AND o.outcome = 'match'`,
    );
  }

  /** The label of the round that a file with this digest went into, if any. */
  roundOf(digest: string): string | undefined {
    const select = 'SELECT label FROM imported_files JOIN rounds ON rounds.id = round WHERE digest = ?';
    return this.db.prepare<[string], string>(select).pluck().get(digest);
  }

  addFile(digest: string, name: string, round: number): void {
    this.db.prepare('INSERT INTO imported_files VALUES (?, ?, ?)').run(digest, name, round);
  }

  /** Whether a URL has matched in any round. */
  isFollowed(url: string): boolean {
    return this.selectFollowed.get(url) !== undefined;
  }

  name(record: number, names: readonly string[]): void {
    for (const name of names) this.insertName.run(name, record);
  }

  named(names: readonly string[]): number | undefined {
    return names.map((name) => this.selectNamed.get(name)).find((record) => record !== undefined);
  }

  postpone({ url, at, status, head, names }: Omit<Revisit, 'id'>): void {
    this.insertRevisit.run(url, at, status, head, names);
  }

  postponed(): Iterable<Revisit> {
    return paged(this.db, 'SELECT * FROM revisits WHERE id > ? ORDER BY id');
  }

  /** Notes a URL as one to be judged. */
  capture(url: number): void {
    this.insertUrl.run(url);
  }

  captured(): Iterable<{ id: number; url: string }> {
    return paged(this.db, 'SELECT id, url FROM captured JOIN urls USING (id) WHERE id > ? ORDER BY id');
  }

  /** Gives a round the label and date that its records turned out to have. */
  settle(round: number, label: string, date: number): void {
    this.db.prepare('UPDATE rounds SET label = ?, date = ? WHERE id = ?').run(label, date, round);
  }
}
