import { distance } from 'fastest-levenshtein';
import { MAYBE_BREAK } from '../../../model/document.js';

export interface EditDistance {
  /** Edits over the longer length, from 0 to 1. */
  readonly distance: number;
  readonly exact: boolean;
}

// fastest-levenshtein fills the whole matrix, which takes 66 ms for a page of 18,000 characters with ten words changed.
// Most changes are that small, and the search along diagonals below finds the same distance in 1.4 ms. The library
// still does the short texts, and those that differ throughout.

// Work is counted in cells of the Levenshtein matrix, of which about two thousand million take a second.
const STUDY_WORK = 3e10;
const MOST_WORK = 1e10;
const LEAST_WORK = 2e5;
/** What one step along a diagonal costs, in cells. */
const DIAGONAL_COST = 20;
const ANCHOR_LENGTH = 16;
const ANCHOR_PLACES = [0.5, 0.3, 0.7, 0.1, 0.9, 0.4, 0.6, 0.2, 0.8];
const PIECE = 128;
const BLOCK = 128;
/** Marks a diagonal that no edits reach. One more than it is still no place in a text. */
const UNREACHED = -2;

/** The work allowed for each of so many comparisons. */
export const workFor = (comparisons: number): number =>
  Math.min(MOST_WORK, Math.max(LEAST_WORK, STUDY_WORK / comparisons));

/** The texts with one UTF-16 unit for each character that a reader sees. */
function asUnits(texts: readonly string[]): [string, string] {
  const substitutes = new Map<string, string>();
  function substitute(pair: string): string {
    const unit = substitutes.get(pair) ?? String.fromCharCode(0xd800 + (substitutes.size % 0x800));
    substitutes.set(pair, unit);
    return unit;
  }
  const units = texts.map((text) => text.replaceAll(MAYBE_BREAK, '').replace(/[\ud800-\udbff][^]/g, substitute));
  return units as [string, string];
}

function trimmed(a: string, b: string): [string, string] {
  const shorter = Math.min(a.length, b.length);
  let start = 0;
  let end = 0;
  // Comparing blocks is done natively, and is far faster than comparing characters.
  while (start + BLOCK <= shorter && a.slice(start, start + BLOCK) === b.slice(start, start + BLOCK)) start += BLOCK;
  while (start < shorter && a.charCodeAt(start) === b.charCodeAt(start)) start++;
  const blockAt = (text: string): string => text.slice(text.length - end - BLOCK, text.length - end);
  while (start + end + BLOCK <= shorter && blockAt(a) === blockAt(b)) end += BLOCK;
  while (start + end < shorter && a.charCodeAt(a.length - end - 1) === b.charCodeAt(b.length - end - 1)) end++;
  return [a.slice(start, a.length - end), b.slice(start, b.length - end)];
}

/** The exact number of edits, in time that grows with its square and not with the texts' (Ukkonen 1985). */
function alongDiagonals(a: string, b: string): number {
  // For each diagonal from -edits to edits, the furthest place in `a` that so many edits reach. Two more pad each end.
  let reach = new Int32Array(64).fill(UNREACHED);
  for (let edits = 0; ; edits++) {
    if (reach.length < 2 * edits + 5) {
      const larger = new Int32Array(2 * reach.length).fill(UNREACHED);
      larger.set(reach);
      reach = larger;
    }
    let below = UNREACHED;
    let level = edits === 0 ? -1 : UNREACHED;
    for (let slot = 2; slot <= 2 * edits + 2; slot++) {
      const diagonal = slot - 2 - edits;
      const above = edits === 0 ? UNREACHED : (reach[slot] ?? UNREACHED);
      const end = Math.min(a.length, b.length - diagonal);
      let i = Math.min(end, Math.max(below, level + 1, above + 1));
      if (i < 0 || i + diagonal < 0) i = UNREACHED;
      else while (i < end && a.charCodeAt(i) === b.charCodeAt(i + diagonal)) i++;
      if (i === a.length && i + diagonal === b.length) return edits;
      below = level;
      level = above;
      reach[slot] = i;
    }
  }
}

/**
 * Where a few characters of `a` stand once in `b`. Of three such places the middle one is the least likely to have
 * moved.
 */
function anchorOf(a: string, b: string): readonly [number, number] | undefined {
  const found: [number, number][] = [];
  for (const place of ANCHOR_PLACES) {
    const i = Math.floor(place * (a.length - ANCHOR_LENGTH));
    const anchor = a.slice(i, i + ANCHOR_LENGTH);
    const j = b.indexOf(anchor);
    if (j >= 0 && !b.includes(anchor, j + 1) && found.push([i, j]) === 3) break;
  }
  return found.sort(([i1, j1], [i2, j2]) => j1 - i1 - (j2 - i2))[found.length >> 1];
}

/**
 * Splits the texts where they agree and adds up the pieces. A long piece with nothing in common is judged by its start.
 */
function estimate(first: string, second: string): number {
  const [a, b] = trimmed(first, second);
  const cells = a.length * b.length;
  if (cells <= PIECE ** 2 || Math.min(a.length, b.length) <= 2 * ANCHOR_LENGTH) return distance(a, b);
  const longer = Math.max(a.length, b.length);
  const anchor = anchorOf(a, b);
  if (anchor) {
    const [i, j] = anchor;
    return Math.min(longer, estimate(a.slice(0, i), b.slice(0, j)) + estimate(a.slice(i), b.slice(j)));
  }
  const part = Math.min(1, Math.sqrt(Math.max(PIECE ** 2, 16 * longer) / cells));
  const start = (text: string): string => text.slice(0, Math.ceil(part * text.length));
  return Math.min(longer, distance(start(a), start(b)) / part);
}

/**
 * Normalised edit distance: the fewest insertions, deletions and substitutions of characters that turn one text into
 * the other, over the longer length (Calzarossa and Tessera 2008, section 5). It is estimated where the exact value
 * would take more than `work`.
 */
export function editDistance(before: string, after: string, work = MOST_WORK): EditDistance {
  const texts = asUnits([before, after]);
  const longer = Math.max(1, ...texts.map(({ length }) => length));
  const [a, b] = trimmed(...texts);
  const cells = a.length * b.length;
  if (cells <= LEAST_WORK) return { distance: distance(a, b) / longer, exact: true };
  const rough = estimate(a, b);
  const diagonalWork = DIAGONAL_COST * rough ** 2;
  if (Math.min(cells, diagonalWork) > work) return { distance: rough / longer, exact: false };
  return { distance: (diagonalWork < cells ? alongDiagonals(a, b) : distance(a, b)) / longer, exact: true };
}
