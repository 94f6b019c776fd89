import { InputError } from './errors.js';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: Readonly<Record<string, number>> = { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY };

export const DURATION = /^\s*(\d+(?:\.\d+)?|\.\d+)\s*(ms|s|m|h|d)\s*$/;

/** The milliseconds in a duration such as `1.5s`. */
export function parseDuration(text: string): number {
  const [, amount, unit = ''] = DURATION.exec(text) ?? [];
  const size = UNITS[unit];
  if (size === undefined) {
    throw new InputError(
      `"${text}" is not a duration.`,
      'Write a number and a unit (ms, s, m, h or d), such as "30s".',
    );
  }
  return Number(amount) * size;
}

/** A rough duration for people, such as `3 min`. */
export function formatDuration(ms: number): string {
  if (ms < 90 * SECOND) return `${Math.ceil(ms / SECOND)} s`;
  if (ms < 90 * MINUTE) return `${Math.round(ms / MINUTE)} min`;
  if (ms < 2 * DAY) return `${(ms / HOUR).toFixed(1)} h`;
  return `${Math.round(ms / DAY)} days`;
}
