import { CommanderError } from 'commander';
import { InputError, RunError, TopictrailError, adviceFor, errorMessage } from '../system/errors.js';
import { complain } from './output.js';

export const EXIT = { done: 0, failed: 1, badInput: 2, unfinished: 3 } as const;

const OUR_FAULT = 'This is a fault in topictrail. Set TOPICTRAIL_DEBUG=1 to see where, and report it.';

/** Says what went wrong and how to fix it, and returns the exit status. */
export function reportFailure(error: unknown): number {
  // Commander has already printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  const debugging = process.env.TOPICTRAIL_DEBUG !== undefined && error instanceof Error;
  complain(
    debugging ? (error.stack ?? error.message) : errorMessage(error),
    error instanceof TopictrailError ? error.advice : (adviceFor(error) ?? OUR_FAULT),
  );
  return error instanceof InputError ? EXIT.badInput : EXIT.failed;
}

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/**
 * Runs work with a signal that Ctrl-C or SIGTERM aborts. A second Ctrl-C ends the process at once, which is safe too.
 */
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
