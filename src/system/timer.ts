/**
 * Measures time-outs. Unlike a `Clock` it has no date, so setting the system's clock does not disturb it. It stands
 * still while this process does, so the time for which the computer slept never counts against a server.
 */
export interface Timer {
  /** Milliseconds since some fixed moment. */
  now(): number;
  /** How many times this process has stood still: the computer slept, or the process was paused. */
  sleeps(): number;
  /** Calls `run` once `ms` have passed, unless the function that it returns is called first. */
  after(ms: number, run: () => void, options?: { readonly keepsAlive?: boolean }): () => void;
}

/** Node fires a longer timer at once. */
const LONGEST = 2 ** 31 - 1;
const TICK = 250;
/** A longer time between two ticks shows that the process stood still. */
const LONGEST_GAP = 1000;

class AwakeTimer implements Timer {
  private ticker: NodeJS.Timeout | undefined;
  private lastTick = { elapsed: 0, date: 0 };
  private timeAsleep = 0;
  private sleepCount = 0;

  now(): number {
    return this.tick() - this.timeAsleep;
  }

  sleeps(): number {
    this.tick();
    return this.sleepCount;
  }

  after(ms: number, run: () => void, options?: { readonly keepsAlive?: boolean }): () => void {
    const deadline = this.now() + ms;
    let timeout: NodeJS.Timeout;
    const wait = (left: number): void => {
      timeout = setTimeout(onTimeout, Math.min(Math.ceil(left), LONGEST));
      if (options?.keepsAlive === false) timeout.unref();
    };
    const onTimeout = (): void => {
      const left = deadline - this.now();
      if (left > 0) wait(left);
      else run();
    };
    wait(ms);
    return () => clearTimeout(timeout);
  }

  private tick(): number {
    const elapsed = performance.now();
    const date = Date.now();
    if (this.ticker) {
      const gap = elapsed - this.lastTick.elapsed;
      if (gap > LONGEST_GAP) this.timeAsleep += gap - TICK;
      // On Linux `performance.now` itself stops during sleep, and only the date shows the gap.
      if (Math.max(gap, date - this.lastTick.date) > LONGEST_GAP) this.sleepCount += 1;
    }
    this.ticker ??= setInterval(() => this.tick(), TICK).unref();
    this.lastTick = { elapsed, date };
    return elapsed;
  }
}

export const systemTimer: Timer = new AwakeTimer();
