import { DateTime } from 'luxon';
import { DEFAULT_TIME_ZONE } from '../../view.js';

export const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'] as const;

/** A moment on the clocks of one time zone. */
export interface LocalTime {
  /** Such as 2024-01-31. */
  readonly day: string;
  /** A place in `WEEKDAYS`. */
  readonly weekday: number;
  readonly hour: number;
}

const onClock = (time: DateTime): LocalTime => ({
  day: time.toISODate() ?? '',
  weekday: time.weekday - 1,
  hour: time.hour,
});

export const localTime = (time: number, zone = DEFAULT_TIME_ZONE): LocalTime =>
  onClock(DateTime.fromMillis(time, { zone }));

/** The hours or days that a stretch of time touches, each with how much of the stretch lies in it. */
export function* split(
  from: number,
  to: number,
  unit: 'hour' | 'day',
  zone = DEFAULT_TIME_ZONE,
): Iterable<LocalTime & { length: number }> {
  while (from < to) {
    const time = DateTime.fromMillis(from, { zone });
    const end = Math.min(to, Math.max(from, time.endOf(unit).toMillis()) + 1);
    yield { ...onClock(time), length: end - from };
    from = end;
  }
}
