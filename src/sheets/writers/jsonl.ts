import { printableJson } from '../../system/printable.js';
import type { Sheet } from './format.js';

export async function* encode({ batches }: Sheet): AsyncIterable<string> {
  for await (const rows of batches) yield rows.map((row) => `${printableJson(row)}\n`).join('');
}
