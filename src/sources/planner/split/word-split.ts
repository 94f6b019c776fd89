import { addTo } from '../../../system/maps.js';
import { sumOf } from '../../../system/sum.js';
import { UNSPACED } from '../../../query/words.js';
import { thinned } from '../numbers.js';
import { term } from '../region.js';
import type { SketchCache } from '../sketch-cache.js';
import { hasWord, testFor, type Sketch } from '../sketch.js';
import { isBlind, shareOf, weightOf, type WeightedSketch } from './sample.js';
import { divides, type Split, type SplitOptions } from './splits.js';

/** Candidates come from a few documents, are counted in more, and the best are compared by what they say. */
const DOCUMENTS = { surveyed: 48, surveyedForRareWords: 480, counted: 1000, correlated: 200 } as const;
const WORDS = { counted: 120, finalists: 12, correlated: 40 } as const;
const RARE = 0.2;
/** A candidate's odds are within this logarithm of those that are wanted. */
const NEAR = 1.5;
/** A word costs this much more for each unit of its correlation with others. */
const CORRELATION_COST = 20;
/** The two sides are alike below this correlation, to which chance adds some in a small sample. */
const ALIKE = { correlation: 0.03, byChance: 1.5 } as const;

// Engines treat very short words, numbers and their own operators each in their own way.
const USABLE = new RegExp(
  `^(?!(?:and|not|near|xor|adj)$)(?:\\p{L}[\\p{L}\\p{M}\\d]{2,23}|[${UNSPACED}\\p{Script=Hangul}]{2})$`,
  'u',
);

export const isUsableWord = (word: string): boolean => USABLE.test(word);

const logOdds = (share: number): number => Math.log(share / (1 - share));

/** The hashes of the words that are in nearly the wanted share of the documents, nearest first. */
function candidatesOf(members: readonly WeightedSketch[], wanted: number): number[] {
  const surveyed = thinned(members, wanted < RARE ? DOCUMENTS.surveyedForRareWords : DOCUMENTS.surveyed);
  const all = weightOf(surveyed);
  const shares = new Map<number, number>();
  for (const { sketch, weight } of surveyed) {
    for (const hash of sketch.words) addTo(shares, hash, weight / all);
  }
  const dividing = [...shares]
    .map(([hash, share]) => ({ hash, share, distance: Math.abs(logOdds(share) - logOdds(wanted)) }))
    .filter(divides);
  const near = dividing.filter(({ distance }) => distance < NEAR);
  return (near.length >= WORDS.finalists ? near : dividing)
    .sort((a, b) => a.distance - b.distance)
    .slice(0, WORDS.counted)
    .map(({ hash }) => hash);
}

function dot(a: readonly number[], b: readonly number[]): number {
  let sum = 0;
  for (let i = 0; i < a.length; i += 1) sum += (a[i] ?? 0) * (b[i] ?? 0);
  return sum;
}

/** Centred and scaled, so that the dot product of two is their correlation. */
function standardised(values: readonly number[]): number[] {
  const mean = sumOf(values, (value) => value) / values.length;
  const centred = values.map((value) => value - mean);
  const norm = Math.sqrt(dot(centred, centred)) || 1;
  return centred.map((value) => value / norm);
}

/**
 * How much a word says about a document: its mean squared correlation with other words. A longer document is likelier
 * to have any word, so length is taken out first. The less a word says, the more alike are the two sides of its split.
 *
 * Worth: 9% of a first round, and 28% for a topic in three languages.
 */
function correlationWith(others: readonly number[], sketches: readonly Sketch[]): (hash: number) => number {
  const lengths = standardised(sketches.map(({ words }) => Math.log(words.length + 1)));
  function presenceOf(hash: number): number[] {
    const presence = standardised(sketches.map((sketch) => Number(hasWord(sketch, hash))));
    const explained = dot(presence, lengths);
    return standardised(presence.map((value, i) => value - explained * (lengths[i] ?? 0)));
  }
  const presences = others.map((hash) => ({ hash, presence: presenceOf(hash) }));
  return (hash) => {
    const own = presenceOf(hash);
    return sumOf(presences, (other) => (other.hash === hash ? 0 : dot(own, other.presence) ** 2)) / others.length;
  };
}

/**
 * An engine that stems, or sees more text than we do, finds a word in one document as often as we would in several.
 * That number is its stretch. This is the share of documents in which it finds a word that we see in `seen` of them.
 */
export const stretched = (seen: number, stretch: number): number => 1 - (1 - seen) ** stretch;

/** The stretch that turns the share that we saw into the share that the engine found. */
export const stretchOf = (seen: number, found: number): number => Math.log(1 - found) / Math.log(1 - seen);

/** A word that divides the documents cheaply, and says little else about them. */
export function splitByWord(
  { members, cost, allows }: SplitOptions,
  words: Pick<SketchCache, 'wordOf'>,
  stretch = 1,
): Split | undefined {
  const blind = isBlind(members);
  const hashes = candidatesOf(members, stretched(0.5, 1 / stretch));
  const correlated = thinned(members, DOCUMENTS.correlated).map(({ sketch }) => sketch);
  const correlationOf = blind ? () => 0 : correlationWith(thinned(hashes, WORDS.correlated), correlated);
  const counted = thinned(members, DOCUMENTS.counted);
  const seenShareOf = (hash: number): number => shareOf(counted, (sketch) => hasWord(sketch, hash));

  const ranked = hashes
    .map((hash) => ({ hash, share: stretched(seenShareOf(hash), stretch) }))
    .filter(divides)
    .map(({ hash, share }) => ({ hash, cost: cost(share) }))
    .sort((a, b) => a.cost - b.cost);
  const finalists = ranked
    .slice(0, WORDS.finalists)
    .map((word) => ({ ...word, cost: word.cost * (1 + CORRELATION_COST * correlationOf(word.hash)) }))
    .sort((a, b) => a.cost - b.cost);

  for (const { hash } of [...finalists, ...ranked.slice(WORDS.finalists)]) {
    const holder = members.find(({ sketch }) => hasWord(sketch, hash));
    const condition = term((holder && words.wordOf(holder.sketch, hash)) ?? '');
    if (!isUsableWord(condition.value) || !allows(condition)) continue;
    const seen = shareOf(members, testFor(condition));
    const alike = correlationOf(hash) < ALIKE.correlation + ALIKE.byChance / members.length;
    return { condition, share: stretched(seen, stretch), seen, blind, alike };
  }
  return undefined;
}
