import { statusName } from '../classify/statuses.js';
import { PAGE_URL, ROUND, SOURCE, column, type Cell, type Table } from './table.js';

const FIXED = [ROUND, PAGE_URL, column('fate', 'string', 'trel, intermittent, disappeared or unknown.')];

/** A source may be called `url`, and must not take that column. */
const columnName = (source: string): string =>
  FIXED.some(({ name }) => name === source) ? `source ${source}` : source;

export const classes: Table = {
  name: 'classes',
  rowFor: 'round and page with a fate',
  columns: ({ sources }) => [
    ...FIXED,
    ...sources.map(({ name }) => column(columnName(name), 'string', `Its status at ${name}.`)),
  ],
  *rows(study) {
    const names = study.sources.map(({ name }) => columnName(name));
    for (const { url, fates, statuses } of study.pages()) {
      for (const [t, { label }] of study.rounds.entries()) {
        const fate = fates[t];
        if (!fate) continue;
        const row: Record<string, Cell> = { round: label, url, fate };
        names.forEach((name, s) => (row[name] = statusName(statuses[s]?.[t]) ?? null));
        yield row;
      }
    }
  },
};

export const coverage: Table = {
  name: 'coverage',
  rowFor: 'round, source and page with a status',
  columns: () => [
    ROUND,
    SOURCE,
    PAGE_URL,
    column('status', 'string', 'retrieved, recovered, missed, forgotten, uncovered, unknown, stale or unchecked.'),
  ],
  *rows(study) {
    for (const { url, statuses } of study.pages()) {
      for (const [t, { label }] of study.rounds.entries()) {
        for (const [s, { name }] of study.sources.entries()) {
          const status = statusName(statuses[s]?.[t]);
          if (status) yield { round: label, source: name, url, status };
        }
      }
    }
  },
};
