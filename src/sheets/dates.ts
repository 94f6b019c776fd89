import { DAY, MINUTE, SECOND } from '../system/duration.js';

export const DATE_ORDERS = ['day-first', 'month-first'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** The time that a text means under each order in which it is a real date. */
export type DateReadings = Partial<Record<DateOrder, number>>;

const SERIAL_OF_1970 = 25_569;

/** The time of a spreadsheet's day number. */
export const dateOfSerial = (serial: number): number => Math.round((serial - SERIAL_OF_1970) * DAY);
export const serialOfDate = (time: number): number => time / DAY + SERIAL_OF_1970;

const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl'];

function monthNamed(word: string): number {
  for (const language of word.length < 3 ? [] : LANGUAGES) {
    const format = new Intl.DateTimeFormat(language, { month: 'long', timeZone: 'UTC' });
    const names = Array.from({ length: 12 }, (_, month) => format.format(Date.UTC(2000, month)).toLowerCase());
    const [name, other] = names.filter((each) => each.startsWith(word));
    if (name && !other) return names.indexOf(name) + 1;
  }
  return NaN;
}

function dayAt(yearText = '', month = 1, day = 1): number | undefined {
  const short = Number(yearText);
  const year = yearText.length === 2 ? short + (short < 70 ? 2000 : 1900) : short;
  const date = new Date(Date.UTC(year, month - 1, day));
  const isReal = year >= 1900 && year < 2200 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return isReal ? date.getTime() : undefined;
}

const either = (time: number | undefined): DateReadings => ({ 'day-first': time, 'month-first': time });

function readDay(text: string): DateReadings {
  const yearFirst =
    /^(\d{4})(?:(?:[-/.年년]\s?)(\d\d?)(?:(?:[-/.月월]\s?)(\d\d?)[日일.]?|[月월])?|[年년])?$/.exec(text) ??
    /^(\d{4})(\d\d)(\d\d)$/.exec(text);
  if (yearFirst) return either(dayAt(yearFirst[1], Number(yearFirst[2] ?? 1), Number(yearFirst[3] ?? 1)));
  if (/^[3-6]\d{4}(?:[.,]\d+)?$/.test(text)) return either(dateOfSerial(Number(text.replace(',', '.'))));
  const [, month, ofYear] = /^(\d\d?)[-/.](\d{4})$/.exec(text) ?? [];
  if (month) return either(dayAt(ofYear, Number(month)));

  const [, a, mark, b, year] = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d\d|\d{4})$/.exec(text) ?? [];
  if (a) {
    const dayFirst = dayAt(year, Number(b), Number(a));
    const monthFirst = dayAt(year, Number(a), Number(b));
    // Whoever writes a date with dots puts the day first.
    return mark === '.' && dayFirst ? either(dayFirst) : { 'day-first': dayFirst, 'month-first': monthFirst };
  }

  const plain = text.replace(/^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b/g, '');
  const [word, ...otherWords] = plain.match(/\p{L}+/gu) ?? [];
  const numbers = plain.match(/\d+/g) ?? [];
  const [first = '', second] = numbers[0]?.length === 4 ? numbers : numbers.toReversed();
  // "Mar-24" may be a day or a month.
  if (!word || otherWords.length > 0 || numbers.length > 2 || (!second && first.length !== 4)) return {};
  return either(dayAt(first, monthNamed(word), Number(second ?? 1)));
}

const TIME =
  /(?:t|,? (?:at )?)(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?(?:z|utc|gmt)?(?:([+-])(\d\d?):?(\d\d)?)?$/;

/** Reads a date in any usual spelling. A year or a month means its first day, and a time with no zone is in UTC. */
export function readDate(cell: string): DateReadings {
  if (cell.length > 60) return {};
  const text = cell
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^(\d{8})t?(\d\d)(\d\d)(\d\d)z?$/, '$1 $2:$3:$4');
  const [time = '', hours = '0', minutes = '0', seconds = '0', half, sign, zoneHours = '0', zoneMinutes = '0'] =
    TIME.exec(text) ?? [];
  if (Number(hours) > (half ? 12 : 23)) return {};
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours);
  const zone = (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const since = (hour * 60 + Number(minutes) - zone) * MINUTE + Math.round(Number(seconds.replace(',', '.')) * SECOND);
  const days = readDay(text.slice(0, text.length - time.length).trim());
  return Object.fromEntries(
    DATE_ORDERS.flatMap((order) => (days[order] === undefined ? [] : [[order, days[order] + since]])),
  );
}
