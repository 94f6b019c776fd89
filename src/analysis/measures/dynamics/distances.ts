import { HashIndex } from '../../../content/hash-index.js';
import { wordHashes } from '../../../content/word-hashes.js';
import { addTo } from '../../../system/maps.js';

/** The weight of a word, given by its hash. */
export type Idf = (low: number, high: number) => number;

/** idf = ln((1 + N) / (1 + df)) + 1, where df of these N texts have the word. */
export function idfOver(texts: Iterable<string>): Idf {
  const vocabulary = new HashIndex();
  const frequencies: number[] = [];
  const lastSeenIn: number[] = [];
  let documents = 0;
  for (const text of texts) {
    documents += 1;
    const halves = wordHashes(text);
    for (let i = 0; i < halves.length; i += 2) {
      const word = vocabulary.add(halves[i] ?? 0, halves[i + 1] ?? 0);
      if (word === frequencies.length) frequencies.push(1);
      else if (lastSeenIn[word] !== documents) frequencies[word] = (frequencies[word] ?? 0) + 1;
      lastSeenIn[word] = documents;
    }
  }
  const idfOf = (frequency: number): number => Math.log((1 + documents) / (1 + frequency)) + 1;
  const idfs = Float64Array.from(frequencies, idfOf);
  const unseen = idfOf(0);
  return (low, high) => {
    const word = vocabulary.find(low, high);
    return word < 0 ? unseen : (idfs[word] ?? unseen);
  };
}

/** How often a text has each of a page's lower-cased words. Words that the page gained later lie past its end. */
export type Bag = readonly number[];

/** How much two texts differ, each from 0 to 1 (Ntoulas, Cho and Olston 2004, section 4.2). */
export interface Degree {
  /** 1 - v1 . v2 / (|v1| |v2|), where a word's weight is its count times its idf. */
  readonly cosineDistance: number;
  /** 1 - 2 common / (n1 + n2). */
  readonly wordDistance: number;
}

/**
 * The words of one page's versions. Most of a version is the same as the one before, so only the lines that differ are
 * read.
 */
export class PageWords {
  private readonly index = new HashIndex(2048);
  /** The square of each word's idf. */
  private readonly weights: number[] = [];
  private lines: readonly string[] = [];
  private bag: Bag = [];

  constructor(private readonly idfOf: Idf = () => 1) {}

  bagOf(text: string): Bag {
    const lines = text.split('\n');
    const spare = new Map<string, number>();
    for (const line of this.lines) addTo(spare, line);
    const added: string[] = [];
    for (const line of lines) {
      const left = spare.get(line) ?? 0;
      if (left > 0) spare.set(line, left - 1);
      else added.push(line);
    }
    const isRewritten = added.length > lines.length / 2;
    const bag = isRewritten ? this.bag.map(() => 0) : [...this.bag];
    this.count(bag, isRewritten ? text : added.join('\n'), 1);
    if (!isRewritten) for (const [line, times] of spare) if (times > 0) this.count(bag, line, -times);
    this.lines = lines;
    this.bag = bag;
    return bag;
  }

  degree(a: Bag, b: Bag): Degree {
    let product = 0;
    let squareA = 0;
    let squareB = 0;
    let common = 0;
    let total = 0;
    for (let word = 0, end = Math.max(a.length, b.length); word < end; word++) {
      const inA = word < a.length ? (a[word] ?? 0) : 0;
      const inB = word < b.length ? (b[word] ?? 0) : 0;
      const weight = this.weights[word] ?? 0;
      product += inA * inB * weight;
      squareA += inA * inA * weight;
      squareB += inB * inB * weight;
      common += Math.min(inA, inB);
      total += inA + inB;
    }
    if (2 * common === total) return { cosineDistance: 0, wordDistance: 0 };
    const cosine = product === 0 ? 0 : Math.min(1, product / Math.sqrt(squareA * squareB));
    return { cosineDistance: 1 - cosine, wordDistance: (total - 2 * common) / total };
  }

  private count(bag: number[], text: string, times: number): void {
    const halves = wordHashes(text);
    for (let i = 0; i < halves.length; i += 2) {
      const low = halves[i] ?? 0;
      const high = halves[i + 1] ?? 0;
      const word = this.index.add(low, high);
      if (word < bag.length) bag[word] = (bag[word] ?? 0) + times;
      else {
        bag.push(times);
        this.weights.push(this.idfOf(low, high) ** 2);
      }
    }
  }
}

/** The share of two texts' words that they do not have in common. */
export function wordDistance(before: string, after: string): number {
  const words = new PageWords();
  return words.degree(words.bagOf(before), words.bagOf(after)).wordDistance;
}
