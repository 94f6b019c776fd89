import Sqlite from 'better-sqlite3';
import { RunError } from '../system/errors.js';

// better-sqlite3 reads this once, when it opens its first database. SQLite takes some options only in a `file:` URI.
process.env['SQLITE_USE_URI'] ??= '1';

const ROWS_IN_A_BATCH = 500;
const PAGES_IN_A_COPY_STEP = 4096;

export interface ConnectionOptions {
  readonly readonly?: boolean;
  readonly fileMustExist?: boolean;
  /** How many milliseconds to wait for another connection's lock. */
  readonly timeout?: number;
}

/**
 * One connection to SQLite, and the only code that knows the driver. A statement is prepared when it is first used and
 * then kept, so a store that can write may also be used on a connection that cannot.
 *
 * A result comes as a `row` (an object), a `tuple` (an array) or a `value` (its first column). The `each` methods
 * stream, and nothing can be written until they end.
 */
export class Connection {
  private readonly db: Sqlite.Database;
  private readonly statements = new Map<string, Sqlite.Statement>();

  constructor(file: string, options: ConnectionOptions = {}) {
    this.db = new Sqlite(file, options);
  }

  get inTransaction(): boolean {
    return this.db.inTransaction;
  }

  /** Runs any number of statements that have no parameters. */
  exec(sql: string): void {
    this.db.exec(sql);
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: unknown[]): number {
    return this.prepared(sql).run(...values).changes;
  }

  /** Returns the id of the new row. */
  insert(sql: string, ...values: unknown[]): number {
    return Number(this.prepared(sql).run(...values).lastInsertRowid);
  }

  row<T>(sql: string, ...values: unknown[]): T | undefined {
    const statement = this.prepared(sql).pluck(false);
    return statement.get(...values) as T | undefined;
  }

  rows<T>(sql: string, ...values: unknown[]): T[] {
    const statement = this.prepared(sql).pluck(false);
    return statement.all(...values) as T[];
  }

  value<T>(sql: string, ...values: unknown[]): T | undefined {
    const statement = this.prepared(sql).pluck();
    return (statement.get(...values) as T | null) ?? undefined;
  }

  eachRow<T>(sql: string, ...values: unknown[]): Iterable<T> {
    return this.db.prepare<unknown[], T>(sql).iterate(...values);
  }

  eachTuple<T extends unknown[]>(sql: string, ...values: unknown[]): Iterable<T> {
    const statement = this.db.prepare<unknown[], T>(sql).raw();
    return statement.iterate(...values);
  }

  eachValue<T>(sql: string, ...values: unknown[]): Iterable<T> {
    const statement = this.db.prepare<unknown[], T>(sql).pluck();
    return statement.iterate(...values);
  }

  /**
   * Streams rows in batches, so that the database can be written meanwhile. The query must be ordered by `id`, and its
   * last parameter is the id after which to begin.
   */
  *eachRowInBatches<T extends { id: number }>(sql: string, ...values: unknown[]): Generator<T> {
    const batchAfter = (id: unknown): T[] => this.rows<T>(`${sql} LIMIT ${ROWS_IN_A_BATCH}`, ...values, id);
    for (let rows = batchAfter(0); rows.length > 0; rows = batchAfter(rows.at(-1)?.id)) yield* rows;
  }

  /** Lets SQL call a function of one argument. */
  define<T>(name: string, implementation: (value: T) => string | number): void {
    this.db.function(name, implementation as (value: unknown) => unknown);
  }

  /** Copies the database as this connection sees it, whatever another one writes meanwhile. */
  async copyTo(file: string, signal?: AbortSignal): Promise<void> {
    await this.db.backup(file, {
      progress() {
        signal?.throwIfAborted();
        return PAGES_IN_A_COPY_STEP;
      },
    });
  }

  close(): void {
    this.db.close();
  }

  private prepared(sql: string): Sqlite.Statement {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.db.prepare(sql);
      this.statements.set(sql, statement);
    }
    return statement;
  }
}

/** Reads a column that holds JSON. SQLite has no checksums, so this may be the first sign of a damaged byte. */
export function parseStored(json: string, reviver?: (name: string, value: unknown) => unknown): unknown {
  try {
    return JSON.parse(json, reviver);
  } catch (cause) {
    throw new RunError("A value in the archive's database is damaged.", 'Restore the folder from a backup.', { cause });
  }
}

/** A row with SQL's nulls as absent values. */
export function withoutNulls<T>(row: unknown): T {
  const columns = row as Record<string, unknown>;
  const present: Record<string, unknown> = {};
  for (const name in columns) if (columns[name] !== null) present[name] = columns[name];
  return present as T;
}
