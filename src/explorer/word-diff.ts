import { diffArrays } from 'diff';
import { MAYBE_BREAK } from '../model/document.js';
import { LETTER, UNSPACED } from '../query/words.js';

export interface Stretch {
  readonly kind: 'same' | 'removed' | 'added';
  readonly text: string;
}

export interface WordDiff {
  readonly stretches: readonly Stretch[];
  /** The texts differ so much that some of it was not compared word by word, and is shown as replaced whole. */
  readonly coarse: boolean;
}

/**
 * How much work one diff may take. Finding n edits takes about n² steps. Steps are counted, and not time, so that a
 * busy computer shows the same diff as an idle one.
 */
const MOST_STEPS = 4000 ** 2;

/** A word or a sign, with the space after it. */
const WORD = new RegExp(`(?:[${UNSPACED}]|(?:(?![${UNSPACED}])[${LETTER}])+|\\S)\\s*|\\s+`, 'gu');
const LINE = /[^\n]+\n*|\n+/g;

/** No diff has fewer edits than this, since these pieces have no partner anywhere in the other text. */
function fewestEdits(before: readonly string[], after: readonly string[]): number {
  const surplus = new Map<string, number>();
  for (const piece of before) surplus.set(piece, (surplus.get(piece) ?? 0) + 1);
  for (const piece of after) surplus.set(piece, (surplus.get(piece) ?? 0) - 1);
  return [...surplus.values()].reduce((sum, count) => sum + Math.abs(count), 0);
}

const replaced = (old: string, now: string): Stretch[] => [
  { kind: 'removed', text: old },
  { kind: 'added', text: now },
];

/** Compares lines, and then the words of those that differ: that is many times quicker than words throughout. */
export function wordDiff(before: string, after: string, mostSteps = MOST_STEPS): WordDiff {
  let stepsLeft = mostSteps;
  let coarse = false;

  function compare(old: string, now: string, unit: RegExp, steps: number): Stretch[] | undefined {
    const oldPieces = old.match(unit) ?? [];
    const newPieces = now.match(unit) ?? [];
    const oldKeys = oldPieces.map((piece) => piece.trimEnd());
    const newKeys = newPieces.map((piece) => piece.trimEnd());
    const maxEditLength = Math.floor(Math.sqrt(Math.max(0, steps)));
    if (fewestEdits(oldKeys, newKeys) > maxEditLength) return undefined;

    const changes = diffArrays(oldKeys, newKeys, { maxEditLength });
    const edits = changes?.reduce((sum, { added, removed, count }) => sum + (added || removed ? count : 0), 0);
    stepsLeft -= (edits ?? maxEditLength) ** 2;
    let oldAt = 0;
    let newAt = 0;
    return changes?.map(({ added, removed, count }): Stretch => {
      if (!added) oldAt += count;
      if (removed) return { kind: 'removed', text: oldPieces.slice(oldAt - count, oldAt).join('') };
      newAt += count;
      return { kind: added ? 'added' : 'same', text: newPieces.slice(newAt - count, newAt).join('') };
    });
  }

  const old = before.replaceAll(MAYBE_BREAK, '');
  const now = after.replaceAll(MAYBE_BREAK, '');
  const lines = compare(old, now, LINE, mostSteps / 2) ?? replaced(old, now);
  const stretches = lines.flatMap((stretch, place) => {
    const next = lines[place + 1];
    if (stretch.kind === 'added' && lines[place - 1]?.kind === 'removed') return [];
    if (stretch.kind !== 'removed' || next?.kind !== 'added') return stretch;
    const words = compare(stretch.text, next.text, WORD, stepsLeft);
    coarse ||= !words;
    return words ?? replaced(stretch.text, next.text);
  });
  return { stretches: joined(stretches), coarse };
}

function joined(stretches: readonly Stretch[]): Stretch[] {
  const all: Stretch[] = [];
  for (const { kind, text } of stretches) {
    const start = all.at(-1)?.kind === kind ? all.pop()?.text : '';
    if (start || text) all.push({ kind, text: start + text });
  }
  return all;
}
