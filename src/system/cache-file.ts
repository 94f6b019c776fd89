import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';

/** SQLite's name for a file that it deletes when it is closed. */
const TEMPORARY = '';

function openAt(file: string, schema: string): Sqlite.Database {
  const db = new Sqlite(file);
  try {
    return db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; ${schema}`);
  } catch (error) {
    db.close();
    throw error;
  }
}

/**
 * Opens a database of derived data, which can always be made again. So a damaged one is replaced, and where the folder
 * cannot be written, a temporary file takes its place.
 */
export function openCacheFile(file: string, schema: string): Sqlite.Database {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(join(dirname(file), '.gitignore'), '*\n');
    try {
      return openAt(file, schema);
    } catch {
      for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true });
      return openAt(file, schema);
    }
  } catch {
    return openAt(TEMPORARY, schema);
  }
}
