import { CommanderError } from 'commander';
import { InputError, RunError, TopictrailError, errorCode, errorMessage } from '../system/errors.js';
import { complain } from './output.js';

export const EXIT = { done: 0, failed: 1, badInput: 2, unfinished: 3 } as const;

const DISK_FULL = 'The disk is full. Free some space and run the command again: what was stored is safe.';
const NOT_PERMITTED = 'Check that this user may read and write there.';

const SYSTEM_ADVICE: Readonly<Record<string, string>> = {
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
  EFBIG: DISK_FULL,
  SQLITE_FULL: DISK_FULL,
  SQLITE_IOERR: 'The disk failed or is full. Fix that and run the command again: what was stored is safe.',
  SQLITE_CORRUPT: 'The archive is damaged. Run "topictrail verify", and restore it from a backup.',
  SQLITE_READONLY: NOT_PERMITTED,
  EACCES: NOT_PERMITTED,
  EPERM: NOT_PERMITTED,
  EROFS: NOT_PERMITTED,
  ENOENT: 'Check the path: its folder must exist.',
  EISDIR: 'Name a file, not a folder.',
};

function adviceFor(error: unknown): string | undefined {
  if (error instanceof TopictrailError) return error.advice;
  // SQLite's extended codes, such as SQLITE_IOERR_WRITE, add a suffix to the primary one.
  const code = errorCode(error)?.split('_', 2).join('_') ?? '';
  return SYSTEM_ADVICE[code] ?? 'This is a fault in topictrail. Set TOPICTRAIL_DEBUG=1 to see where, and report it.';
}

/** Says what went wrong and how to fix it, and returns the exit status. */
export function reportFailure(error: unknown): number {
  // Commander has already printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  const debugging = process.env.TOPICTRAIL_DEBUG !== undefined && error instanceof Error;
  complain(debugging ? (error.stack ?? error.message) : errorMessage(error), adviceFor(error));
  return error instanceof InputError ? EXIT.badInput : EXIT.failed;
}

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** Runs work with a signal that Ctrl-C or SIGTERM aborts. A second Ctrl-C ends the process at once, which is safe too. */
export async function interruptibly<T>(advice: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const interrupt = (): void => controller.abort(new RunError('Interrupted.', advice));
  for (const name of SIGNALS) process.once(name, interrupt);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}
