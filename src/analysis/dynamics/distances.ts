import { HashIndex } from './hash-index.js';
import { wordHashes } from './word-hashes.js';

/** The weight of a word, given by its hash. */
export type Idf = (word: number) => number;

/** idf = ln((1 + N) / (1 + df)) + 1, where df of these N texts have the word. */
export function idfOver(texts: Iterable<string>): Idf {
  const vocabulary = new HashIndex();
  const [frequencies, lastSeenIn]: [number[], number[]] = [[], []];
  let documents = 0;
  for (const text of texts) {
    documents += 1;
    for (const hash of wordHashes(text)) {
      const word = vocabulary.add(hash);
      if (lastSeenIn[word] === documents) continue;
      lastSeenIn[word] = documents;
      frequencies[word] = (frequencies[word] ?? 0) + 1;
    }
  }
  const idfOf = (frequency: number): number => Math.log((1 + documents) / (1 + frequency)) + 1;
  const [idfs, unseen] = [Float64Array.from(frequencies, idfOf), idfOf(0)];
  return (hash) => {
    const word = vocabulary.find(hash);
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

/** The words of one page's versions. Most of a version is its forerunner's, so only the lines that differ are read. */
export class PageWords {
  private readonly index = new HashIndex(512);
  private readonly idfs: number[] = [];
  private lines: readonly string[] = [];
  private bag: Bag = [];

  constructor(private readonly idfOf: Idf = () => 1) {}

  bagOf(text: string): Bag {
    const lines = text.split('\n');
    const spare = new Map<string, number>();
    for (const line of this.lines) spare.set(line, (spare.get(line) ?? 0) + 1);
    const added = lines.filter((line) => !(spare.get(line) && spare.set(line, (spare.get(line) ?? 0) - 1)));
    const isRewritten = added.length > lines.length / 2;
    const bag = isRewritten ? this.bag.map(() => 0) : [...this.bag];
    this.count(bag, isRewritten ? text : added.join('\n'), 1);
    if (!isRewritten) for (const [line, times] of spare) if (times > 0) this.count(bag, line, -times);
    this.lines = lines;
    return (this.bag = bag);
  }

  degree(a: Bag, b: Bag): Degree {
    let [product, squareA, squareB, common, total] = [0, 0, 0, 0, 0];
    for (let word = 0, end = Math.max(a.length, b.length); word < end; word++) {
      const inA = word < a.length ? (a[word] ?? 0) : 0;
      const inB = word < b.length ? (b[word] ?? 0) : 0;
      const weight = (this.idfs[word] ?? 0) ** 2;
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
    const hashes = wordHashes(text);
    for (let i = 0; i < hashes.length; i++) {
      const hash = hashes[i] ?? 0;
      const word = this.index.add(hash);
      if (word < bag.length) bag[word] = (bag[word] ?? 0) + times;
      else {
        bag.push(times);
        this.idfs.push(this.idfOf(hash));
      }
    }
  }
}

/** The share of two texts' words that they do not have in common. */
export function wordDistance(before: string, after: string): number {
  const words = new PageWords();
  return words.degree(words.bagOf(before), words.bagOf(after)).wordDistance;
}
