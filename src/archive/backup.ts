import { createReadStream, createWriteStream, existsSync, mkdirSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Draft, syncFolder, withDraft } from '../system/atomic-file.js';
import { InputError } from '../system/errors.js';
import { Connection } from './connection.js';
import { databaseFile, hasDatabase, isDamage, sizeOf, warcFolder } from './database.js';
import { lock } from './lock.js';
import { presentAsCurrent } from './schema.js';
import { verifyArchive, type Verification } from './verify.js';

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

/** The archive to copy. Its connection is inside a read transaction, so it shows one moment. */
interface Original {
  readonly db: Connection;
  readonly dir: string;
}

interface EvidenceCopyOptions {
  readonly signal?: AbortSignal;
  /** The files to copy again from their start. Each takes the old copy's place only when it is complete. */
  readonly replace?: readonly string[];
}

const COPY_BUFFER_BYTES = 1024 * 1024;

// None of these rows is ever deleted, so a later state of an archive has them all. An unfinished past round is left
// out, since its label will change.
const CONTENTS = `
  SELECT 'the round "' || coalesce(d.label, r.label) || '" of ' || strftime('%Y-%m-%d %H:%M:%f', date / 1000.0, 'unixepoch')
  FROM rounds r LEFT JOIN discards d ON d.round = r.id
  WHERE past IS NULL OR closed_at IS NOT NULL
  UNION ALL SELECT 'warc/' || name FROM warc_files`;

function withCopiedDatabase<T>(file: string, use: (db: Connection) => T): T {
  const db = new Connection(file, { fileMustExist: true });
  try {
    presentAsCurrent(db);
    return use(db);
  } finally {
    db.close();
  }
}

async function copyDatabase({ db }: Original, file: string, signal?: AbortSignal): Promise<void> {
  await db.copyTo(file, signal);
  const handle = await open(file, 'r+');
  await handle.sync().finally(() => handle.close());
}

/** Copies the committed bytes that the copy lacks, and returns how many. WARC files only ever grow. */
async function copyEvidence(original: Original, to: string, options: EvidenceCopyOptions): Promise<number> {
  const { signal, replace = [] } = options;
  const files = original.db.rows<{ name: string; length: number }>('SELECT name, length FROM warc_files');
  let copied = 0;
  mkdirSync(warcFolder(to), { recursive: true });
  for (const { name, length } of files) {
    const source = join(warcFolder(original.dir), name);
    const target = join(warcFolder(to), name);
    const isReplaced = replace.includes(name);
    const start = isReplaced ? 0 : sizeOf(target);
    // A missing original is for verification to report.
    if (start >= length || !existsSync(source)) continue;
    const appendTo = (path: string): Promise<void> =>
      pipeline(
        createReadStream(source, { start, end: length - 1, highWaterMark: COPY_BUFFER_BYTES }),
        createWriteStream(path, { flags: 'a', flush: true }),
        { signal },
      );
    await (isReplaced ? withDraft(target, appendTo) : appendTo(target));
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

/** Throws if the folder holds anything that the original lacks: another study, or a later state of this one. */
function requireEarlierState(original: Original, to: string): void {
  if (!existsSync(databaseFile(to))) return;
  const contentsOf = (db: Connection): string[] => [...db.eachValue<string>(CONTENTS)];
  const known = new Set(contentsOf(original.db));
  let extra: string | undefined;
  try {
    extra = withCopiedDatabase(databaseFile(to), contentsOf).find((item) => !known.has(item));
  } catch (error) {
    // A backup that cannot be read is only fit to be replaced.
    if (!isDamage(error)) throw error;
  }
  if (extra === undefined) return;
  throw new InputError(
    `${to} has ${extra}, which ${original.dir} lacks.`,
    'It is another study, or a later state of this one, and was left as it is. Back up to another folder.',
  );
}

/**
 * Brings a copy of an archive up to date, and verifies all of it before its database takes the place of the last
 * one.
 */
export async function backUpArchive(
  original: Original,
  to: string,
  signal?: AbortSignal,
): Promise<ArchiveBackup | undefined> {
  if (!hasDatabase(original.dir)) {
    requireEarlierState(original, to);
    return undefined;
  }
  mkdirSync(to, { recursive: true });
  const unlock = lock(to);
  const file = databaseFile(to);
  const draft = new Draft(file);
  const verifyCopy = (): Verification => withCopiedDatabase(draft.path, (db) => verifyArchive(db, to));
  try {
    requireEarlierState(original, to);
    let evidenceBytes = await copyEvidence(original, to, { signal });
    await copyDatabase(original, draft.path, signal);
    const databaseBytes = sizeOf(draft.path);
    let copy = verifyCopy();
    if (copy.damagedFiles.length > 0) {
      const damagedInOriginal = verifyArchive(original.db, original.dir).damagedFiles;
      const replace = copy.damagedFiles.filter((name) => !damagedInOriginal.includes(name));
      evidenceBytes += await copyEvidence(original, to, { signal, replace });
      copy = verifyCopy();
    }
    // Evidence that is damaged in both places is no reason to leave the new rounds without a backup.
    const isStored = copy.isDatabaseSound || !existsSync(file);
    if (isStored) {
      for (const suffix of ['-wal', '-shm']) rmSync(file + suffix, { force: true });
      draft.commit();
    }
    return { evidenceBytes, databaseBytes, records: copy.records, faults: copy.faults, isStored };
  } finally {
    draft.discard();
    unlock();
  }
}
