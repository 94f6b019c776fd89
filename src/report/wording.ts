import { phrasesOf, type Phrase, type Selection, type Sentence } from './model.js';

/** Stands where there is no number to give. */
export const NONE = '–';

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const LIST = new Intl.ListFormat('en-GB');

export const whole = (value: number | null): string => (value === null ? NONE : WHOLE.format(value));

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
  return `${change === 0 ? '' : change < 0 ? '−' : '+'}${Math.abs(change * 100).toFixed(1)}`;
}

/** One value, or the bounds within which it lies. */
export function range(low: number | null, high: number | null, format: (value: number | null) => string): string {
  const [from, to] = [format(low), format(high)];
  if (from === to) return from;
  return /^\d/.test(from) && /^\d/.test(to) ? `${from.replace('%', '')}–${to}` : `${from} to ${to}`;
}

export const count = (value: number | null, pages: Selection): Phrase =>
  value ? { text: whole(value), pages } : whole(value);

export const listed = (items: readonly string[]): string => LIST.format(items);

/** `in 2024`, `on 2024-05-01`, `in round pilot`. */
export function inRound(label: string): string {
  if (/^\d{4}-\d\d-\d\d$/.test(label)) return `on ${label}`;
  return /^\d{4}(-\d\d)?$/.test(label) ? `in ${label}` : `in round ${label}`;
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The word that agrees with a count. */
export const agree = (value: number, one: string, many: string): string => (value === 1 ? one : many);

/** A template whose values may lead to pages. `false` adds nothing. */
export const sentence = (strings: TemplateStringsArray, ...values: readonly (Sentence | false)[]): Phrase[] =>
  strings.flatMap((text, place) => [text, ...phrasesOf(values[place] || [])]).filter((phrase) => phrase !== '');

/** At most `most` items at even steps, the first and last among them. */
export function evenly<T>(items: readonly T[], most: number): T[] {
  const step = Math.max(1, Math.ceil((items.length - 1) / (most - 1)));
  return items.filter((_, place) => place === 0 || (items.length - 1 - place) % step === 0);
}

export const sumOf = <T>(items: readonly T[], value: (item: T) => number): number =>
  items.reduce((sum, item) => sum + value(item), 0);
