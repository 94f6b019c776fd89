import type { Study } from '../../study.js';
import { PAGE_URL, ROUND, column, type Table } from '../../tables/table.js';
import { PageWords, idfOver, type Bag, type Idf } from './distances.js';
import { editDistance, workFor } from './edit-distance.js';
import { textsIn, spellsOf, versionsOf } from './page-texts.js';

/** The texts of the first round that has any, one for each matching page. */
function* firstTexts(study: Study): Iterable<string> {
  let round = Infinity;
  let ids: number[] = [];
  for (const page of study.pages()) {
    const [first] = spellsOf(page);
    if (first && first.from < round) {
      round = first.from;
      ids = [];
    }
    if (first?.from === round) ids.push(first.text);
  }
  for (const id of ids) yield study.facts.text(id);
}

/** The idf of the first round's matching pages, which are read only if it is used. */
export function firstRoundIdf(study: Study): Idf {
  let idfOf: Idf | undefined;
  return (low, high) => (idfOf ??= idfOver(firstTexts(study)))(low, high);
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
    const textsOf = textsIn(study);
    const idf = firstRoundIdf(study);
    let count = 0;
    for (const page of study.pages()) count += versionsOf(textsOf(page)).slice(1).length;
    const work = view.exact ? Infinity : workFor(count);

    for (const page of study.pages()) {
      const texts = textsOf(page);
      if (versionsOf(texts).length < 2) continue;
      const words = new PageWords(idf);
      let last: { text: string; bag: Bag } | undefined;
      for (const [i, { round, text: id }] of texts.entries()) {
        const before = texts[i - 1];
        if (before?.text === id) continue;
        const text = facts.text(id);
        const bag = words.bagOf(text);
        if (before && last) {
          const edit = editDistance(last.text, text, work);
          yield {
            round: rounds[round]?.label ?? null,
            url: page.url,
            ...words.degree(last.bag, bag),
            editDistance: edit.distance,
            editExact: edit.exact,
            since: rounds[before.round]?.label ?? null,
            outcome: page.history[round]?.outcome ?? null,
          };
        }
        last = { text, bag };
      }
    }
  },
};
