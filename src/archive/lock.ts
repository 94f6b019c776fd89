// An archive has one writer at a time. Its lock is the operating system's, held through an empty SQLite file, so it
// works on every platform and ends with its process.
import { truncateSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BusyError, errorCode } from '../system/errors.js';
import { Connection } from './connection.js';
import { isDamage } from './database.js';

const WRITER_LOCK = 'lock';
/** The short wait lets one of two simultaneous callers win, where both would otherwise give way. */
const LOCK_TIMEOUT = 250;

/** Takes a lock in an archive's folder, and returns the function that frees it. */
export function lock(dir: string, file = WRITER_LOCK): () => void {
  const holder = new Connection(join(dir, file), { timeout: LOCK_TIMEOUT });
  try {
    holder.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    holder.close();
    if (isDamage(error)) {
      // The file holds nothing, so emptying it repairs it.
      truncateSync(join(dir, file));
      return lock(dir, file);
    }
    if (errorCode(error) !== 'SQLITE_BUSY') throw error;
    throw new BusyError(
      `Another topictrail process is already writing to "${basename(dir)}".`,
      'Wait for it to end, or stop it: its lock goes with it. Reports and exports work meanwhile.',
    );
  }
  return () => holder.close();
}

/** Whether a writer holds the lock. It only reads the lock's file, so it neither takes the lock nor needs to write. */
export function isBeingWritten(dir: string): boolean {
  let file: Connection | undefined;
  try {
    file = new Connection(join(dir, WRITER_LOCK), { readonly: true, timeout: 0 });
    file.value('PRAGMA user_version');
    return false;
  } catch (error) {
    return errorCode(error) === 'SQLITE_BUSY';
  } finally {
    file?.close();
  }
}
