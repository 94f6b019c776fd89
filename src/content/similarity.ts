import { scramble, wordHashes } from './word-hashes.js';

/** A hash of each distinct run of three words in a text, in rising order. */
export type Shingles = Int32Array;

/** Main contents with this `similarity` or more are nearly the same. */
export const NEARLY_THE_SAME = 0.8;

const WIDTH = 3;
export const SKETCH_SIZE = 24;

/** A hash for each run of words, in the order of the text. */
function runsOf(text: string): Int32Array {
  const halves = wordHashes(text);
  const words = halves.length / 2;
  // A text of one or two words is its own shingle.
  const all = new Int32Array(words === 0 ? 0 : Math.max(1, words - WIDTH + 1));
  for (let start = 0; start < all.length; start++) {
    let hash = 0;
    for (let word = start; word < start + WIDTH; word++)
      hash = (Math.imul(hash, 0x01000193) + (halves[2 * word] ?? 0)) | 0;
    all[start] = scramble(hash);
  }
  return all;
}

function distinctInOrder(all: Int32Array): Shingles {
  all.sort();
  let distinct = 0;
  for (const hash of all) if (distinct === 0 || hash !== all[distinct - 1]) all[distinct++] = hash;
  return all.subarray(0, distinct);
}

export const shinglesOf = (text: string): Shingles => distinctInOrder(runsOf(text));

/**
 * The lowest few shingles. They are a fair sample, and the same sample in any text that has them. So two texts that
 * are alike share much of their sketches, and can be found through an index without comparing all pairs.
 */
export function sketchOf(text: string): Shingles {
  const runs = runsOf(text);
  // Hashes are spread evenly, so nearly always enough of them lie under this bound, and the rest need no sorting.
  const bound = -(2 ** 31) + (2 ** 32 * 2 * SKETCH_SIZE) / runs.length;
  const low: number[] = [];
  for (const hash of runs) if (hash < bound) low.push(hash);
  const lowest = distinctInOrder(new Int32Array(low));
  return (lowest.length >= SKETCH_SIZE ? lowest : distinctInOrder(runs)).slice(0, SKETCH_SIZE);
}

export function countShared(a: Shingles, b: Shingles): number {
  let shared = 0;
  for (let i = 0, k = 0; i < a.length && k < b.length;) {
    const order = (a[i] ?? 0) - (b[k] ?? 0);
    if (order === 0) shared++;
    if (order <= 0) i++;
    if (order >= 0) k++;
  }
  return shared;
}

/** The share of two texts' shingles that the other text has too (Dice's coefficient): 1 for the same words, 0 for none. */
export const resemblance = (a: Shingles, b: Shingles): number => (2 * countShared(a, b)) / (a.length + b.length || 1);

/** How alike two main contents are, from 0 to 1. */
export const similarity = (a: string, b: string): number => resemblance(shinglesOf(a), shinglesOf(b));
