import { DateTime, Info, type TokenParser } from 'luxon';
import { DAY } from '../system/duration.js';
import { DATE_ORDERS, type DateOrder } from './date-order.js';

/** The time that a text means under each order in which it is a real date. */
export type PossibleDates = Partial<Record<DateOrder, number>>;

const LOCALE = { locale: 'en-US', zone: 'utc' };
const LONGEST_DATE = 60;
const YEARS = { first: 1900, last: 2199 };
const MONTH_LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl'];

/** Reads a text by the first of some luxon formats that fits it. */
function parserOf(...formats: string[]): (text: string) => DateTime | undefined {
  let parsers: TokenParser[] | undefined;
  return (text) => {
    parsers ??= formats.map((format) => DateTime.buildFormatParser(format, LOCALE));
    for (const parser of parsers) {
      const date = DateTime.fromFormatParser(text, parser, LOCALE);
      if (date.isValid && date.year >= YEARS.first && date.year <= YEARS.last) return date;
    }
    return undefined;
  };
}

// A day's parts are given to these with one space between them, whatever stood there.
const IN_NUMBERS = ['yyyy M d', 'yyyy M', 'yyyy', 'yyyyMMdd', 'M yyyy'];
const WITH_A_MONTH_NAME = ['d MMM yy', 'MMM d yy', 'MMM yyyy', 'yyyy MMM', 'yyyy MMM d'];
const inOneOrder = parserOf(...IN_NUMBERS, ...WITH_A_MONTH_NAME);
const dayFirst = parserOf('d M yy');
const monthFirst = parserOf('M d yy');

// A time is given to this after the day `2000 `, and with no space in it.
const CLOCKS = ['H:mm', 'H:mm:ss', 'H:mm:ss.u', 'h:mma', 'h:mm:ssa', 'h:mm:ss.ua'];
const timeIn2000 = parserOf(...CLOCKS.flatMap((clock) => ['', 'Z', 'ZZZ'].map((zone) => `yyyy ${clock}${zone}`)));

const SERIAL_OF_1970 = 25_569;
/** A spreadsheet's day number, from 1982 to 2091. */
const SERIAL = /^[3-6]\d{4}(?:[.,]\d+)?$/;

/** The time of a spreadsheet's day number. */
export const dateOfSerial = (serial: number): number => Math.round((serial - SERIAL_OF_1970) * DAY);

/** The English short name of the month whose name, in any of the languages, starts with `word`. */
function englishMonth(word: string): string {
  for (const locale of MONTH_LANGUAGES) {
    const names = Info.months('long', { locale }).map((name) => name.toLowerCase());
    const [name, other] = names.filter((each) => each.startsWith(word));
    if (name && !other) return Info.months('short', LOCALE)[names.indexOf(name)] ?? word;
  }
  return word;
}

/** Weekdays, the endings of ordinals, and the "of" in "4th of March" and "4 de marzo". */
const FILLER = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b/g;

const inBothOrders = (time: number): PossibleDates => ({ 'day-first': time, 'month-first': time });

function possibleDays(text: string): PossibleDates {
  if (SERIAL.test(text)) return inBothOrders(dateOfSerial(Number(text.replace(',', '.'))));
  const parts = text
    .replace(FILLER, '')
    .replace(/\p{sc=Latin}{3,}/gu, (word) => ` ${englishMonth(word)} `)
    .replace(/[-/.,'_ 年月日년월일]+/g, ' ')
    .trim();
  // Whoever writes a date with dots puts the day first.
  const certain = inOneOrder(parts) ?? (text.includes('.') ? dayFirst(parts) : undefined);
  if (certain) return inBothOrders(certain.toMillis());
  return { 'day-first': dayFirst(parts)?.toMillis(), 'month-first': monthFirst(parts)?.toMillis() };
}

/** The milliseconds from midnight in UTC to a time of day, which may name its zone. */
function sinceMidnight(text: string): number | undefined {
  const bare = text.replace(/\s|z|utc|gmt|(?<=[apm])\./g, '').replace(',', '.');
  return timeIn2000(`2000 ${bare}`)?.diff(DateTime.utc(2000)).toMillis();
}

const WAYBACK_STAMP = /^(\d{8})t?(\d\d)(\d\d)(\d\d)z?$/;
const DAY_AND_TIME = /^(.*?)(?:t|,? (?:at )?)(\d\d?:\d\d.*)$/;

/** Reads a date in any usual spelling. A year or a month means its first day, and a time with no zone is in UTC. */
export function readDate(cell: string): PossibleDates {
  if (cell.length > LONGEST_DATE) return {};
  const text = cell.normalize('NFKC').toLowerCase().replace(WAYBACK_STAMP, '$1 $2:$3:$4');
  const [, day = text, time] = DAY_AND_TIME.exec(text) ?? [];
  const offset = time === undefined ? 0 : sinceMidnight(time);
  if (offset === undefined) return {};

  const days = possibleDays(day.trim());
  const dates: PossibleDates = {};
  for (const order of DATE_ORDERS) if (days[order] !== undefined) dates[order] = days[order] + offset;
  return dates;
}
