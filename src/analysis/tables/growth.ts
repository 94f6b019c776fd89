import { DOCUMENT_TYPES, type DocumentType } from '../../model/document.js';
import type { Study, Tally } from '../study.js';
import { ROUND, column, type Table } from './table.js';

export type GrowthRow = { round: string; type: DocumentType | null; matches: number; unknown: number };

/** The paper's Table 1. Every type that occurs has a row in every round. */
export function growthTally({ rounds }: Study): Tally<GrowthRow[]> {
  const byType = new Map<DocumentType | null, GrowthRow[]>();
  function rowsOf(type: DocumentType | null): GrowthRow[] {
    const rows = byType.get(type) ?? rounds.map(({ label }) => ({ round: label, type, matches: 0, unknown: 0 }));
    byType.set(type, rows);
    return rows;
  }
  return {
    add({ type = null, history }) {
      rowsOf(type).forEach((row, t) => {
        if (history[t]?.outcome === 'match') row.matches += 1;
        else if (history[t]?.outcome === 'unknown') row.unknown += 1;
      });
    },
    result() {
      const occurring = [...DOCUMENT_TYPES, null]
        .map(rowsOf)
        .filter((rows) => rows.some(({ matches, unknown }) => matches + unknown > 0));
      return rounds.flatMap((_, t) => occurring.flatMap((rows) => rows[t] ?? []));
    },
  };
}

export const growth: Table = {
  name: 'growth',
  rowFor: "round and type (the paper's Table 1)",
  columns: () => [
    ROUND,
    column('type', 'string', 'The type when the page first matched. Empty where no type is known.'),
    column('matches', 'integer', 'Pages that match.'),
    column('unknown', 'integer', 'Pages whose outcome is unknown.'),
  ],
  rows: (study) => study.tally({ rows: growthTally(study) }).rows,
};

export type TotalRow = { type: DocumentType | null; pages: number; urls: number };

export function totalsTally(): Tally<TotalRow[]> {
  const rows = new Map([...DOCUMENT_TYPES, null].map((type) => [type, { type, pages: 0, urls: 0 }]));
  return {
    add({ type = null, cohort, urls }) {
      const row = rows.get(type);
      if (!row || cohort < 0) return;
      row.pages += 1;
      row.urls += urls.length;
    },
    result: () => [...rows.values()].filter(({ pages }) => pages > 0),
  };
}

export const totals: Table = {
  name: 'totals',
  rowFor: "type, over the whole period (the last line of the paper's Table 1)",
  columns: () => [
    column('type', 'string', 'The type when the page first matched. Empty where no type is known.'),
    column('pages', 'integer', 'Pages that matched in any round.'),
    column('urls', 'integer', 'Their URLs.'),
  ],
  rows: (study) => study.tally({ rows: totalsTally() }).rows,
};
