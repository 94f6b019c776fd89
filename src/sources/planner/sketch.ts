import { isOnSite } from '../../model/url.js';
import { spelledWordsOf } from '../../query/words.js';
import type { Condition } from '../engine.js';

/** Engines index only the beginning of a very long document. */
const MAX_CHARACTERS = 200_000;

/** All that the planner keeps of a document: which words it has, as hashes. */
export interface Sketch {
  readonly url: string;
  /** Sorted, each once. */
  readonly words: Int32Array;
  /** Whether it was made from the document's text, and not only from a title and a snippet. */
  readonly full: boolean;
  /** The date that the engine gave, as `2026-01-31`. */
  readonly day: string | undefined;
}

const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;

/** FNV-1a, cut to the 31 bits of a small integer. */
export function hashOf(word: string): number {
  let hash = FNV_OFFSET;
  for (let i = 0; i < word.length; i += 1) hash = Math.imul(hash ^ word.charCodeAt(i), FNV_PRIME);
  return hash >> 1;
}

export const wordsIn = (text: string): string[] => spelledWordsOf(text.slice(0, MAX_CHARACTERS));

/** The word of a text that has this hash. */
export const wordWith = (hash: number, text: string): string | undefined =>
  wordsIn(text).find((word) => hashOf(word) === hash);

export function sketchOf(url: string, text: string, { full = true, day }: Partial<Sketch> = {}): Sketch {
  const words = new Int32Array(new Set(wordsIn(text).map(hashOf))).sort();
  return { url, words, full, day };
}

export function hasWord({ words }: Sketch, hash: number): boolean {
  let low = 0;
  let high = words.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((words[middle] ?? 0) < hash) low = middle + 1;
    else high = middle;
  }
  return words[low] === hash;
}

export const extensionOf = (url: string): string | undefined =>
  /\.([a-z]{2,4})$/i.exec(new URL(url).pathname)?.[1]?.toLowerCase();

/** Tells whether our copy of a document meets a condition. The engine's copy may differ. */
export function testFor({ kind, value, negated }: Condition): (sketch: Sketch) => boolean {
  if (kind === 'site') return ({ url }) => isOnSite(url, value) !== negated;
  if (kind === 'filetype') return ({ url }) => (extensionOf(url) === value) !== negated;
  if (kind === 'since') return ({ day = '' }) => day >= value !== negated;
  const hashes = wordsIn(value).map(hashOf);
  return (sketch) => hashes.every((hash) => hasWord(sketch, hash)) !== negated;
}
