import { column, type Table } from './table.js';

export const moves: Table = {
  name: 'moves',
  rowFor: 'lapsed URL that was found elsewhere',
  columns: () => [
    column('round', 'string', 'The round in which it was found there.'),
    column('url', 'string', 'The old address.'),
    column('movedTo', 'string', 'The new address.'),
    column('similarity', 'number', 'The share of their runs of three words that the two main contents have in common.'),
    column('how', 'string', 'Where the new address came from: study (it was held anyway), rule, search or judgement.'),
    column('confirmed', 'boolean', 'Whether your judgements name this move.'),
  ],
  *rows(study) {
    for (const { t, from, movedTo, similarity, how, isConfirmed } of study.moves()) {
      yield {
        round: study.rounds[t]?.label ?? null,
        url: study.facts.url(from),
        movedTo,
        similarity: similarity ?? null,
        how,
        confirmed: isConfirmed,
      };
    }
  },
};
