import type { Sheet } from './format.js';

// JSON permits these as they are, but terminals obey some and line readers split at others.
const UNSAFE = /[\x7f-\x9f\u2028\u2029]/g;

const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export async function* encode({ batches }: Sheet): AsyncIterable<string> {
  for await (const rows of batches)
    yield `${rows.map((row) => JSON.stringify(row)).join('\n')}\n`.replace(UNSAFE, escape);
}
