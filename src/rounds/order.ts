// Rounds count in the order of their dates. A wrong date would reverse a study, so that loss looked like growth.
import type { Round } from '../model/facts.js';
import { isoDay } from '../system/clock.js';
import { HOUR } from '../system/duration.js';
import { InputError } from '../system/errors.js';

/** A date without a time is read as midnight in UTC, and today begins up to 14 hours earlier in other zones. */
const EARLIEST_ZONE = 14 * HOUR;

const minuteOf = (time: number): string => `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;

/** For a round that is to be imported. */
export function requireNotInFuture({ label, date }: Pick<Round, 'label' | 'date'>, now: number): void {
  if (date <= now + EARLIEST_ZONE) return;
  throw new InputError(
    `The round "${label}" is dated ${isoDay(date)}, which is in the future: today is ${isoDay(now)}.`,
    "Correct the date in the file, or this computer's clock.",
  );
}

/** For collecting: what is collected now must come after every round that is stored. */
export function requireClockAfter(rounds: readonly Round[], now: number): void {
  const ahead = rounds.findLast(({ date }) => date > now);
  if (!ahead) return;
  throw new InputError(
    `The round "${ahead.label}" is dated ${minuteOf(ahead.date)}, which is in the future: ` +
      `this computer's clock says ${minuteOf(now)}. No round can be collected before that date.`,
    'Set the clock if it is wrong. If the round\'s date is wrong, leave it out with "topictrail discard NAME ROUND".',
  );
}
