import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { syncFolder } from '../system/atomic-file.js';
import { InputError, errorCode } from '../system/errors.js';
import { copyDatabase, copyEvidence, removeDatabase, type Original } from './copy.js';
import { databaseFile, type Database } from './database.js';
import { lock } from './lock.js';
import { verifyArchive } from './verify.js';

export interface ArchiveBackup {
  /** The bytes of evidence that were new, or had to be copied again. */
  readonly evidenceBytes: number;
  readonly databaseBytes: number;
  readonly records: number;
  /** What is wrong with the original. */
  readonly faults: readonly string[];
  /** False where a damaged original was not allowed to replace an earlier backup. */
  readonly isStored: boolean;
}

function using<T>(file: string, use: (db: Database) => T): T {
  const db = new Sqlite(file, { fileMustExist: true });
  try {
    return use(db);
  } finally {
    db.close();
  }
}

// None of these rows is ever deleted, so a later state of an archive has them all.
const MARKS = `SELECT 'the round "' || label || '" of ' || strftime('%Y-%m-%d %H:%M:%f', date / 1000.0, 'unixepoch') FROM rounds
               UNION ALL SELECT 'warc/' || name FROM warc_files`;

/** Throws if the folder holds anything that the original lacks: another study, or a later state of this one. */
export function requireAncestor(original: Original, to: string): void {
  if (!existsSync(databaseFile(to))) return;
  const marksOf = (db: Database): string[] => db.prepare<[], string>(MARKS).pluck().all();
  const known = new Set(marksOf(original.db));
  let extra: string | undefined;
  try {
    extra = using(databaseFile(to), marksOf).find((mark) => !known.has(mark));
  } catch (error) {
    // A backup that cannot be read is only fit to be replaced.
    if (!/^SQLITE_(?:NOTADB|CORRUPT)/.test(errorCode(error) ?? '')) throw error;
  }
  if (extra === undefined) return;
  throw new InputError(
    `${to} has ${extra}, which ${original.dir} lacks.`,
    'It is another study, or a later state of this one, and was left as it is. Back up to another folder.',
  );
}

/** Brings a copy of an archive up to date, and verifies all of it before its database takes the place of the last one. */
export async function backUpArchive(original: Original, to: string, signal?: AbortSignal): Promise<ArchiveBackup> {
  mkdirSync(to, { recursive: true });
  const unlock = lock(to);
  const file = databaseFile(to);
  const draft = `${file}.part`;
  try {
    requireAncestor(original, to);
    let evidenceBytes = await copyEvidence(original, to, { signal });
    const databaseBytes = await copyDatabase(original, draft, signal);
    const verify = (): ReturnType<typeof verifyArchive> => using(draft, (db) => verifyArchive({ db, dir: to }));
    let found = verify();
    if (found.faults.length > 0) {
      const names = (faults: readonly string[], name: string): boolean => faults.some((each) => each.includes(name));
      const [inCopy, inOriginal] = [found.faults, verifyArchive(original).faults];
      const replaced = (name: string): boolean => names(inCopy, name) && !names(inOriginal, name);
      evidenceBytes += await copyEvidence(original, to, { signal, replaced });
      found = verify();
    }
    // Evidence that is damaged in both places is no reason to leave the new rounds without a backup.
    const isStored = !existsSync(file) || found.faults.every((fault) => fault.startsWith('warc/'));
    if (isStored) {
      for (const suffix of ['-wal', '-shm']) rmSync(file + suffix, { force: true });
      renameSync(draft, file);
      syncFolder(to);
    }
    return { evidenceBytes, databaseBytes, records: found.records, faults: found.faults, isStored };
  } finally {
    removeDatabase(draft);
    unlock();
  }
}
