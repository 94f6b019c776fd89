import { DOCUMENT_TYPES, type DocumentType } from '../../model/document.js';
import type { Tally } from '../study.js';
import { column, type Table } from './table.js';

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
