// This folder takes a study out of the workspace: one table (here), a sample to code (sample.ts), a deposit for a data
// repository (bundle/), and a second copy of everything (backup.ts). The file formats are in sheets/writers.
import { setImmediate } from 'node:timers/promises';
import type { Study } from '../analysis/study.js';
import type { Row, Table } from '../analysis/tables/table.js';
import { FORMATS, type TableFormat } from '../sheets/writers/catalog.js';

const BATCH = 2000;

async function* inBatches(rows: Iterable<Row> | AsyncIterable<Row>): AsyncIterable<Row[]> {
  let batch: Row[] = [];
  if (Symbol.iterator in rows) {
    // Awaiting each row of a plain iterable would double the time.
    for (const row of rows) {
      if (batch.push(row) < BATCH) continue;
      yield batch;
      batch = [];
      // Lets a signal or a closed pipe be noticed.
      await setImmediate();
    }
  } else {
    for await (const row of rows) if (batch.push(row) === BATCH) yield batch.splice(0);
  }
  if (batch.length > 0) yield batch;
}

/** A table as the pieces of a file. Rows are computed only as the pieces are taken. */
export async function* exportTable(
  study: Study,
  table: Table,
  format: TableFormat,
): AsyncIterable<string | Uint8Array> {
  const { encode } = await FORMATS[format].load();
  yield* encode({ name: table.name, columns: table.columns(study), batches: inBatches(table.rows(study)) });
}
