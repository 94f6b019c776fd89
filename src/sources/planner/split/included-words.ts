import { fits } from '../../client/spelling.js';
import type { PlannerContext } from '../context.js';
import { conditionsOf, nameOf, term, within, type Region } from '../region.js';
import { hasWord, type Sketch } from '../sketch.js';
import { isMuchTheSame } from './operators.js';
import { isUsableWord } from './word-split.js';

/** A clause narrowed by the first of these words that the engine can be asked, and that no query has had so far. */
export function regionWithWord(
  root: Region,
  hashes: readonly number[],
  holders: readonly Sketch[],
  { journal, sketches, limits }: PlannerContext,
): Region | undefined {
  const used = new Set(journal.chunks.flatMap(({ region }) => region.path.map(nameOf)));
  for (const hash of hashes) {
    const holder = holders.find((sketch) => hasWord(sketch, hash));
    const word = term((holder && sketches.wordOf(holder, hash)) ?? '');
    const region = within(root, word);
    const isNew = !used.has(nameOf(word)) && !root.clause.some((condition) => isMuchTheSame(condition, word));
    if (isNew && isUsableWord(word.value) && fits(limits, conditionsOf(region))) return region;
  }
  return undefined;
}
