import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { RunError, errorCode, errorMessage } from '../system/errors.js';
import { APPLICATION_ID, FORMAT_VERSION, MIGRATIONS } from './schema.js';

export type Database = Sqlite.Database;

export const databaseFile = (dir: string): string => join(dir, 'record.sqlite');
export const warcFolder = (dir: string): string => join(dir, 'warc');

const damaged = (dir: string, how: string, cause?: unknown): RunError =>
  new RunError(
    `The database ${databaseFile(dir)} is damaged: ${how}.`,
    'It was left as it is. Restore the folder from a backup.',
    { cause },
  );

function migrate(db: Database): void {
  db.transaction(() => {
    for (const step of MIGRATIONS.slice(db.pragma('user_version', { simple: true }) as number)) db.exec(step);
    db.pragma(`application_id = ${APPLICATION_ID}`);
    db.pragma(`user_version = ${FORMAT_VERSION}`);
  }).immediate();
}

/** Whether a database was ever made here. Throws where there is evidence but no record of it. */
export function hasDatabase(dir: string): boolean {
  if (existsSync(databaseFile(dir))) return true;
  const hasEvidence = existsSync(warcFolder(dir)) && readdirSync(warcFolder(dir)).length > 0;
  if (hasEvidence || existsSync(`${databaseFile(dir)}-wal`)) throw damaged(dir, 'the file is missing');
  return false;
}

/** The file appears whole or not at all, so that an empty one always means damage. */
export function createDatabase(dir: string): void {
  const draft = `${databaseFile(dir)}.part`;
  for (const suffix of ['', '-journal', '-wal', '-shm']) rmSync(draft + suffix, { force: true });
  const db = new Sqlite(draft);
  db.pragma('page_size = 8192');
  migrate(db);
  db.pragma('journal_mode = WAL');
  db.close();
  renameSync(draft, databaseFile(dir));
}

/** Stands in for the database of a topic that has no round yet. */
export function emptyDatabase(): Database {
  const db = new Sqlite(':memory:');
  migrate(db);
  return db;
}

export function openDatabase(dir: string): Database {
  const db = new Sqlite(databaseFile(dir), { fileMustExist: true, timeout: 30_000 });
  try {
    if (db.pragma('application_id', { simple: true }) !== APPLICATION_ID) throw damaged(dir, 'it holds no study');
    const version = db.pragma('user_version', { simple: true }) as number;
    if (version > FORMAT_VERSION) {
      throw new RunError(
        `The archive ${dir} has format ${version}, and this topictrail reads formats up to ${FORMAT_VERSION}.`,
        'Install a newer topictrail. The archive was left as it is.',
      );
    }
    db.pragma('synchronous = FULL');
    if (version < FORMAT_VERSION) migrate(db);
    db.prepare('SELECT count(*) FROM rounds').get();
    return db;
  } catch (error) {
    db.close();
    throw /^SQLITE_(NOTADB|CORRUPT)/.test(errorCode(error) ?? '') ? damaged(dir, errorMessage(error), error) : error;
  }
}

/** A row with SQL's nulls as absent values. */
export function withoutNulls<T>(row: unknown): T {
  return Object.fromEntries(Object.entries(row as object).filter(([, value]) => value !== null)) as T;
}
