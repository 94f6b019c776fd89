import { ROUND, SOURCE, column, datetime, type Table } from './table.js';

export const CHUNK = column('chunk', 'integer', "The chunk's number, unique in the topic.");

export const chunks: Table = {
  name: 'chunks',
  rowFor: 'query sent',
  columns: () => [
    ROUND,
    SOURCE,
    CHUNK,
    column('purpose', 'string', 'search, or what else it was for, such as control or probe.'),
    column('query', 'string', 'The query exactly as it was sent.'),
    column('time', 'datetime', 'When it was first sent.'),
    column('claimedTotal', 'integer', 'The number of results that the source claimed to have.'),
    column('finished', 'boolean', 'Whether it was read to its end.'),
    column('requests', 'integer', 'The requests that it took.'),
    column('results', 'integer', 'The results received.'),
    column('note', 'string', 'What became of it.'),
  ],
  *rows({ rounds, facts }) {
    for (const { id: round, label } of rounds) {
      for (const chunk of facts.chunks(round)) {
        const { id, source, purpose, query, at, claimedTotal, finished, requests, results, note } = chunk;
        yield {
          round: label,
          source,
          chunk: id,
          purpose,
          query,
          time: datetime(at),
          claimedTotal: claimedTotal ?? null,
          finished,
          requests,
          results,
          note: note ?? null,
        };
      }
    }
  },
};

export const retrievals: Table = {
  name: 'retrievals',
  rowFor: 'result received',
  columns: () => [
    ROUND,
    SOURCE,
    CHUNK,
    column('rank', 'integer', "Its place among the chunk's results, from 1."),
    column('url', 'string', 'The URL.'),
  ],
  *rows({ rounds, facts }) {
    for (const { id, label } of rounds)
      for (const retrieval of facts.retrievals(id)) yield { round: label, ...retrieval };
  },
};
