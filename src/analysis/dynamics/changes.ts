import type { Study } from '../study.js';
import { PAGE_URL, ROUND, column, type Table } from '../tables/table.js';
import { cosineDistance, tfIdfOver, wordDistance, type Vector } from './distances.js';
import { editDistance, workFor } from './edit-distance.js';
import { entryOf } from './measure.js';
import { readingsIn, spellsOf, versionsOf } from './readings.js';

const VECTORS_KEPT = 32;

/** The texts of the first round that has any, one for each matching page. */
function* firstTexts(study: Study): Iterable<string> {
  let [round, ids]: [number, number[]] = [Infinity, []];
  for (const page of study.pages()) {
    const [first] = spellsOf(page);
    if (first && first.from < round) [round, ids] = [first.from, []];
    if (first?.from === round) ids.push(first.text);
  }
  for (const id of ids) yield study.facts.text(id);
}

export interface Degree {
  readonly cosineDistance: number;
  readonly wordDistance: number;
}

/** Returns the function that gives the degree of change between two stored texts, with idf from the first round. */
export function degreesIn(study: Study): (before: number, after: number) => Degree {
  let weigh: ((text: string) => Vector) | undefined;
  const recent = new Map<number, Vector>();
  function vectorOf(id: number): Vector {
    const vector = entryOf(recent, id, () => (weigh ??= tfIdfOver(firstTexts(study)))(study.facts.text(id)));
    if (recent.size > VECTORS_KEPT) recent.delete(recent.keys().next().value ?? NaN);
    return vector;
  }
  return (before, after) => {
    if (before === after) return { cosineDistance: 0, wordDistance: 0 };
    const [a, b] = [vectorOf(before), vectorOf(after)];
    return { cosineDistance: cosineDistance(a, b), wordDistance: wordDistance(a, b) };
  };
}

export const changes: Table = {
  name: 'changes',
  rowFor: 'round and page whose text differs from its last readable version',
  columns: () => [
    ROUND,
    PAGE_URL,
    column('cosineDistance', 'number', 'The TF-IDF cosine distance between the two texts, from 0 to 1.'),
    column('wordDistance', 'number', 'The share of their words that the two texts do not have in common.'),
    column('editDistance', 'number', 'The fewest edits of one character, over the longer length.'),
    column('editExact', 'boolean', 'Whether editDistance is exact, and not an estimate.'),
    column('since', 'string', 'The round in which the page was last read before.'),
    column('outcome', 'string', 'match or no-match, after the change.'),
  ],
  *rows(study) {
    const { facts, rounds, view } = study;
    const [readingsOf, degreeOf] = [readingsIn(study), degreesIn(study)];
    let count = 0;
    for (const page of study.pages()) count += versionsOf(readingsOf(page)).slice(1).length;
    const work = view.exact ? Infinity : workFor(count);

    for (const page of study.pages()) {
      const readings = readingsOf(page);
      let last: string | undefined;
      for (const [i, { round, text }] of readings.entries()) {
        const before = readings[i - 1];
        if (!before || before.text === text) continue;
        const edit = editDistance(last ?? facts.text(before.text), (last = facts.text(text)), work);
        yield {
          round: rounds[round]?.label ?? null,
          url: page.url,
          ...degreeOf(before.text, text),
          editDistance: edit.distance,
          editExact: edit.exact,
          since: rounds[before.round]?.label ?? null,
          outcome: page.history[round]?.outcome ?? null,
        };
      }
    }
  },
};
