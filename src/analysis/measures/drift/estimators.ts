import type { Estimate } from '../../../model/estimate.js';
import { sum, sumOf } from '../../../system/sum.js';
import { pairsOf } from './source-sets.js';

/** A population's estimated size. The variance and the 95% interval take its items as independent. */
export interface SizeEstimate extends Estimate {
  readonly variance: number;
}

const Z_95 = 1.959964;

/** Chao's log-normal interval, which never reaches below the number seen. */
export function withInterval(seen: number, unseen: number, variance: number, critical = Z_95): SizeEstimate {
  const spread = unseen > 0 ? Math.exp(critical * Math.sqrt(Math.log(1 + variance / unseen ** 2))) : 1;
  return { estimate: seen + unseen, variance, low: seen + unseen / spread, high: seen + unseen * spread };
}

/** The items on no list, from those that each list has `alone` and those that exactly two lists have. */
export const unseenFrom = (alone: readonly number[], twice: number): number =>
  sumOf(pairsOf(alone), ([a, b]) => a * b) / (twice + 1);

/** The estimator of Chao (1989) for lists that differ in reach. For two lists, it is that of Chapman (1951). */
export function chao1989(seen: number, alone: readonly number[], twice: number): SizeEstimate {
  const unseen = unseenFrom(alone, twice);
  const fromAlone = sumOf(alone, (own) => own * ((sum(alone) - own) / (twice + 1)) ** 2);
  const variance = (unseen + fromAlone + unseen ** 2 / (twice + 1)) * ((twice + 1) / (twice + 2));
  return withInterval(seen, unseen, variance);
}

/**
 * Chao2 (Chao 1987), for lists of equal reach, from the items `seen` on any list, and those on exactly one and exactly
 * two.
 */
export function chao2(
  { lists, seen, once, twice }: { lists: number; seen: number; once: number; twice: number },
  biasCorrected = twice === 0,
): SizeEstimate {
  const k = (lists - 1) / lists;
  if (!biasCorrected) {
    const ratio = once / twice;
    const variance = twice * ((k * ratio ** 2) / 2 + k ** 2 * ratio ** 3 + (k ** 2 * ratio ** 4) / 4);
    return withInterval(seen, (k * once ** 2) / (2 * twice), variance);
  }
  const unseen = (k * once * (once - 1)) / (2 * (twice + 1));
  const last =
    twice > 0
      ? (k ** 2 * once ** 2 * twice * (once - 1) ** 2) / (4 * (twice + 1) ** 4)
      : -(k ** 2 * once ** 4) / (4 * (seen + unseen));
  return withInterval(seen, unseen, unseen + (k ** 2 * once * (2 * once - 1) ** 2) / (4 * (twice + 1) ** 2) + last);
}

/**
 * The extrapolated rank-biased overlap of two rankings without repeats, which may differ in length (Webber, Moffat and
 * Zobel 2010, equation 32). At this `persistence` the first ten ranks carry 86% of the weight.
 */
export function rankBiasedOverlap<T>(a: readonly T[], b: readonly T[], persistence = 0.9): number | null {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  if (short.length === 0) return null;
  const seen = new Set<T>();
  let shared = 0;
  let sharedInShort = 0;
  let sum = 0;
  for (let depth = 1; depth <= long.length; depth += 1) {
    for (const item of [...long.slice(depth - 1, depth), ...short.slice(depth - 1, depth)]) {
      if (seen.has(item)) shared += 1;
      seen.add(item);
    }
    if (depth <= short.length) sharedInShort = shared;
    const assumed = (sharedInShort * Math.max(0, depth - short.length)) / short.length;
    sum += ((shared + assumed) / depth) * persistence ** depth;
  }
  const tail = ((shared - sharedInShort) / long.length + sharedInShort / short.length) * persistence ** long.length;
  // Rounding errors would keep two equal rankings just short of 1.
  if (a.length === b.length && a.every((item, rank) => item === b[rank])) return 1;
  return Math.min(1, ((1 - persistence) / persistence) * sum + tail);
}
