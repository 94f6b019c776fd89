import { hash } from 'node:crypto';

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
