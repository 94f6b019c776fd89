import { HashIndex } from './hash-index.js';
import { wordHashes } from './word-hashes.js';

/** A text's lower-cased words without their order. */
export interface Bag {
  readonly words: HashIndex;
  /** How often each of `words` occurs. */
  readonly counts: readonly number[];
  readonly total: number;
}

export function bagOf(text: string): Bag {
  const hashes = wordHashes(text);
  const words = new HashIndex(hashes.length / 2);
  const counts: number[] = [];
  for (let i = 0; i < hashes.length; i++) {
    const word = words.add(hashes[i] ?? 0);
    if (word === counts.length) counts.push(1);
    else counts[word] = (counts[word] ?? 0) + 1;
  }
  return { words, counts, total: hashes.length };
}

/** A bag with a TF-IDF weight for each word. */
export interface Vector extends Bag {
  readonly weights: readonly number[];
}

/** Weighs words by their count times idf = ln((1 + N) / (1 + df)) + 1, where df of these N texts have the word. */
export function tfIdfOver(texts: Iterable<string>): (text: string) => Vector {
  const vocabulary = new HashIndex();
  const frequencies: number[] = [];
  let documents = 0;
  for (const text of texts) {
    const { words } = bagOf(text);
    for (let i = 0; i < words.size; i++) {
      const word = vocabulary.add(words.hashAt(i));
      frequencies[word] = (frequencies[word] ?? 0) + 1;
    }
    documents += 1;
  }
  const idfOf = (frequency: number): number => Math.log((1 + documents) / (1 + frequency)) + 1;
  const [idfs, unseen] = [Float64Array.from(frequencies, idfOf), idfOf(0)];
  return (text) => {
    const bag = bagOf(text);
    const weights = bag.counts.map((count, i) => {
      const word = vocabulary.find(bag.words.hashAt(i));
      return count * (word < 0 ? unseen : (idfs[word] ?? 0));
    });
    return { ...bag, weights };
  };
}

function sumOverCommon(a: Bag, b: Bag, term: (inA: number, inB: number) => number): number {
  let sum = 0;
  for (let i = 0; i < a.words.size; i++) {
    const j = b.words.find(a.words.hashAt(i));
    if (j >= 0) sum += term(i, j);
  }
  return sum;
}

/** Word distance: 1 - 2 common / (n1 + n2), from 0 to 1 (Ntoulas, Cho and Olston 2004, section 4.2). */
export function wordDistance(before: string | Bag, after: string | Bag): number {
  const [a, b] = [before, after].map((text) => (typeof text === 'string' ? bagOf(text) : text)) as [Bag, Bag];
  const common = sumOverCommon(a, b, (i, j) => Math.min(a.counts[i] ?? 0, b.counts[j] ?? 0));
  const total = a.total + b.total;
  return total === 0 ? 0 : (total - 2 * common) / total;
}

/** TF-IDF cosine distance: 1 - v1 . v2 / (|v1| |v2|), from 0 to 1 (Ntoulas, Cho and Olston 2004, section 4.2). */
export function cosineDistance(a: Vector, b: Vector): number {
  if (a.total === 0 || b.total === 0) return a.total === b.total ? 0 : 1;
  const square = ({ weights }: Vector): number => weights.reduce((sum, weight) => sum + weight * weight, 0);
  const product = sumOverCommon(a, b, (i, j) => (a.weights[i] ?? 0) * (b.weights[j] ?? 0));
  const distance = 1 - product / Math.sqrt(square(a) * square(b));
  // The same words in another order are summed in another order.
  return distance < 1e-12 ? 0 : distance;
}
