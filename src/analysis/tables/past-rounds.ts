import { ROUND, column, datetime, share, type Table } from './table.js';

export const pastRounds: Table = {
  name: 'past-rounds',
  rowFor: 'round that was made from web archives, with how much of it they had',
  columns: () => [
    ROUND,
    column('from', 'datetime', 'The start of its period.'),
    column('to', 'datetime', 'The end of its period.'),
    column(
      'urls',
      'integer',
      'The URLs that were looked for, without survivors. No view changes this or what follows.',
    ),
    column('captured', 'integer', 'Those with a capture from the period.'),
    column('capturedShare', 'number', 'captured / urls.'),
    column('survivors', 'integer', 'Further URLs that were traced back from later rounds.'),
    column('sampledFrom', 'integer', 'With --sample, the URLs from which the sample was drawn.'),
    column('seed', 'integer', 'The seed of that sample.'),
  ],
  *rows({ rounds }) {
    for (const { label, past } of rounds) {
      if (!past) continue;
      const { urls, captured, survivors, sample } = past;
      yield {
        round: label,
        from: datetime(past.from),
        to: datetime(past.to),
        urls,
        captured,
        capturedShare: share(captured, urls),
        survivors,
        sampledFrom: sample?.of ?? null,
        seed: sample?.seed ?? null,
      };
    }
  },
};
