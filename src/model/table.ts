export type Cell = string | number | boolean | null;

/** A row of a table, by the names of its columns. */
export type Row = Readonly<Record<string, Cell>>;

export interface Column {
  readonly name: string;
  /** A `datetime` is a string in ISO 8601, in UTC. */
  readonly type: 'string' | 'integer' | 'number' | 'boolean' | 'datetime';
  readonly description: string;
}
