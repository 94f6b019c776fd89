import { DOCUMENT_TYPES, typeNamed, type DocumentType } from '../../model/document.js';
import { suggest } from '../../system/nearest.js';
import { OUTCOMES, isRead, type Outcome } from '../../model/outcome.js';
import { URL_HEADINGS } from '../../sheets/address.js';
import { addressAt, choiceAt, isAbsent } from '../../sheets/cells.js';
import { faultAt, quoted, type Place } from '../../sheets/grid.js';
import type { TableRow } from '../../sheets/table.js';

export const HEADINGS = {
  round: ['label', 'wave', 'year'],
  roundNumber: [],
  date: [],
  url: URL_HEADINGS,
  finalUrl: [],
  outcome: ['verdict', 'result'],
  reason: [],
  type: ['file type'],
  sources: ['source', 'engines', 'engine'],
  unfinished: [],
  asked: [],
  settled: [],
  page: [],
  survivor: [],
} as const;

export type Heading = keyof typeof HEADINGS;
export type SavedRow = TableRow<Heading>;

/** What a row says of one URL. */
export interface RowFacts {
  readonly url: string;
  readonly outcome: Outcome;
  readonly reason: string | null;
  readonly type: DocumentType | null;
  /** Absent where the table does not say. */
  readonly finalUrl: string | undefined;
  readonly page: string | undefined;
}

function typeAt(place: Place, cell: string): DocumentType {
  const type = typeNamed(cell.replace(/^text\/plain\b.*/i, 'text').replace(/^\w+\/|;.*/g, ''));
  if (type) return type;
  throw faultAt(place, `${quoted(cell)} is not a type.`, suggest(cell, DOCUMENT_TYPES));
}

export function factsIn(row: SavedRow): RowFacts {
  const { cells } = row;
  const url = addressAt(row, 'url', cells.url);
  const outcome = choiceAt(row, 'outcome', cells.outcome, OUTCOMES);
  const other = (heading: 'finalUrl' | 'page'): string | undefined => {
    if (isAbsent(cells[heading])) return undefined;
    return cells[heading] === cells.url ? url : addressAt(row, heading, cells[heading]);
  };
  return {
    url,
    outcome,
    reason: isRead(outcome) || isAbsent(cells.reason) ? null : cells.reason,
    type: isAbsent(cells.type) ? null : typeAt(row, cells.type),
    finalUrl: other('finalUrl'),
    // In a table that is not ours, a column of this name may hold titles or page numbers.
    page: cells.page.startsWith('http') ? other('page') : undefined,
  };
}
