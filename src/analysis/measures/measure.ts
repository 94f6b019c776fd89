// A measure turns a study's pages into numbers, or says why the data cannot support any. This file has what they share.
//
//   drift/     What each source returned, dropped and took up, and the size that their overlap suggests.
//   survival/  How long pages last.
//   dynamics/  How pages change, and how often.
//   content/   What the topic is about.
//   coding/    What the researcher's codes show.
//   samples/   The top of a ranking, and what answer engines cite.

import { sum } from '../../system/sum.js';
import type { Study } from '../study.js';
import { column, type Column, type Row, type Table } from '../tables/table.js';

/** Why the data cannot support a measure. It stands in place of any number. */
export class Unsupported {
  constructor(readonly note: string) {}
}

export type Measured<Result> = Result | Unsupported;

export const tooFewRounds = (least: number, { rounds }: Pick<Study, 'rounds'>): Unsupported =>
  new Unsupported(`This needs ${least} rounds, and there ${rounds.length === 1 ? 'is 1' : `are ${rounds.length}`}.`);

export const NO_TEXTS = new Unsupported('This needs the texts of pages that were read in two rounds or more.');

interface Measure {
  readonly name: string;
  readonly rowFor: string;
  readonly columns: readonly Column[];
  rows(study: Study): Measured<Iterable<Row>> | Promise<Measured<Iterable<Row>>>;
}

const NOTE = column('note', 'string', 'Why a number is missing, or how it was sampled.');

/** A measure's table. Where the data cannot support it, its one row is empty but for a `note` that says why. */
export function measureTable(measure: Measure): Table {
  const columns = [...measure.columns, NOTE];
  const empty = Object.fromEntries(columns.map(({ name }) => [name, null]));
  return {
    name: measure.name,
    rowFor: measure.rowFor,
    columns: () => columns,
    async *rows(study) {
      const rows = await measure.rows(study);
      for (const row of rows instanceof Unsupported ? [{ note: rows.note }] : rows) yield { ...empty, ...row };
    },
  };
}

export const mean = (values: readonly number[]): number | null =>
  values.length > 0 ? sum(values) / values.length : null;

/** The least of some sorted values that is at or above this share of them. */
export const quantile = (sorted: ArrayLike<number>, share: number): number =>
  sorted[Math.max(0, Math.ceil(share * sorted.length - 1e-9) - 1)] ?? NaN;
