import { setTimeout } from 'node:timers/promises';
import { DAY } from './duration.js';

export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  /** Rejects if the signal aborts first. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  async sleep(ms, signal) {
    signal?.throwIfAborted();
    // A timer of more than 24.8 days overflows and fires at once.
    for (let left = ms; left > 0; left -= DAY) await setTimeout(Math.min(left, DAY), undefined, { signal });
  },
};

/** A clock that goes on from where it was if `clock` is set back, so that no wait grows by the difference. */
export function monotonic(clock: Clock): Clock {
  let lastRead = clock.now();
  let time = lastRead;
  return {
    now(): number {
      const read = clock.now();
      time = read >= time ? read : time + Math.max(0, read - lastRead);
      lastRead = read;
      return time;
    },
    sleep: (ms, signal) => clock.sleep(ms, signal),
  };
}

/** The day in UTC, as `2026-01-31`. */
export const isoDay = (time: number): string => new Date(time).toISOString().slice(0, 10);
