import type { Database } from './database.js';

const PAGE = 500;

/**
 * Steps through a query a page at a time, so that the database can be written meanwhile. The query is ordered by `id`,
 * and its last parameter is the id after which to begin.
 */
export function* paged<Row extends { id: number }>(db: Database, select: string, ...values: unknown[]): Generator<Row> {
  const statement = db.prepare<unknown[], Row>(`${select} LIMIT ${PAGE}`);
  for (let rows = statement.all(...values, 0); rows.length > 0; rows = statement.all(...values, rows.at(-1)?.id)) {
    yield* rows;
  }
}
