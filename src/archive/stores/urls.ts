import type { Connection } from '../connection.js';

export interface StoredUrl {
  readonly id: number;
  readonly url: string;
}

/** Each URL is stored once, and known elsewhere by its id. */
export class UrlStore {
  constructor(private readonly db: Connection) {}

  idOf(url: string): number | undefined {
    return this.db.value('SELECT id FROM urls WHERE url = ?', url);
  }

  url(id: number): string {
    return this.db.value('SELECT url FROM urls WHERE id = ?', id) as string;
  }

  /** The URL's id, given now if it has none. */
  add(url: string): number {
    return this.idOf(url) ?? this.db.insert('INSERT INTO urls (url) VALUES (?)', url);
  }
}
