// This folder holds what any program needs and knows nothing of the method: errors, the clock, durations, whole
// files, users' text, secrets, and text that is safe to print. Each file stands alone.

/** A fault that the user can fix. The command line prints it without a stack trace. */
export class TopictrailError extends Error {
  /** What to do about it. */
  readonly advice: string | undefined;

  constructor(message: string, advice?: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
    this.advice = advice;
  }
}

/** A bad flag, topic, query or input file. Nothing was changed. */
export class InputError extends TopictrailError {}

/** The work cannot go on. What was already stored is safe. */
export class RunError extends TopictrailError {}

/** Another process is writing to the topic's archive. */
export class BusyError extends RunError {}

export const errorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Node's or SQLite's code for an error, such as `ENOENT`. */
export const errorCode = (error: unknown): string | undefined =>
  error instanceof Object && 'code' in error && typeof error.code === 'string' ? error.code : undefined;

const DISK_FULL = 'The disk is full. Free some space and run the command again: what was stored is safe.';
const NOT_PERMITTED = 'Check that this user may read and write there.';

const DAMAGED_DATABASE =
  'A database is damaged. Delete the folder .cache, which is made again. If the error stays, the archive is damaged: ' +
  'restore it from a backup.';
const DAMAGED_FILE = 'A compressed file is damaged or cut short. Fetch it again, or restore it from a backup.';
const FILE_FOR_FOLDER = 'There is a file where a folder should be. Rename or remove it.';

const SYSTEM_ADVICE: Readonly<Record<string, string>> = {
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
  EFBIG: DISK_FULL,
  SQLITE_FULL: DISK_FULL,
  SQLITE_IOERR: 'The disk failed or is full. Fix that and run the command again: what was stored is safe.',
  SQLITE_CORRUPT: DAMAGED_DATABASE,
  SQLITE_NOTADB: DAMAGED_DATABASE,
  SQLITE_CANTOPEN: 'A file in the archive cannot be opened. Check that it is a file, and that this user may write it.',
  SQLITE_BUSY: 'Another program is using the archive. Close it, and run the command again.',
  SQLITE_READONLY: NOT_PERMITTED,
  EACCES: NOT_PERMITTED,
  EPERM: NOT_PERMITTED,
  EROFS: NOT_PERMITTED,
  ENOENT: 'Check the path: its folder must exist.',
  EISDIR: 'Name a file, not a folder.',
  ENOTDIR: FILE_FOR_FOLDER,
  EEXIST: FILE_FOR_FOLDER,
  ELOOP: 'A link leads back to itself. Remove it.',
  EIO: 'The disk could not be read or written. Check the disk, and restore any damaged file from a backup.',
  EMFILE: 'Too many files are open. Raise the limit, with "ulimit -n".',
  Z_DATA: DAMAGED_FILE,
  Z_BUF: DAMAGED_FILE,
};

/** What to do about an error: its own advice, or ours for an error of the system, SQLite or zlib. */
export function adviceFor(error: unknown): string | undefined {
  if (error instanceof TopictrailError) return error.advice;
  // Longer codes, such as SQLITE_IOERR_WRITE, only add detail to their first two parts.
  return SYSTEM_ADVICE[errorCode(error)?.split('_', 2).join('_') ?? ''];
}
