import type { Sketch } from './sketch.js';

/** How many documents of a sample have each word. */
export class WordCounts {
  readonly sample: readonly Sketch[];
  private readonly counts = new Map<number, number>();

  constructor(sample: readonly Sketch[]) {
    this.sample = sample;
    for (const { words } of sample) for (const hash of words) this.counts.set(hash, this.of(hash) + 1);
  }

  of(hash: number): number {
    return this.counts.get(hash) ?? 0;
  }

  /** The hashes of the words that so many documents have, both ends included. */
  between(fewest: number, most: number): number[] {
    return [...this.counts.keys()].filter((hash) => this.of(hash) >= fewest && this.of(hash) <= most);
  }
}
