import { stringify, type Options } from 'csv-stringify/sync';
import { escapeFormula } from '../formulas.js';
import type { Sheet } from './format.js';

const OPTIONS: Options = { cast: { string: escapeFormula, boolean: String }, quoted_match: /\r/ };

export async function* encode({ columns, batches }: Sheet): AsyncIterable<string> {
  const names = columns.map(({ name }) => name);
  yield stringify([names], OPTIONS);
  for await (const rows of batches) {
    yield stringify(
      rows.map((row) => names.map((name) => row[name])),
      OPTIONS,
    );
  }
}
