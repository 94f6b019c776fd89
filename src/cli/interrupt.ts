import { RunError } from '../system/errors.js';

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
