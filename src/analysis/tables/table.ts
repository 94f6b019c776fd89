import type { Column, Row } from '../../model/table.js';
import type { Study } from '../study.js';

export type { Cell, Column, Row } from '../../model/table.js';

/** Something that `export` can write. Each row has a cell for each column, `null` where a value is absent. */
export interface Table {
  readonly name: string;
  /** What has a row, such as `round and source`. */
  readonly rowFor: string;
  /** Set where it copies the words of pages or engines, which are not the researcher's to publish. */
  readonly quotes?: boolean;
  columns(study: Pick<Study, 'sources'>): readonly Column[];
  rows(study: Study): Iterable<Row> | AsyncIterable<Row>;
}

export const column = (name: string, type: Column['type'], description: string): Column => ({
  name,
  type,
  description,
});

export const ROUND = column('round', 'string', "The round's label.");
export const SOURCE = column('source', 'string', "The source's name.");
export const PAGE_URL = column('url', 'string', "The page's earliest URL.");

export const datetime = (time: number): string => new Date(time).toISOString();

/** A share, or nothing where there is nothing to take a share of. */
export const share = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);
