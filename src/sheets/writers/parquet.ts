import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import type { Cell, Column, Row } from '../../model/table.js';
import type { Sheet } from './format.js';

const ROW_GROUP = 50_000;

const TYPES: Readonly<Record<Column['type'], Partial<SchemaElement>>> = {
  string: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
  integer: { type: 'INT64' },
  number: { type: 'DOUBLE' },
  boolean: { type: 'BOOLEAN' },
  datetime: { type: 'INT64', converted_type: 'TIMESTAMP_MILLIS' },
};

function valueOf(cell: Cell | undefined, type: Column['type']): unknown {
  if (cell === null || cell === undefined) return null;
  if (type === 'integer') return BigInt(cell);
  return type === 'datetime' ? new Date(String(cell)) : cell;
}

export async function* encode({ columns, batches }: Sheet): AsyncIterable<Uint8Array> {
  const bytes = new ByteWriter();
  const schema: SchemaElement[] = [
    { name: 'root', num_children: columns.length },
    ...columns.map(({ name, type }) => ({ name, repetition_type: 'OPTIONAL' as const, ...TYPES[type] })),
  ];
  const parquet = new ParquetWriter({ writer: bytes, schema });

  function taken(): Uint8Array {
    const piece = bytes.getBytes().slice();
    bytes.index = 0;
    return piece;
  }
  async function writeGroup(rows: readonly Row[]): Promise<void> {
    const columnData = columns.map(({ name, type }) => ({ name, data: rows.map((row) => valueOf(row[name], type)) }));
    await parquet.write({ columnData, rowGroupSize: rows.length });
  }

  const group: Row[] = [];
  for await (const rows of batches) {
    if (group.push(...rows) < ROW_GROUP) continue;
    await writeGroup(group.splice(0));
    yield taken();
  }
  if (group.length > 0) await writeGroup(group);
  await parquet.finish();
  yield taken();
}
