import { DateTime } from 'luxon';
import { isOpen, type Round, type TimeSpan } from '../../model/facts.js';
import { InputError } from '../../system/errors.js';

export type Every = 'yearly' | 'monthly';

/** A year or a month, in UTC. */
export interface Period extends TimeSpan {
  readonly label: string;
  /** Its middle: the date of its round, and the time near which a capture is chosen. */
  readonly date: number;
}

export interface PeriodRange {
  /** A year such as `2015`, or a month such as `2015-06`. */
  readonly from: string;
  /** The default is the last period that has ended. */
  readonly to?: string;
  readonly every?: Every;
}

/** The oldest captures in the large archives are from 1996, and a few come from just before. */
const FIRST_YEAR = 1991;

const UNITS = {
  yearly: { unit: 'year', format: 'yyyy' },
  monthly: { unit: 'month', format: 'yyyy-MM' },
} as const;

/** The year or the month that the text names. */
function spanIn(text: string, flag: string, every: Every): { start: DateTime; end: DateTime } {
  const [, year, month] = /^(\d{4})(?:[-/.](\d\d?))?$/.exec(text.trim()) ?? [];
  const start = year && DateTime.utc(Number(year), Number(month ?? 1));
  if (!start || !start.isValid || start.year < FIRST_YEAR) {
    throw new InputError(
      `${flag} cannot be "${text}".`,
      `Write a year from ${FIRST_YEAR} on, such as 2015, or a month, such as 2015-06.`,
    );
  }
  if (month !== undefined && every === 'yearly') {
    throw new InputError(`${flag} names a month, and the rounds are yearly.`, 'Write a year, or add --every monthly.');
  }
  return { start, end: start.endOf(month === undefined ? 'year' : 'month') };
}

/** The periods of a range that have ended by `now`, and whether the range went further. */
export function periodsIn(range: PeriodRange, now: number): { periods: Period[]; wasCut: boolean } {
  const { every = 'yearly' } = range;
  const { unit, format } = UNITS[every];
  const first = spanIn(range.from, '--from', every).start;
  const end = range.to === undefined ? now : spanIn(range.to, '--to', every).end.toMillis();
  if (range.to !== undefined && end < first.toMillis()) {
    throw new InputError(`--to ${range.to} comes before --from ${range.from}.`, 'Name the earlier one first.');
  }
  const periods: Period[] = [];
  for (let start = first; start.endOf(unit).toMillis() <= Math.min(end, now); start = start.plus({ [unit]: 1 })) {
    const from = start.toMillis();
    const to = start.endOf(unit).toMillis();
    periods.push({ label: start.setLocale('en').toFormat(format), from, to, date: (from + to + 1) / 2 });
  }
  if (periods.length === 0) {
    throw new InputError(
      `No ${unit} from ${range.from} on has ended yet.`,
      'A past round needs a period that is over.',
    );
  }
  return { periods, wasCut: end > now };
}

export const isRoundOf = ({ from, to }: Period, { past }: Round): boolean => past?.from === from && past.to === to;

/** Why a period can have no past round beside these rounds. Two rounds of one time would have no true order. */
export function obstacleTo(period: Period, rounds: readonly Round[]): string | undefined {
  for (const round of rounds.filter((each) => !isRoundOf(period, each))) {
    const { from, to } = round.past ?? { from: round.date, to: round.date };
    if (from <= period.to && to >= period.from) return `the round "${round.label}" already covers some of that time`;
    if (round.label === period.label) return `another round has the label "${round.label}"`;
    if (isOpen(round) && round.date < period.from) return `the earlier round "${round.label}" is unfinished`;
  }
  return undefined;
}
