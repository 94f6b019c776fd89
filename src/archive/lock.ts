import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { BusyError, errorCode } from '../system/errors.js';

/**
 * Takes an archive's one writer's lock, and returns the function that frees it. The lock is the operating system's,
 * held through SQLite, so it works on every platform and ends with its process.
 */
export function lock(dir: string, file = 'lock'): () => void {
  // The short wait lets one of two simultaneous callers win, where both would otherwise give way.
  const holder = new Sqlite(join(dir, file), { timeout: 250 });
  try {
    holder.pragma('journal_mode = MEMORY');
    holder.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    holder.close();
    if (errorCode(error) !== 'SQLITE_BUSY') throw error;
    throw new BusyError(
      `Another topictrail process is already writing to "${basename(dir)}".`,
      'Wait for it to end, or stop it: its lock goes with it. Reports and exports work meanwhile.',
    );
  }
  return () => void holder.close();
}

/** Whether a writer holds the lock. It only reads the lock's file, so it neither takes the lock nor needs to write. */
export function isBeingWritten(dir: string): boolean {
  if (!existsSync(join(dir, 'lock'))) return false;
  let file: Sqlite.Database | undefined;
  try {
    file = new Sqlite(join(dir, 'lock'), { readonly: true, timeout: 0 });
    file.pragma('user_version');
    return false;
  } catch (error) {
    return errorCode(error) === 'SQLITE_BUSY';
  } finally {
    file?.close();
  }
}
