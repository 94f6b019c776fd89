import { setImmediate } from 'node:timers/promises';
import type Sqlite from 'better-sqlite3';
import type { ArchiveReader } from '../archive/reader.js';
import { MAYBE_BREAK } from '../model/document.js';
import { fold } from '../query/fold.js';
import { UNSPACED } from '../query/words.js';
import { openCacheFile } from '../system/cache-file.js';

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS indexed (id INTEGER PRIMARY KEY, digest TEXT NOT NULL);
  CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    text, content = '', contentless_delete = 1, tokenize = "unicode61 remove_diacritics 0 categories 'L* N* M*'"
  );`;

/** How long indexing may keep a request waiting. */
const SLICE_MS = 40;
/** A text is indexed up to here, so that one huge file cannot hold up the explorer. */
const MOST_CHARACTERS = 2_000_000;

const EACH_UNSPACED = new RegExp(`[${UNSPACED}]`, 'gu');

/** In scripts without spaces each character is a word, so that a phrase of them is found anywhere. */
const prepared = (text: string): string => fold(text).replaceAll(MAYBE_BREAK, '').replace(EACH_UNSPACED, ' $& ');

/** A full-text index of an archive's texts. It lies outside the archive, and catches up with it in the background. */
export class TextIndex {
  /** Settles when every text is indexed, or indexing has failed. */
  readonly built: Promise<void>;
  /** The share of the texts that are indexed. */
  progress = 0;
  failure: unknown;
  private readonly db: Sqlite.Database;

  constructor(file: string, archive: ArchiveReader) {
    this.db = openCacheFile(file, SCHEMA);
    this.built = this.catchUp(archive).catch((error: unknown) => void (this.failure = error));
  }

  /** The ids of the texts that hold a word or phrase. */
  find(term: string): Set<number> {
    const phrase = `"${prepared(term).replace(/["\0]/g, ' ')}"`;
    return new Set(
      this.db.prepare<[string], number>('SELECT rowid FROM words WHERE words MATCH ?').pluck().all(phrase),
    );
  }

  close(): void {
    this.db.close();
  }

  /** Removes the texts that the archive no longer has, and returns the id and digest of those still to be indexed. */
  private compareWith(archive: ArchiveReader): { missing: Map<number, string>; total: number } {
    const { db } = this;
    const missing = archive.textDigests();
    const total = missing.size;
    const outdated: number[] = [];
    for (const [id, digest] of db.prepare<[], [number, string]>('SELECT id, digest FROM indexed').raw().all()) {
      // An archive that was restored or made again may give an id to another text.
      if (missing.get(id) === digest) missing.delete(id);
      else outdated.push(id);
    }
    const remove = db.transaction(() => {
      const ids = JSON.stringify(outdated);
      db.prepare('DELETE FROM words WHERE rowid IN (SELECT value FROM json_each(?))').run(ids);
      db.prepare('DELETE FROM indexed WHERE id IN (SELECT value FROM json_each(?))').run(ids);
    });
    if (outdated.length > 0) remove();
    return { missing, total };
  }

  private async catchUp(archive: ArchiveReader): Promise<void> {
    const { db } = this;
    const { missing, total } = this.compareWith(archive);
    const mark = db.prepare('INSERT OR IGNORE INTO indexed VALUES (?, ?)');
    const insert = db.prepare('INSERT INTO words (rowid, text) VALUES (?, ?)');
    const indexSome = db.transaction(() => {
      const until = performance.now() + SLICE_MS;
      for (const [id, digest] of missing) {
        // Another explorer may be filling the same cache.
        if (mark.run(id, digest).changes > 0)
          insert.run(BigInt(id), prepared(archive.text(id).slice(0, MOST_CHARACTERS)));
        missing.delete(id);
        if (performance.now() > until) break;
      }
    });
    while (missing.size > 0) {
      this.progress = 1 - missing.size / total;
      await setImmediate();
      if (!db.open) return;
      indexSome.immediate();
    }
    this.progress = 1;
  }
}
