import { sum } from '../../../system/sum.js';
import { share } from '../../tables/table.js';
import { HashIndex } from '../../../content/hash-index.js';
import type { Spell } from './page-texts.js';
import { scramble, wordHashes } from '../../../content/word-hashes.js';

const WIDTH = 50;
/** The most distinct shingles that are held, in about 120 MB. */
export const MOST_SHINGLES = 2 ** 22;

const LOW_BASE = 0x01000193;
const HIGH_BASE = 0x5bd1e995;
const shiftOf = (base: number): number => Number(BigInt.asIntN(32, BigInt(base) ** BigInt(WIDTH)));
const LOW_SHIFT = shiftOf(LOW_BASE);
const HIGH_SHIFT = shiftOf(HIGH_BASE);

/** The halves of a hash of the 50 words that start at each word, going round to the first word after the last. */
function shinglesOf(text: string): Int32Array {
  const words = wordHashes(text);
  const { length } = words;
  const shingles = new Int32Array(length);
  let low = 0;
  let high = 0;
  for (let start = 2 - 2 * WIDTH, end = 0; start < length && length > 0; start += 2) {
    low = (Math.imul(low, LOW_BASE) + (words[end] ?? 0)) | 0;
    high = (Math.imul(high, HIGH_BASE) + (words[end + 1] ?? 0)) | 0;
    end = end + 2 === length ? 0 : end + 2;
    if (start > 0) {
      low = (low - Math.imul(words[start - 2] ?? 0, LOW_SHIFT)) | 0;
      high = (high - Math.imul(words[start - 1] ?? 0, HIGH_SHIFT)) | 0;
    }
    if (start < 0) continue;
    shingles[start] = scramble(low);
    shingles[start + 1] = scramble(high);
  }
  return shingles;
}

/**
 * Shingles counted by round. When memory is full the sample is halved, keeping only hashes with one more leading zero.
 * So there is a separate count for each number of leading zeros, and those that left the sample can be left out.
 */
class ShingleCounts {
  private readonly steps: Float64Array[];

  constructor(private readonly rounds: number) {
    this.steps = Array.from({ length: 33 }, () => new Float64Array(rounds + 1));
  }

  add(high: number, from: number, to: number): void {
    const steps = this.steps[Math.clz32(high)];
    if (!steps || from > to) return;
    steps[from] = (steps[from] ?? 0) + 1;
    steps[to + 1] = (steps[to + 1] ?? 0) - 1;
  }

  after(halvings: number): number[] {
    const kept = this.steps.slice(halvings);
    let count = 0;
    return Array.from({ length: this.rounds }, (_, t) => (count += sum(kept.map((steps) => steps[t] ?? 0))));
  }
}

/** For each shingle held: its first round, the last counted for it, and the last in which it may have been there. */
const FIELDS = 3;

class ShingleSample {
  halvings = 0;
  index = new HashIndex();
  fields = new Int32Array(FIELDS * 1024);

  /** Where a new shingle's fields go. */
  reserve(at: number): void {
    if (at < this.fields.length) return;
    const larger = new Int32Array(2 * this.fields.length);
    larger.set(this.fields);
    this.fields = larger;
  }

  halve(): void {
    const { index, fields } = this;
    this.halvings += 1;
    this.index = new HashIndex(index.size);
    for (let i = 0; i < index.size; i++) {
      const high = index.halves[2 * i + 1] ?? 0;
      if (Math.clz32(high) < this.halvings) continue;
      fields.copyWithin(FIELDS * this.index.add(index.halves[2 * i] ?? 0, high), FIELDS * i, FIELDS * (i + 1));
    }
  }
}

export type ContentRow = {
  words: number;
  shingles: number;
  newContent: number | null;
  contentSurvival: number | null;
  shingleSample: number;
};

/**
 * New content: the share of a round's distinct 50-word shingles that no earlier round had (Ntoulas, Cho and Olston
 * 2004, section 3.3). Past `most` distinct shingles, only those with a low hash are followed, the same in every round.
 */
export function contentTurnover(
  spells: readonly Spell[],
  textOf: (id: number) => string,
  rounds: number,
  most = MOST_SHINGLES,
): ContentRow[] {
  const present = new ShingleCounts(rounds);
  const born = new ShingleCounts(rounds);
  const surviving = new ShingleCounts(rounds);
  const maybeSurviving = new ShingleCounts(rounds);
  const words = new Float64Array(rounds);
  const sample = new ShingleSample();

  function note(low: number, high: number, { from, to, doubtfulTo }: Spell): void {
    const { size } = sample.index;
    const at = FIELDS * sample.index.add(low, high);
    if (at === FIELDS * size) {
      sample.reserve(at);
      sample.fields[at] = from;
      sample.fields[at + 1] = sample.fields[at + 2] = -1;
      born.add(high, from, from);
    }
    const { fields } = sample;
    const counted = fields[at + 1] ?? 0;
    const doubted = fields[at + 2] ?? 0;
    present.add(high, Math.max(from, counted + 1), to);
    if (fields[at] === 0) {
      surviving.add(high, Math.max(from, counted + 1), to);
      maybeSurviving.add(high, Math.max(from, doubted + 1), doubtfulTo);
    }
    fields[at + 1] = Math.max(counted, to);
    fields[at + 2] = Math.max(doubted, doubtfulTo);
  }

  for (const spell of spells.toSorted((a, b) => a.from - b.from)) {
    const shingles = shinglesOf(textOf(spell.text));
    for (let t = spell.from; t <= spell.to; t++) words[t] = (words[t] ?? 0) + shingles.length / 2;
    for (let i = 0; i < shingles.length; i += 2) {
      const high = shingles[i + 1] ?? 0;
      if (Math.clz32(high) < sample.halvings) continue;
      note(shingles[i] ?? 0, high, spell);
      if (sample.index.size >= most) sample.halve();
    }
  }

  const all = present.after(sample.halvings);
  const fresh = born.after(sample.halvings);
  const kept = surviving.after(sample.halvings);
  const maybe = maybeSurviving.after(sample.halvings);
  const firstWithText = all.findIndex((count) => count > 0);
  return all.map((count, t) => ({
    words: words[t] ?? 0,
    shingles: count * 2 ** sample.halvings,
    newContent: t > firstWithText ? share(fresh[t] ?? 0, count) : null,
    contentSurvival: share(kept[t] ?? 0, (all[0] ?? 0) - (maybe[t] ?? 0) + (kept[t] ?? 0)),
    shingleSample: 2 ** -sample.halvings,
  }));
}
