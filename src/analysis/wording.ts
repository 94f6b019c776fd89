// Numbers and rounds in words, for findings, reports and alerts alike.

// prettier-ignore
export const SELECTORS = [
  'round', 'fate', 'outcome', 'reason', 'cohort', 'lastCohort', 'source', 'status', 'also', 'firstReturned', 'found',
  'type', 'site', 'domain', 'text',
] as const;

/** The pages behind a number, as the explorer filters them. Commas separate alternatives. */
export type Selection = Partial<Record<(typeof SELECTORS)[number], string>>;

/** Plain text, never markup. In the explorer, text with `pages` is a link to them. */
export type Phrase = string | { readonly text: string; readonly pages?: Selection };
export type Sentence = Phrase | readonly Phrase[];

export const phrasesOf = (sentence: Sentence): readonly Phrase[] => [sentence].flat();

export const plain = (sentence: Sentence): string =>
  phrasesOf(sentence)
    .map((phrase) => (typeof phrase === 'string' ? phrase : phrase.text))
    .join('');

/** A template whose values may lead to pages. `false` adds nothing. */
export const sentence = (strings: TemplateStringsArray, ...values: readonly (Sentence | false)[]): Phrase[] =>
  strings.flatMap((text, place) => [text, ...phrasesOf(values[place] || [])]).filter((phrase) => phrase !== '');

/** Stands where there is no number to give. */
export const NONE = '–';

export const whole = (value: number | null): string => (value === null ? NONE : Math.round(value).toLocaleString('en'));

/** To three figures. */
export const rounded = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });

/** A count that leads to its pages. */
export const count = (value: number | null, pages: Selection): Phrase =>
  value ? { text: whole(value), pages } : whole(value);

/** To a tenth, but never rounded to none or to all. */
export function percent(share: number | null): string {
  if (share === null) return NONE;
  if (share > 0 && share < 0.0005) return '<0.1%';
  if (share < 1 && share >= 0.9995) return '>99.9%';
  return share === 0 || share === 1 ? `${share * 100}%` : `${(share * 100).toFixed(1)}%`;
}

/** A change in a share, in percentage points. */
export function points(change: number | null): string {
  if (change === null) return NONE;
  const size = Math.abs(change * 100).toFixed(1);
  if (change === 0) return size;
  return change < 0 ? `−${size}` : `+${size}`;
}

/** One value, or the bounds within which it lies. */
export function range(low: number | null, high: number | null, format: (value: number | null) => string): string {
  const from = format(low);
  const to = format(high);
  if (from === to) return from;
  return /^\d/.test(from) && /^\d/.test(to) ? `${from.replace('%', '')}–${to}` : `${from} to ${to}`;
}

/** Each unit comes with its size in the next smaller one. */
type Units = readonly (readonly [name: string, size: number])[];

/** An amount in the largest unit of which it has at least one. */
function inUnits(amount: number, units: Units): string {
  let unit = '';
  for (const [name, size] of units) {
    if (unit !== '' && amount < size) break;
    amount /= size;
    unit = name;
  }
  return `${rounded(amount)} ${unit}`;
}

export const DAYS_IN_A_YEAR = 365.25;
/** Longer times are given in years. */
export const MOST_DAYS = 1000;
const SECONDS_IN_A_DAY = 86_400;
// prettier-ignore
const TIME_UNITS: Units = [['seconds', 1], ['minutes', 60], ['hours', 60], ['days', 24]];

/** A time given in days, for people: `8.58 days`, `1 hour`. */
export function period(days: number): string {
  if (days > MOST_DAYS) return `${rounded(days / DAYS_IN_A_YEAR)} years`;
  return inUnits(days * SECONDS_IN_A_DAY, TIME_UNITS).replace(/^(1 \w+)s$/, '$1');
}

/** `1.2 MB`, `300 kbit/s`. */
export function metric(amount: number, unit: string): string {
  const units: Units = ['', 'k', 'M', 'G', 'T'].map((prefix) => [prefix + unit, prefix ? 1000 : 1]);
  return inUnits(amount, units);
}

export const listed = (items: readonly string[]): string => new Intl.ListFormat('en-GB').format(items);

/** `in 2024`, `on 2024-05-01`, `in round pilot`. */
export function inRound(label: string): string {
  if (/^\d{4}-\d\d-\d\d$/.test(label)) return `on ${label}`;
  return /^\d{4}(-\d\d)?$/.test(label) ? `in ${label}` : `in round ${label}`;
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The word that agrees with a count. */
export const agree = (value: number, one: string, many: string): string => (value === 1 ? one : many);
