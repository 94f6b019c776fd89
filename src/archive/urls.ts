import type { Database } from './database.js';

/** Each URL is stored once, and known elsewhere by its id. */
export class Urls {
  private readonly selectId;
  private readonly selectUrl;
  private readonly insert;

  constructor(db: Database) {
    this.selectId = db.prepare<[string], number>('SELECT id FROM urls WHERE url = ?').pluck();
    this.selectUrl = db.prepare<[number], string>('SELECT url FROM urls WHERE id = ?').pluck();
    this.insert = db.prepare<[string]>('INSERT INTO urls (url) VALUES (?)');
  }

  idOf(url: string): number | undefined {
    return this.selectId.get(url);
  }

  url(id: number): string {
    return this.selectUrl.get(id) as string;
  }

  /** The URL's id, given now if it has none. */
  add(url: string): number {
    return this.idOf(url) ?? Number(this.insert.run(url).lastInsertRowid);
  }
}
