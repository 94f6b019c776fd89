import type { PastRegion } from './past.js';
import type { Sketch } from './sketch.js';

/** The most documents that stand for one region. */
export const MAX_SAMPLE = 4000;

export interface Member {
  readonly sketch: Sketch;
  readonly weight: number;
}

/** A guess at a region that has not been read: its size, and documents like those in it. */
export interface Sample {
  readonly size: number;
  /** The variance of the logarithm of `size`. */
  readonly doubt: number;
  readonly members: readonly Member[];
  /** The size and members are those that the region itself had in an earlier round. */
  readonly census?: boolean;
  /** That round's own record of it, as long as its splits are followed. */
  readonly past?: PastRegion;
}

const UNKNOWN: Sample = { size: 0, doubt: Infinity, members: [] };

export const censusOf = (past: PastRegion | undefined): Sample =>
  past ? { size: past.size, doubt: 0, members: [], census: true, past } : UNKNOWN;

export const membersOf = (sketches: readonly Sketch[]): Member[] => sketches.map((sketch) => ({ sketch, weight: 1 }));

export function total<T>(items: readonly T[], valueOf: (item: T) => number): number {
  let sum = 0;
  for (const item of items) sum += valueOf(item);
  return sum;
}

export const weightOf = (members: readonly Member[]): number => total(members, ({ weight }) => weight);

/** At most so many items, evenly spaced. */
export const thinned = <T>(items: readonly T[], most: number): readonly T[] =>
  items.length <= most
    ? items
    : items.filter((_, i) => Math.floor(((i + 1) * most) / items.length) > Math.floor((i * most) / items.length));

/** The number of equally weighted members that would say as much (Kish). */
const worthOf = (members: readonly Member[]): number =>
  members.length > 0 ? weightOf(members) ** 2 / total(members, ({ weight }) => weight ** 2) : 0;

const noiseOf = (members: readonly Member[]): number => 1 / (worthOf(members) + 1);

const lengthOf = (members: readonly Member[]): number =>
  total(members, ({ sketch, weight }) => weight * sketch.length) / weightOf(members);

function scaled(members: readonly Member[], to: number): Member[] {
  const factor = to / weightOf(members);
  return members.map(({ sketch, weight }) => ({ sketch, weight: weight * factor }));
}

/** Reweights members towards a mean length, by a few of Newton's steps on an exponential tilt. */
function tilted(members: readonly Member[], length: number): readonly Member[] {
  let result = members;
  for (let step = 0; step < 3 && Number.isFinite(length); step += 1) {
    const mean = lengthOf(result);
    const variance = total(result, ({ sketch, weight }) => weight * (sketch.length - mean) ** 2) / weightOf(result);
    const slope = (length - mean) / (variance + 0.02);
    const factor = (sketch: Sketch): number => Math.exp(Math.max(-1, Math.min(1, slope * (sketch.length - mean))));
    result = result.map(({ sketch, weight }) => ({ sketch, weight: weight * factor(sketch) }));
  }
  return result;
}

/** Two groups as one, each counting for as much as it says. A snippet says nothing beside a text. */
export function pooled(a: readonly Member[], b: readonly Member[], worthOfB = worthOf(b)): readonly Member[] {
  const all = [...scaled(a, worthOf(a)), ...scaled(b, worthOfB)];
  const full = all.filter(({ sketch }) => sketch.full);
  return thinned(full.length >= 8 ? full : all, MAX_SAMPLE);
}

/** One side of a split. Without a test, as when only snippets are known, each member may be on either side. */
export function sideOf(sample: Sample, share: number, test: ((sketch: Sketch) => boolean) | undefined): Sample {
  const size = sample.size * share;
  if (!test) return { size, doubt: sample.doubt + 0.15, members: sample.members, census: false };
  const members = sample.members.filter(({ sketch }) => test(sketch));
  const unsampled = sample.census ? Math.max(0, 1 - sample.members.length / sample.size) : 1;
  return {
    size,
    doubt: sample.doubt + unsampled * (noiseOf(members) - noiseOf(sample.members)),
    members,
    census: sample.census,
  };
}

/**
 * The second side of a split, once the first has been read. The error in the first side's size corrects the second's,
 * as in a Kalman filter. And since a split word says little of a document but its length, the first side's documents
 * can stand for the second's once they are weighted by length.
 */
export function corrected(
  parent: Sample,
  first: Sample,
  second: Sample,
  size: number,
  found: readonly Sketch[],
): Sample {
  const ownDoubt = (side: Sample): number => Math.max(0, side.doubt - parent.doubt);
  const gain = parent.doubt / (parent.doubt + ownDoubt(first) + 1 / (size + 1) + 0.002);
  const error = Math.log((size + 5) / (first.size + 5));
  // Where the sides are not alike, an error in one says nothing of the other, except that the sample was poor.
  if (found.length === 0) return { ...second, doubt: second.doubt + Math.min(0.5, error ** 2), census: false };
  const mirror = membersOf(found);
  const shift = (lengthOf(mirror) - lengthOf(first.members)) * gain || 0;
  const length = lengthOf(second.members) + shift;
  return {
    size: second.size * Math.exp(gain * error),
    doubt: (1 - gain) * parent.doubt + ownDoubt(second),
    members: pooled(tilted(second.members, length), tilted(mirror, length)),
  };
}
