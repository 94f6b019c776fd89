import type { Column, Row } from '../../model/table.js';

/** A table on its way out. */
export interface Sheet {
  readonly name: string;
  readonly columns: readonly Column[];
  /** Its rows, some thousands at a time. */
  readonly batches: AsyncIterable<readonly Row[]> | Iterable<readonly Row[]>;
}

/** Turns a table into the pieces of a file, no faster than they are taken. */
export type Encoder = (sheet: Sheet) => AsyncIterable<string | Uint8Array>;
