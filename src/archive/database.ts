// Opens an archive's database: for its one writer, who may make and migrate it, or for a reader, who does neither.
import { accessSync, constants, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Draft } from '../system/atomic-file.js';
import { SECOND } from '../system/duration.js';
import { RunError, errorCode, errorMessage } from '../system/errors.js';
import { Connection } from './connection.js';
import {
  APPLICATION_ID,
  FORMAT_VERSION,
  emptyDatabase,
  formatOf,
  migrate,
  missingPartOf,
  presentAsCurrent,
} from './schema.js';

const LOCK_TIMEOUT = 30 * SECOND;

export const databaseFile = (dir: string): string => join(dir, 'record.sqlite');
export const warcFolder = (dir: string): string => join(dir, 'warc');
export const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** SQLite's write-ahead log. It may hold commits that are not yet in the database's own file. */
const logFile = (dir: string): string => `${databaseFile(dir)}-wal`;

/** SQLite's code for an error without its detail: `SQLITE_IOERR` for `SQLITE_IOERR_SHMSIZE`. */
const kindOf = (error: unknown): string | undefined => errorCode(error)?.split('_', 2).join('_');

export const isDamage = (error: unknown): boolean => ['SQLITE_NOTADB', 'SQLITE_CORRUPT'].includes(kindOf(error) ?? '');

const isUnwritable = (error: unknown): boolean =>
  ['SQLITE_CANTOPEN', 'SQLITE_READONLY', 'SQLITE_IOERR', 'SQLITE_FULL'].includes(kindOf(error) ?? '');

const damaged = (dir: string, how: string, cause?: unknown): RunError =>
  new RunError(
    `The database ${databaseFile(dir)} is damaged: ${how}.`,
    'It was left as it is. Restore the folder from a backup.',
    { cause },
  );

/** Whether a database was ever made here. Throws where there is evidence but no record of it. */
export function hasDatabase(dir: string): boolean {
  // Unlike `existsSync`, this throws where we may not look, so that a closed folder is not taken for an empty one.
  if (statSync(databaseFile(dir), { throwIfNoEntry: false })) return true;
  const hasEvidence = existsSync(warcFolder(dir)) && readdirSync(warcFolder(dir)).length > 0;
  if (hasEvidence || existsSync(logFile(dir))) throw damaged(dir, 'the file is missing');
  return false;
}

/** Checks that a new connection leads to an archive that we understand, and sets it up. It is closed on any fault. */
function checked(db: Connection, dir: string, steps: { before?: string; after: () => void }): Connection {
  try {
    db.exec(steps.before ?? '');
    if (db.value('PRAGMA application_id') !== APPLICATION_ID) throw damaged(dir, 'it holds no study');
    if (formatOf(db) > FORMAT_VERSION) {
      throw new RunError(
        `The archive ${dir} has format ${formatOf(db)}, and this topictrail reads formats up to ${FORMAT_VERSION}.`,
        'Install a newer topictrail. The archive was left as it is.',
      );
    }
    const missing = missingPartOf(db);
    if (missing) throw damaged(dir, `it lacks ${missing}`);
    db.value('SELECT count(*) FROM rounds');
    steps.after();
    return db;
  } catch (error) {
    db.close();
    // Our own SQL fails here only where the tables are not those of the stated format.
    const isDamaged = isDamage(error) || kindOf(error) === 'SQLITE_ERROR';
    throw isDamaged ? damaged(dir, errorMessage(error), error) : error;
  }
}

/** The file appears whole or not at all, so that an empty one always means damage. */
function createDatabase(dir: string): void {
  const draft = new Draft(databaseFile(dir));
  const db = new Connection(draft.path);
  try {
    db.exec('PRAGMA page_size = 8192');
    migrate(db);
    db.exec('PRAGMA journal_mode = WAL');
  } finally {
    db.close();
  }
  draft.commit();
}

/** Makes the database if there is none, and migrates it if it is older. The caller must hold the archive's lock. */
export function openForWriting(dir: string): Connection {
  if (!hasDatabase(dir)) createDatabase(dir);
  const db = new Connection(databaseFile(dir), { fileMustExist: true, timeout: LOCK_TIMEOUT });
  return checked(db, dir, {
    after() {
      db.exec('PRAGMA synchronous = FULL');
      migrate(db);
    },
  });
}

/** One way to open a database for reading. */
interface ReadingMode {
  /** Parameters of SQLite's `file:` URI. */
  readonly parameters?: string;
  readonly setUp?: string;
  /** Only such a connection can remove the side files that it made. It is still barred from changing any row. */
  readonly isWritable?: true;
  /** A writer cannot tell that this reader is there, and so may overwrite what it is reading. */
  readonly isUnseen?: true;
}

function canWrite(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * The modes that fit a folder, the safest first. SQLite's readers and its writer meet in two side files, the log and
 * its index (`-wal` and `-shm`). On a read-only mount, in another user's folder or on a full disk, we cannot make them.
 */
function* readingModesFor(dir: string): Generator<ReadingMode> {
  const isLogEmpty = (): boolean => sizeOf(logFile(dir)) === 0;
  if (isLogEmpty() && canWrite(dir) && canWrite(databaseFile(dir))) yield { isWritable: true };
  if (existsSync(logFile(dir))) {
    yield {};
    // The index is there but cannot be filled, so SQLite builds one in memory.
    yield { parameters: 'readonly_shm=1' };
  }
  if (isLogEmpty()) {
    yield { parameters: 'immutable=1', isUnseen: true };
  } else if (!canWrite(dir)) {
    // The log was copied without its index. SQLite reads such a log only with a lock, so it is given
    // one that does nothing.
    const vfs = process.platform === 'win32' ? 'win32-none' : 'unix-none';
    yield { parameters: `vfs=${vfs}`, setUp: 'PRAGMA locking_mode = EXCLUSIVE;', isUnseen: true };
  }
}

/** A connection inside a read transaction, which shows the database as it was when it was opened. */
export interface ReadOnlyDatabase {
  readonly db: Connection;
  /** Throws if a writer may have overwritten part of what was read. */
  requireUndisturbed(): void;
}

function openInMode(dir: string, { parameters, setUp = '', isWritable, isUnseen }: ReadingMode): ReadOnlyDatabase {
  const file = databaseFile(dir);
  const modifiedAt = (): number | undefined => statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  const atFirst = modifiedAt();
  const name = parameters ? `${pathToFileURL(file).href}?${parameters}` : file;
  const db = new Connection(name, { readonly: !isWritable, fileMustExist: true, timeout: LOCK_TIMEOUT });
  return {
    db: checked(db, dir, { before: `${setUp} BEGIN`, after: () => presentAsCurrent(db) }),
    requireUndisturbed(): void {
      if (!isUnseen || modifiedAt() === atFirst) return;
      throw new RunError(
        `The archive ${dir} changed while it was being read, so the results may be wrong.`,
        'Run the command again.',
      );
    },
  };
}

/** Opens the database as it is, in whatever format and wherever it lies. Where there is none, it gives an empty one. */
export function openForReading(dir: string): ReadOnlyDatabase {
  if (!hasDatabase(dir)) {
    const db = emptyDatabase();
    db.exec('BEGIN');
    return { db, requireUndisturbed: (): void => {} };
  }
  let cause: unknown;
  for (const mode of readingModesFor(dir)) {
    try {
      return openInMode(dir, mode);
    } catch (error) {
      if (!isUnwritable(error)) throw error;
      cause = error;
    }
  }
  throw new RunError(
    `The database ${databaseFile(dir)} cannot be read: ${errorMessage(cause)}.`,
    'Check that you may read it and the files beside it, or copy the whole folder to a disk with free space.',
    { cause },
  );
}
