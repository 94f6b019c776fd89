import { countShared, shinglesOf } from '../../content/similarity.js';
import { EARLIER_TEXT_LENGTH, type EarlierVersion } from '../../model/visit.js';
import { sizeOf, type Served } from '../served.js';

/** How a reply differs from the version that was read before. Sizes are in letters, as `sizeOf` counts them. */
export interface Change {
  /** The size of the text that is gone. */
  readonly lost: number;
  /** The size of the text that is new. */
  readonly gained: number;
  /** The share of today's main content that the earlier version had too. */
  readonly known: number;
  /** The share of the earlier version's text that is still there. */
  readonly kept: number;
  /** Whether little of today's main content was there before. */
  readonly isReplaced: boolean;
  /** Whether some lines, such as a menu, are the same, so that it is still the same site that answers. */
  readonly hasSameTemplate: boolean;
}

/** Shorter lines are mostly menus and labels, which come and go with a site's design, so they count for less. */
const PROSE = 60;
const SHORT_LINE_WEIGHT = 0.25;
const MOST_KNOWN_IF_REPLACED = 0.3;
const TEMPLATE_LINES = 2;

function weightOf(lines: readonly string[]): number {
  const short = lines.filter(({ length }) => length < PROSE);
  return sizeOf(lines) - (1 - SHORT_LINE_WEIGHT) * sizeOf(short);
}

export function changeFrom(earlier: EarlierVersion, { document, main }: Served): Change {
  const { text } = earlier;
  const before = new Set(text.split('\n'));
  const now = new Set(document.text.split('\n'));
  const shinglesBefore = shinglesOf(text);
  const mainShingles = shinglesOf(main.text.slice(0, EARLIER_TEXT_LENGTH));
  const known = countShared(mainShingles, shinglesBefore) / (mainShingles.length || 1);
  const gone = [...before].filter((line) => !now.has(line));
  // A paragraph with one word changed is not lost.
  const shinglesNow = shinglesOf(document.text);
  const kept = countShared(shinglesBefore, shinglesNow) / (shinglesBefore.length || 1);
  return {
    lost: Math.min(weightOf(gone), (1 - kept) * sizeOf([text])),
    gained: weightOf([...now].filter((line) => !before.has(line))),
    known,
    kept,
    isReplaced: known < MOST_KNOWN_IF_REPLACED,
    hasSameTemplate: before.size - gone.length >= TEMPLATE_LINES,
  };
}
