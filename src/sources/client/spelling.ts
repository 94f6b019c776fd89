import { withDates } from '../../model/search-log.js';
import { DAY } from '../../system/duration.js';
import { isoDay } from '../../system/clock.js';
import type { Condition, EngineLimits, PageRequest } from '../engine.js';

const PLAIN_WORD = /^[\p{L}\p{N}\p{M}]+$/u;

/** Whether an engine can be told a condition. One that it cannot is left out, which only widens the search. */
export function understands(limits: EngineLimits, { kind, value, negated }: Condition): boolean {
  if (kind === 'since') return limits.dates !== undefined;
  if (negated && limits.not === undefined) return false;
  if (kind !== 'term') return limits[kind] === true;
  return !negated || limits.excludesPhrases !== false || PLAIN_WORD.test(value);
}

/** A word is written alike whether included or excluded, so that the two halves of a split add up to the whole. */
function spellOne({ words = 'quoted', not = '' }: EngineLimits, { kind, value, negated }: Condition): string {
  const sign = negated ? not : '';
  if (kind === 'site') return `${sign}site:${value.replace(/^https?:\/\//i, '')}`;
  if (kind === 'filetype') return `${sign}filetype:${value.toLowerCase().replace(/^\./, '')}`;
  if (words === 'quoted' || !PLAIN_WORD.test(value) || /^(AND|OR|NOT)$/.test(value)) {
    return `${sign}"${value.replace(/["\\\s]+/g, ' ').trim()}"`;
  }
  return `${sign || (words === 'plus' ? '+' : '')}${value}`;
}

function spellAny(limits: EngineLimits, condition: Condition): string {
  const { value, orValues = [] } = condition;
  const written = [value, ...orValues].map((each) => spellOne(limits, { ...condition, value: each })).join(' OR ');
  return orValues.length > 0 && limits.or === 'bracketed' ? `(${written})` : written;
}

/** Some engines read two `site:` as either, so a domain is left out where a host within it is also wanted. */
const isImplied = (wide: Condition, all: readonly Condition[]): boolean =>
  wide.kind === 'site' &&
  !wide.negated &&
  all.some(({ kind, value, negated }) => kind === 'site' && !negated && value.endsWith(`.${wide.value}`));

export type Spelled = Pick<PageRequest, 'query' | 'from' | 'to' | 'conditions'>;

export function spell(limits: EngineLimits, conditions: readonly Condition[]): Spelled {
  const written = conditions.filter(
    (it) => it.kind !== 'since' && understands(limits, it) && !isImplied(it, conditions),
  );
  // An infix NOT needs something before it.
  const ordered = written.toSorted((a, b) => Number(a.negated) - Number(b.negated));
  const bound = (negated: boolean): string | undefined =>
    conditions.findLast((it) => it.kind === 'since' && it.negated === negated)?.value;
  const before = bound(true);
  return {
    query: ordered.map((condition) => spellAny(limits, condition)).join(' '),
    from: bound(false),
    to: before && isoDay(Date.parse(before) - DAY),
    conditions,
  };
}

/** A query as the record shows it. Dates travel as parameters, so they are added in brackets. */
export const shown = ({ query, from, to }: Spelled): string => withDates(query, from, to);

export function fits(limits: EngineLimits, conditions: readonly Condition[]): boolean {
  const { query } = spell(limits, conditions);
  return query.length <= (limits.maxCharacters ?? Infinity) && query.split(' ').length <= (limits.maxWords ?? Infinity);
}

/** A query as a person typed it, for the engine to read in its own way. Only a minus may need another spelling. */
export function spellTyped({ not = '-' }: EngineLimits, typed: string): Spelled {
  const inOneLine = typed.trim().replace(/\s+/g, ' ');
  const query = inOneLine.replace(/"[^"]*"|(?<=^|[ (])-/g, (found) => (found === '-' ? not : found));
  return { query, conditions: [] };
}
