import { hash } from 'node:crypto';
import type { Share } from '../../../model/measurement.js';

const Z_95 = 1.96;

/** Wilson's interval for a share that was seen in `size` independent trials. */
export function wilson(share: number, size: number, z = Z_95): Share {
  const pull = z ** 2 / size;
  const centre = (share + pull / 2) / (1 + pull);
  const margin = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4) / (1 + pull);
  return { estimate: share, low: share === 0 ? 0 : centre - margin, high: share === 1 ? 1 : centre + margin };
}

/** The chance of at most `count` successes in so many trials, each with the given chance. */
export function chanceOfAtMost(count: number, trials: number, chance: number): number {
  // In logarithms, since the first terms of a long series are too small for a number.
  let logTerm = trials * Math.log(1 - chance);
  let sum = Math.exp(logTerm);
  for (let k = 1; k <= count; k += 1) {
    logTerm += Math.log(((trials - k + 1) / k) * (chance / (1 - chance)));
    sum += Math.exp(logTerm);
  }
  return sum;
}

/** A random order that depends only on the seed, so that a search which resumes draws the same sample. */
export function shuffled<T extends string | number>(items: Iterable<T>, seed: string): T[] {
  return [...items]
    .map((item) => ({ item, lot: hash('sha1', `${seed} ${item}`) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1))
    .map(({ item }) => item);
}
