import type { Database, Statement } from 'better-sqlite3';
import type { DerivedCache } from '../../content/stored.js';
import { openCacheFile } from '../../system/cache-file.js';
import { cacheFile, type Workspace } from '../workspace.js';

/** Keys come in no order, so much of the file is kept in memory: up to 64 MB. */
const SCHEMA = `
  PRAGMA cache_size = -65536;
  CREATE TABLE IF NOT EXISTS derived (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID`;
const WRITTEN_AT_ONCE = 20_000;

/** It opens its file when it is first used. Whatever goes wrong with the file costs only time. */
class ContentCache implements DerivedCache {
  private opened: { readonly db: Database; readonly select: Statement<[string], string> } | undefined;
  private readonly unwritten = new Map<string, string>();

  constructor(private readonly file: string) {}

  get(key: string): string | undefined {
    try {
      return this.unwritten.get(key) ?? this.open().select.get(key);
    } catch {
      return undefined;
    }
  }

  set(key: string, value: string): void {
    this.unwritten.set(key, value);
    if (this.unwritten.size >= WRITTEN_AT_ONCE) this.write();
  }

  close(): void {
    if (this.unwritten.size > 0) this.write();
    this.opened?.db.close();
  }

  private open(): NonNullable<ContentCache['opened']> {
    if (this.opened) return this.opened;
    const db = openCacheFile(this.file, SCHEMA);
    return (this.opened = {
      db,
      select: db.prepare<[string], string>('SELECT value FROM derived WHERE key = ?').pluck(),
    });
  }

  private write(): void {
    try {
      const { db } = this.open();
      const insert = db.prepare('REPLACE INTO derived VALUES (?, ?)');
      db.transaction(() => this.unwritten.forEach((value, key) => insert.run(key, value)))();
    } catch {
      // The disk is full, or another process is writing. The results will be worked out again.
    }
    this.unwritten.clear();
  }
}

/** Close it when done. */
export const contentCacheOf = (workspace: Workspace, topic: string): DerivedCache & { close(): void } =>
  new ContentCache(cacheFile(workspace, `${topic}.content.sqlite`));
