// Main content is not stored, so that a round does not pay for it. This file gives content/ the two things that it
// needs to work it out later: the pages as they were downloaded, and a cache outside the archive.
import { brotliDecompressSync, unzipSync } from 'node:zlib';
import type { Database, Statement } from 'better-sqlite3';
import type { ArchiveReader } from '../archive/reader.js';
import type { DerivedCache, LayoutReader } from '../content/stored.js';
import { layoutOf } from '../extract/html/layout.js';
import { headerOf } from '../http/headers.js';
import type { HttpExchange } from '../model/http.js';
import { openCacheFile } from '../system/cache-file.js';
import { RunError } from '../system/errors.js';
import { cacheFile, type Workspace } from './workspace.js';

const LARGEST_PAGE = 64 * 1024 * 1024;
/** Keys come in no order, so much of the file is kept in memory: up to 64 MB. */
const SCHEMA = `
  PRAGMA cache_size = -65536;
  CREATE TABLE IF NOT EXISTS derived (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID`;
const WRITTEN_AT_ONCE = 20_000;

/**
 * A study is read without waiting, so `decodeBody` cannot be used. A body that is not encoded as it says has no layout.
 */
function bodyOf(reply: HttpExchange): Uint8Array {
  const encoding = headerOf(reply, 'content-encoding')?.toLowerCase();
  if (encoding === undefined) return reply.body;
  try {
    return (encoding === 'br' ? brotliDecompressSync : unzipSync)(reply.body, { maxOutputLength: LARGEST_PAGE });
  } catch {
    return reply.body;
  }
}

export const layoutsIn =
  (archive: ArchiveReader): LayoutReader =>
  (url, round) => {
    try {
      const reply = archive.decisiveReply(url, round);
      return reply && layoutOf({ bytes: bodyOf(reply), contentType: headerOf(reply, 'content-type') });
    } catch (error) {
      if (error instanceof RunError) return 'lost';
      throw error;
    }
  };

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
