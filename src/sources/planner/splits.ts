import { isoDay } from '../../system/clock.js';
import { DAY } from '../../system/duration.js';
import { domainOf, hostOf, siteOf } from '../../model/url.js';
import { UNSPACED } from '../../query/words.js';
import type { Condition } from '../engine.js';
import type { Library } from './library.js';
import type { Region } from './region.js';
import { thinned, total, weightOf, type Member } from './sample.js';
import { extensionOf, hasWord, testFor } from './sketch.js';

/** A way to divide a region in two. */
export interface Split {
  readonly condition: Condition;
  /** The share that is expected to meet the condition. */
  readonly share: number;
  /** The sample cannot tell which of its members do. */
  readonly blind?: boolean;
  /** For a word: the share of the sample that has it. */
  readonly seen?: number;
  /** The two sides are alike but for the word and their length, so that either can stand for the other. */
  readonly alike?: boolean;
}

export interface Choice {
  readonly members: readonly Member[];
  /** What a split with this share would waste. Lower is better. */
  readonly cost: (share: number) => number;
  readonly allows: (condition: Condition) => boolean;
  /** The engine finds a word in a document as often as we would in this many. It stems, or sees more text, or less. */
  readonly reach?: number;
}

/** Candidates come from so many documents, and so many of them are then counted in the whole sample. */
const SURVEYED = 48;
const COUNTED = 120;
const FINALISTS = 12;
const ALIKE = 0.03;
const FILE_TYPES = ['pdf', 'doc', 'docx', 'xls', 'xlsx', 'ppt', 'pptx', 'ps', 'rtf', 'txt', 'odt'];
const FIRST_DAY = '1990-01-01';

// Engines treat very short words, numbers and their own operators each in their own way.
const USABLE = new RegExp(
  `^(?!(?:and|not|near|xor|adj)$)(?:\\p{L}[\\p{L}\\p{M}\\d]{2,23}|[${UNSPACED}\\p{Script=Hangul}]{2})$`,
  'u',
);

const divides = ({ share }: { share: number }): boolean => share > 0.001 && share < 0.999;

export const shareOf = (members: readonly Member[], test: (sketch: Member['sketch']) => boolean): number =>
  total(members, ({ sketch, weight }) => (test(sketch) ? weight : 0)) / weightOf(members);

/** Words that about half of the documents have. */
function survey(members: readonly Member[], wanted: number): number[] {
  const surveyed = thinned(members, wanted < 0.2 ? 10 * SURVEYED : SURVEYED);
  const counts = new Map<number, number>();
  for (const { sketch, weight } of surveyed)
    for (const hash of sketch.words) counts.set(hash, (counts.get(hash) ?? 0) + weight);
  const all = weightOf(surveyed);
  const distance = (count: number): number => Math.abs(Math.log(count / (all - count) / (wanted / (1 - wanted))));
  const dividing = [...counts].filter(([, count]) => count < all * 0.999);
  const near = dividing.filter(([, count]) => distance(count) < 1.5);
  return (near.length >= FINALISTS ? near : dividing)
    .sort(([, a], [, b]) => distance(a) - distance(b))
    .slice(0, COUNTED)
    .map(([hash]) => hash);
}

function dot(a: readonly number[], b: readonly number[]): number {
  let sum = 0;
  for (let i = 0; i < a.length; i += 1) sum += (a[i] ?? 0) * (b[i] ?? 0);
  return sum;
}

/** Centred and scaled, so that the dot product of two is their correlation. */
function unit(values: readonly number[]): number[] {
  const mean = total(values, (value) => value) / values.length;
  const centred = values.map((value) => value - mean);
  const norm = Math.sqrt(dot(centred, centred)) || 1;
  return centred.map((value) => value / norm);
}

/**
 * How much a word says of a document besides its length: its mean squared correlation with other words. The less it
 * says, the more alike are the two sides, and the better the first foretells the second.
 */
function entanglement(members: readonly Member[], hashes: readonly number[]): (hash: number) => number {
  const sketches = thinned(members, 200).map(({ sketch }) => sketch);
  const lengths = unit(sketches.map(({ length }) => length));
  function profile(hash: number): number[] {
    const has = unit(sketches.map((sketch) => Number(hasWord(sketch, hash))));
    const explained = dot(has, lengths);
    return unit(has.map((value, i) => value - explained * (lengths[i] ?? 0)));
  }
  const others = thinned(hashes, 40).map((hash) => ({ hash, profile: profile(hash) }));
  return (hash) => {
    const own = profile(hash);
    return total(others, (other) => (other.hash === hash ? 0 : dot(own, other.profile) ** 2)) / others.length;
  };
}

export const isBlind = (members: readonly Member[]): boolean => shareOf(members, ({ full }) => full) < 0.5;

export function splitByTerm(
  { members, cost, allows, reach = 1 }: Choice,
  library: Pick<Library, 'wordOf'>,
): Split | undefined {
  const blind = isBlind(members);
  const hashes = survey(members, 1 - 0.5 ** (1 / reach));
  const shareAt = (seen: number): number => 1 - (1 - seen) ** reach;
  const tangle = blind ? () => 0 : entanglement(members, hashes);
  const counted = thinned(members, 1000);
  const ranked = hashes
    .map((hash) => ({ hash, share: shareAt(shareOf(counted, (sketch) => hasWord(sketch, hash))) }))
    .filter(divides)
    .map((word) => ({ ...word, cost: cost(word.share) }))
    .sort((a, b) => a.cost - b.cost);
  const finalists = ranked
    .slice(0, FINALISTS)
    .map((word) => ({ ...word, cost: word.cost * (1 + 20 * tangle(word.hash)) }))
    .sort((a, b) => a.cost - b.cost);

  for (const { hash } of [...finalists, ...ranked.slice(FINALISTS)]) {
    const holder = members.find(({ sketch }) => hasWord(sketch, hash));
    const value = (holder && library.wordOf(holder.sketch, hash)) ?? '';
    const condition: Condition = { kind: 'term', value, negated: false };
    if (!USABLE.test(value) || !allows(condition)) continue;
    const seen = shareOf(members, testFor(condition));
    return { condition, share: shareAt(seen), seen, blind, alike: tangle(hash) < ALIKE + 1.5 / members.length };
  }
  return undefined;
}

export function splitByAddress({ members, cost, allows }: Choice, kind: 'site' | 'filetype'): Split | undefined {
  const valuesOf = (url: string): string[] =>
    kind === 'site'
      ? [hostOf(url), siteOf(url), domainOf(url)].filter((value) => !/[([:]/.test(value))
      : FILE_TYPES.filter((type) => type === extensionOf(url));
  const weights = new Map<string, number>();
  for (const { sketch, weight } of members) {
    for (const value of new Set(valuesOf(sketch.url))) weights.set(value, (weights.get(value) ?? 0) + weight);
  }
  const all = weightOf(members);
  return [...weights]
    .map(([value, weight]) => ({ condition: { kind, value, negated: false }, share: weight / all }))
    .filter((split) => divides(split) && allows(split.condition))
    .sort((a, b) => cost(a.share) - cost(b.share))[0];
}

/** At the median of the dates that the engine gave, or else in the middle of the range. */
export function splitByDate({ members, allows }: Choice, region: Region, now: number): Split | undefined {
  const bound = (negated: boolean): string | undefined =>
    region.path.findLast((it) => it.kind === 'since' && it.negated === negated)?.value;
  const [from, before] = [bound(false) ?? FIRST_DAY, bound(true) ?? isoDay(now + DAY)];
  const days = members.flatMap(({ sketch: { day } }) => (day && day > from && day < before ? [day] : [])).sort();
  const median = days.length >= 8 ? days[days.length >> 1] : undefined;
  const value = median ?? isoDay((Date.parse(from) + Date.parse(before)) / 2);
  const condition: Condition = { kind: 'since', value, negated: false };
  if (value <= from || !allows(condition)) return undefined;
  const share = median ? shareOf(members, testFor(condition)) : 0.5;
  return { condition, share: Math.min(0.9, Math.max(0.1, share)), blind: !median };
}
