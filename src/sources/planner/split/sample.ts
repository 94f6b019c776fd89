import { sumOf } from '../../../system/sum.js';
import { thinned } from '../numbers.js';
import type { PastRegion } from '../past.js';
import { FEW_TEXTS } from '../sketch-cache.js';
import type { Sketch } from '../sketch.js';

/** The most documents that stand for one region. */
export const MOST_MEMBERS = 4000;
/** Added to both of two sizes before they are compared, so that 2 for 1 is no great error. */
const SMALL_SIZE = 5;
/** The doubt that a split adds where the sample cannot tell which of its members are on which side. */
const BLIND_DOUBT = 0.15;
/** The doubt that is left about a side after it has been read: the engine's copies are not ours. */
const LEAST_DOUBT = 0.002;
const MOST_ADDED_DOUBT = 0.5;

/** A document that stands for `weight` others like it. */
export interface WeightedSketch {
  readonly sketch: Sketch;
  readonly weight: number;
}

/** A guess at a region that has not been read: its size, and documents like those in it. */
export interface Sample {
  readonly size: number;
  /** The variance of the logarithm of `size`. It is Infinity where nothing is known. */
  readonly doubt: number;
  readonly members: readonly WeightedSketch[];
  /** The size and members are those that the region itself had in an earlier round. */
  readonly census?: boolean;
  /** That round's own record of it, as long as its splits are followed. */
  readonly past?: PastRegion;
}

type Test = (sketch: Sketch) => boolean;

const UNKNOWN: Sample = { size: 0, doubt: Infinity, members: [] };

export const censusOf = (past: PastRegion | undefined): Sample =>
  past ? { size: past.size, doubt: 0, members: [], census: true, past } : UNKNOWN;

export const membersOf = (sketches: readonly Sketch[]): WeightedSketch[] =>
  sketches.map((sketch) => ({ sketch, weight: 1 }));

export const weightOf = (members: readonly WeightedSketch[]): number => sumOf(members, ({ weight }) => weight);

export const shareOf = (members: readonly WeightedSketch[], test: Test): number =>
  sumOf(members, ({ sketch, weight }) => (test(sketch) ? weight : 0)) / weightOf(members);

/** Whether it is mostly snippets, which do not show that a document lacks a word. */
export const isBlind = (members: readonly WeightedSketch[]): boolean => shareOf(members, ({ full }) => full) < 0.5;

/** How many times larger a size is than was expected. */
export const ratioOf = (size: number, expected: number): number => (size + SMALL_SIZE) / (expected + SMALL_SIZE);

/** The number of equally weighted members that would say as much: Kish's effective sample size. */
export const effectiveSizeOf = (members: readonly WeightedSketch[]): number =>
  members.length > 0 ? weightOf(members) ** 2 / sumOf(members, ({ weight }) => weight ** 2) : 0;

/** The variance of the logarithm of a count of members. */
const countingDoubtOf = (members: readonly WeightedSketch[]): number => 1 / (effectiveSizeOf(members) + 1);

function scaled(members: readonly WeightedSketch[], toWeight: number): WeightedSketch[] {
  const factor = toWeight / weightOf(members);
  return members.map(({ sketch, weight }) => ({ sketch, weight: weight * factor }));
}

/** Two groups as one, each counting for as much as it says. A snippet says nothing beside a text. */
export function pooled(
  a: readonly WeightedSketch[],
  b: readonly WeightedSketch[],
  weightOfB = effectiveSizeOf(b),
): readonly WeightedSketch[] {
  const all = [...scaled(a, effectiveSizeOf(a)), ...scaled(b, weightOfB)];
  const texts = all.filter(({ sketch }) => sketch.full);
  return thinned(texts.length >= FEW_TEXTS ? texts : all, MOST_MEMBERS);
}

/** One side of a split. Without a test, as when only snippets are known, each member may be on either side. */
export function sideOf(sample: Sample, share: number, test: Test | undefined): Sample {
  const size = sample.size * share;
  if (!test) return { size, doubt: sample.doubt + BLIND_DOUBT, members: sample.members, census: false };
  const members = sample.members.filter(({ sketch }) => test(sketch));
  const unsampled = sample.census ? Math.max(0, 1 - sample.members.length / sample.size) : 1;
  const addedDoubt = unsampled * (countingDoubtOf(members) - countingDoubtOf(sample.members));
  return { size, doubt: sample.doubt + addedDoubt, members, census: sample.census };
}

/** The guesses at a region and at its two sides, made before either side was read. */
export interface SplitGuess {
  readonly whole: Sample;
  readonly first: Sample;
  readonly second: Sample;
}

/**
 * A better guess at the second side of a split, once the first has turned out to hold `size` results. This is the
 * planner's key idea. A split word is chosen to say nothing about a document, so the two sides are alike:
 *
 * - The documents `found` on the first side can stand for those of the second. (Worth 16% of a first round.)
 * - If the first side was larger than guessed, so is the second, by as much of the error as the two guesses shared.
 *   That share is the gain of a Kalman filter. (Worth 12% of a first round.)
 *
 * `found` is empty where the sides are not alike.
 */
export function corrected({ whole, first, second }: SplitGuess, size: number, found: readonly Sketch[]): Sample {
  const error = Math.log(ratioOf(size, first.size));
  if (found.length === 0) {
    // The error then shows only that the sample was poor.
    return { ...second, doubt: second.doubt + Math.min(MOST_ADDED_DOUBT, error ** 2), census: false };
  }
  const ownDoubtOf = (side: Sample): number => Math.max(0, side.doubt - whole.doubt);
  const gain = whole.doubt / (whole.doubt + ownDoubtOf(first) + 1 / (size + 1) + LEAST_DOUBT);
  return {
    size: second.size * Math.exp(gain * error),
    doubt: (1 - gain) * whole.doubt + ownDoubtOf(second),
    members: pooled(second.members, membersOf(found)),
  };
}
