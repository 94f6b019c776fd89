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

const BUDGET_MS = 120;

/** A word or a sign, with the space after it. */
const WORD = new RegExp(`(?:[${UNSPACED}]|(?:(?![${UNSPACED}])[${LETTER}])+|\\S)\\s*|\\s+`, 'gu');
const LINE = /[^\n]+\n*|\n+/g;

/** Compares lines, and then the words of those that differ: that is many times quicker than words throughout. */
export function wordDiff(before: string, after: string, budget = BUDGET_MS): WordDiff {
  const deadline = performance.now() + budget;
  let coarse = false;

  function compare(old: string, now: string, unit: RegExp, time: number): Stretch[] | undefined {
    if (time <= 0) return undefined;
    const changes = diffArrays<string>(old.match(unit) ?? [], now.match(unit) ?? [], {
      comparator: (a, b) => a === b || a.trimEnd() === b.trimEnd(),
      timeout: time,
    });
    return changes?.map(({ added, removed, value }) => ({
      kind: added ? 'added' : removed ? 'removed' : 'same',
      text: value.join(''),
    }));
  }

  const replaced = (old: string, now: string): Stretch[] => [
    { kind: 'removed', text: old },
    { kind: 'added', text: now },
  ];

  const [old = '', now = ''] = [before, after].map((text) => text.replaceAll(MAYBE_BREAK, ''));
  const lines = compare(old, now, LINE, budget / 2) ?? replaced(old, now);
  const stretches = lines.flatMap((stretch, place) => {
    const [previous, next] = [lines[place - 1], lines[place + 1]];
    if (stretch.kind === 'added' && previous?.kind === 'removed') return [];
    if (stretch.kind !== 'removed' || next?.kind !== 'added') return stretch;
    const words = compare(stretch.text, next.text, WORD, deadline - performance.now());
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
