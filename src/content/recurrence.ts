import { entryOf } from '../system/maps.js';
import { scramble } from './word-hashes.js';

/** A page's text as stored: a line for each block, of which the first is the title if it has one. */
export interface PageText {
  readonly text: string;
  readonly title?: string;
}

/** What is needed of a page to count its lines. It is far smaller than its text. */
export interface LineHashes {
  /** Copies of one page share it, and so do most editions of one page, such as those in two versions of a manual. */
  readonly identity: number;
  /** A hash for each line. */
  readonly lines: Int32Array;
  /** A hash for each part of the title. */
  readonly titleParts: Int32Array;
}

/** Sites join their own name to a page's title with one of these. */
export const TITLE_SEPARATOR = /\s+(?:[|\-–—·•»«>/~:]|::|--)\s+|:\s+|\s*[|｜]\s*/g;

const ZERO = 48;
const NINE = 57;
/** In a line with fewer other characters than this, such as "Price: 10 euros", the numbers are what it says. */
const FEWEST_BESIDE_NUMBERS = 30;
const FEWEST_IN_TITLE = 8;

/** Hashes a stretch of text. A long one's numbers are left out, so that a date does not make a footer a new one. */
function hashOf(text: string, start: number, end: number, fewest = FEWEST_BESIDE_NUMBERS): number {
  let words = 0;
  let digits = 0;
  let others = 0;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= NINE) {
      digits = Math.imul(digits + code, 0x5bd1e995);
    } else {
      words = Math.imul(words ^ code, 0x01000193) + 1;
      others++;
    }
  }
  return scramble(others < fewest ? words ^ digits : words);
}

export function lineHashesOf({ text, title = '' }: PageText): LineHashes {
  const lines: number[] = [];
  let longest = { length: -1, hash: 0 };
  for (let start = 0; start <= text.length;) {
    const found = text.indexOf('\n', start);
    const end = found < 0 ? text.length : found;
    const hash = hashOf(text, start, end);
    if (end - start > longest.length) longest = { length: end - start, hash };
    lines.push(hash);
    start = end + 1;
  }
  const parts = title.split(TITLE_SEPARATOR);
  return {
    identity: longest.hash ^ scramble(hashOf(title, 0, title.length, 1) + 1),
    lines: new Int32Array(lines),
    titleParts: Int32Array.from(parts, (part) => hashOf(part, 0, part.length, FEWEST_IN_TITLE)),
  };
}

/** For each hash that two or more pages have, the number of those pages. A page is given as all its copies. */
function countRepeated(
  pages: readonly LineHashes[][],
  hashesOf: (copy: LineHashes) => Int32Array,
): Map<number, number> {
  const all: number[] = [];
  for (const copies of pages) {
    const distinct = new Set<number>();
    for (const copy of copies) for (const hash of hashesOf(copy)) distinct.add(hash);
    for (const hash of distinct) all.push(hash);
  }
  const sorted = new Int32Array(all).sort();
  const counts = new Map<number, number>();
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    while (sorted[end] === sorted[start]) end++;
    if (end - start > 1) counts.set(sorted[start] as number, end - start);
  }
  return counts;
}

/** Counts on how many different pages of one site each line stands. */
export class Recurrence {
  /** The number of different pages. Copies count once, or else a page that has copies would be all template. */
  readonly pages: number;
  /** Lines that stand on one page alone are left out, since they are most lines. */
  private readonly lines: ReadonlyMap<number, number>;
  private readonly titleParts: ReadonlyMap<number, number>;

  constructor(pages: Iterable<LineHashes>) {
    const byIdentity = new Map<number, LineHashes[]>();
    for (const page of pages) entryOf(byIdentity, page.identity, () => []).push(page);
    const copies = [...byIdentity.values()];
    this.pages = copies.length;
    this.lines = countRepeated(copies, ({ lines }) => lines);
    this.titleParts = countRepeated(copies, ({ titleParts }) => titleParts);
  }

  pagesWithLine(hash: number): number {
    return this.lines.get(hash) ?? 1;
  }

  pagesWithTitlePart(hash: number): number {
    return this.titleParts.get(hash) ?? 1;
  }
}
