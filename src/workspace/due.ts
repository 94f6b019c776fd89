import { DateTime } from 'luxon';
import { DAY } from '../system/duration.js';
import { hasEvidence, isLive, isPast, type Round } from '../model/facts.js';
import { cronIn, parseSchedule } from './schedule.js';

export interface Timetable {
  readonly schedule?: string;
  readonly timeZone: string;
}

type Dated = Pick<Round, 'date' | 'origin' | 'closedAt'>;

/**
 * The first time after `after` that the schedule names. Periods and intervals count from `first`, so they never drift.
 */
function timeAfter(text: string, zone: string, first: number, after: number): number {
  const schedule = parseSchedule(text);
  if (schedule.kind === 'cron') return cronIn(schedule.pattern, zone).nextRun(new Date(after))?.getTime() ?? Infinity;
  if (schedule.kind === 'interval') return first + (Math.floor((after - first) / schedule.ms) + 1) * schedule.ms;

  const { count, unit } = schedule;
  const start = DateTime.fromMillis(first, { zone });
  const anniversary = (nth: number): number => start.plus({ [unit]: nth * count }).toMillis();
  let nth = Math.floor(DateTime.fromMillis(after, { zone }).diff(start, unit).as(unit) / count);
  while (anniversary(nth) <= after) nth++;
  return anniversary(nth);
}

/** An imported round often has a day and no time. That is a day of the user's calendar, not an instant in Greenwich. */
function startOf(round: Dated, zone: string): number {
  const { date } = round;
  if (hasEvidence(round) || date % DAY !== 0) return date;
  return DateTime.fromMillis(date, { zone: 'utc' }).setZone(zone, { keepLocalTime: true }).toMillis();
}

/**
 * A round that ran or stood open past a due date serves for that date too. An import's end is only when it was
 * imported.
 */
const endOf = (round: Dated, zone: string): number =>
  Math.max(startOf(round, zone), isLive(round) ? (round.closedAt ?? 0) : -Infinity);

/** A late round also serves for the next due date, if less than this share of a period is left until then. */
const SHORTEST_SHARE_OF_PERIOD = 1 / 4;

/**
 * When the round after these closed ones is due: `now` if there is none yet, and never without a schedule. However many
 * due dates have been missed, one round makes up for them all.
 */
export function nextDue(timetable: Timetable, rounds: readonly Dated[], now: number): number | undefined {
  const { schedule, timeZone } = timetable;
  if (schedule === undefined) return undefined;
  // A backfill must not move the due dates.
  const counted = rounds.filter((round) => !isPast(round));
  const [first] = counted;
  const last = counted.at(-1);
  if (!first || !last) return now;
  const dueAfter = (time: number): number => timeAfter(schedule, timeZone, startOf(first, timeZone), time);
  const next = dueAfter(endOf(last, timeZone));

  const previous = counted.at(-2);
  const wasDue = previous !== undefined && isLive(last) && dueAfter(endOf(previous, timeZone)) <= last.date;
  const isTooSoon = wasDue && next - last.date < SHORTEST_SHARE_OF_PERIOD * shortestGap(timetable, last.date);
  return isTooSoon ? dueAfter(next) : next;
}

const DUE_DATES_COMPARED = 10;

/** The shortest time between the next few due dates, or Infinity without a schedule. */
export function shortestGap({ schedule, timeZone }: Timetable, now: number): number {
  if (schedule === undefined) return Infinity;
  const times = [timeAfter(schedule, timeZone, now, now)];
  while (times.length < DUE_DATES_COMPARED) times.push(timeAfter(schedule, timeZone, now, times.at(-1) ?? now));
  return Math.min(...times.slice(1).map((time, place) => time - (times[place] ?? 0)));
}

/** A time as a person in that zone reads it: `2027-03-14 03:30 EDT`. */
export const localTime = (time: number, zone: string): string =>
  DateTime.fromMillis(time, { zone, locale: 'en' }).toFormat('yyyy-MM-dd HH:mm ZZZZ');
