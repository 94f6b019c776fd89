import { Cron } from 'croner';
import { IANAZone } from 'luxon';
import { DAY, DURATION, HOUR, MINUTE, SECOND, parseDuration } from '../system/duration.js';
import { InputError, errorMessage } from '../system/errors.js';
import { nearest } from '../system/nearest.js';
import { counted } from '../system/printable.js';

export type CalendarUnit = 'year' | 'month' | 'week' | 'day';

/** A period keeps to the calendar and the local clock. An interval is elapsed time. */
export type Schedule =
  | { readonly kind: 'period'; readonly count: number; readonly unit: CalendarUnit }
  | { readonly kind: 'interval'; readonly ms: number }
  | { readonly kind: 'cron'; readonly pattern: string };

const NAMED: ReadonlyMap<string, string> = new Map([
  ['yearly', '1 year'],
  ['annually', '1 year'],
  ['quarterly', '3 months'],
  ['monthly', '1 month'],
  ['weekly', '1 week'],
  ['daily', '1 day'],
  ['hourly', '1h'],
]);

const FORMS =
  'Write yearly, monthly, weekly or daily; a period such as "6 months"; an interval such as "12h" or "15m" ' +
  '(minutes); or a cron expression such as "30 2 * * MON".';

export const cronIn = (pattern: string, timezone: string): Cron => new Cron(pattern, { timezone, mode: '5-part' });

function parseCron(pattern: string): Schedule {
  let next: Date | null;
  try {
    next = cronIn(pattern, 'UTC').nextRun(new Date(0));
  } catch (error) {
    throw new InputError(
      `"${pattern}" is not a cron expression: ${errorMessage(error).replace(/^\w+: /, '')}`,
      'Give five fields: minute, hour, day of the month, month and day of the week, as in "30 2 * * MON".',
    );
  }
  if (!next) throw new InputError(`"${pattern}" names a day that never comes.`, 'Check the day and the month.');
  return { kind: 'cron', pattern };
}

export function parseSchedule(typed: string): Schedule {
  const tidy = typed.trim().replace(/\s+/g, ' ');
  const text = NAMED.get(tidy.toLowerCase()) ?? tidy.replace(/^every /i, '');
  const [, count, unit] = /^([1-9]\d{0,2}) ?(year|month|week|day)s?$/.exec(text.toLowerCase()) ?? [];
  if (unit) return { kind: 'period', count: Number(count), unit: unit as CalendarUnit };
  if (DURATION.test(text)) {
    const ms = Math.round(parseDuration(text));
    if (ms >= SECOND && ms <= 36_500 * DAY) return { kind: 'interval', ms };
    throw new InputError(`The interval "${tidy}" is not between a second and a century.`, FORMS);
  }
  // Croner would take text with a colon for a single date.
  if (/^@\w+$|^[\d*][^ :]*( [^ :]+){3,}$/.test(text)) return parseCron(text);
  const close = nearest(text, NAMED.keys());
  throw new InputError(`"${tidy}" is not a schedule.`, close ? `Did you mean "${close}"?` : FORMS);
}

const ELAPSED = [
  [DAY, 'day'],
  [HOUR, 'hour'],
  [MINUTE, 'minute'],
] as const;

const every = (count: number, unit: string): string => `every ${count === 1 ? unit : counted(count, unit)}`;

/** A schedule in plain words, such as `every 6 months`. */
export function describeSchedule(schedule: Schedule): string {
  if (schedule.kind === 'period') return every(schedule.count, schedule.unit);
  if (schedule.kind === 'cron') {
    const words = cronIn(schedule.pattern, 'UTC').describe() ?? schedule.pattern;
    return words.charAt(0).toLowerCase() + words.slice(1).replace(/\.$/, '');
  }
  const [size, unit] = ELAPSED.find(([each]) => schedule.ms % each === 0) ?? [SECOND, 'second'];
  return every(schedule.ms / size, unit);
}

export function checkTimeZone(name: string): void {
  if (IANAZone.isValidZone(name)) return;
  const zones = Intl.supportedValuesOf('timeZone');
  const city = `/${name.trim().replaceAll(' ', '_').toLowerCase()}`;
  const close = zones.find((zone) => zone.toLowerCase().endsWith(city)) ?? nearest(name, zones);
  throw new InputError(
    `"${name}" is not a time zone.`,
    close ? `Did you mean "${close}"?` : 'Name a region and a city, such as "Europe/Berlin", or "UTC".',
  );
}
