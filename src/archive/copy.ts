import { createReadStream, createWriteStream, existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { syncFolder } from '../system/atomic-file.js';
import { databaseFile, warcFolder, type Database } from './database.js';

/** An archive at one moment: a connection that holds a read transaction. */
export interface Original {
  readonly db: Database;
  readonly dir: string;
}

const PAGES_AT_ONCE = 4096;

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

export const removeDatabase = (file: string): void => {
  for (const suffix of ['', '-wal', '-shm', '-journal']) rmSync(file + suffix, { force: true });
};

/** Copies the database as the connection sees it, whatever a round writes meanwhile. Returns its size. */
export async function copyDatabase({ db }: Original, file: string, signal?: AbortSignal): Promise<number> {
  removeDatabase(file);
  await db.backup(file, {
    progress() {
      signal?.throwIfAborted();
      return PAGES_AT_ONCE;
    },
  });
  const handle = await open(file, 'r+');
  await handle.sync().finally(() => handle.close());
  return sizeOf(file);
}

/**
 * Copies the committed bytes that the copy lacks, and returns how many. WARC files only ever grow. Those that are to be
 * `replaced` are copied whole, and take their place only when they are complete.
 */
export async function copyEvidence(
  { db, dir }: Original,
  to: string,
  { signal, replaced }: { readonly signal?: AbortSignal; readonly replaced?: (name: string) => boolean } = {},
): Promise<number> {
  let copied = 0;
  mkdirSync(warcFolder(to), { recursive: true });
  for (const [name, length] of db.prepare<[], [string, number]>('SELECT name, length FROM warc_files').raw().all()) {
    const [from, path] = [join(warcFolder(dir), name), join(warcFolder(to), name)];
    const isReplaced = replaced?.(name) ?? false;
    const start = isReplaced ? 0 : sizeOf(path);
    // A missing original is for verification to report.
    if (start >= length || !existsSync(from)) continue;
    const written = isReplaced ? `${path}.part` : path;
    const output = createWriteStream(written, { flags: isReplaced ? 'w' : 'a', flush: true });
    await pipeline(createReadStream(from, { start, end: length - 1, highWaterMark: 1 << 20 }), output, { signal });
    if (isReplaced) renameSync(written, path);
    copied += length - start;
  }
  syncFolder(warcFolder(to));
  return copied;
}

/** Copies an archive to a folder that does not exist yet. */
export async function copyArchive(original: Original, to: string, signal?: AbortSignal): Promise<void> {
  await copyEvidence(original, to, { signal });
  await copyDatabase(original, databaseFile(to), signal);
}
