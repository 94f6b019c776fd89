/** Measures time-outs. Unlike a `Clock` it has no date, so setting the system's clock does not disturb it. */
export interface Timer {
  /** Milliseconds since some fixed moment. */
  now(): number;
  /** Calls `run` once `ms` have passed, unless the function that it returns is called first. */
  after(ms: number, run: () => void, options?: { readonly keepsAlive?: boolean }): () => void;
}

/** Node fires a longer timer at once. */
const LONGEST = 2 ** 31 - 1;

export const systemTimer: Timer = {
  now: () => performance.now(),
  after(ms, run, options) {
    const timeout = setTimeout(run, Math.min(Math.ceil(ms), LONGEST));
    if (options?.keepsAlive === false) timeout.unref();
    return () => clearTimeout(timeout);
  },
};
