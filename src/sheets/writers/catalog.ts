import { extname } from 'node:path';
import type { Encoder } from './format.js';

interface FormatKind {
  readonly extensions: readonly string[];
  readonly binary: boolean;
  load(): Promise<{ encode: Encoder }>;
}

export const FORMATS = {
  csv: { extensions: ['.csv'], binary: false, load: () => import('./csv.js') },
  jsonl: { extensions: ['.jsonl', '.ndjson'], binary: false, load: () => import('./jsonl.js') },
  xlsx: { extensions: ['.xlsx'], binary: true, load: () => import('./xlsx.js') },
  parquet: { extensions: ['.parquet'], binary: true, load: () => import('./parquet.js') },
} as const satisfies Record<string, FormatKind>;

export type TableFormat = keyof typeof FORMATS;

export const FORMAT_NAMES = Object.keys(FORMATS) as TableFormat[];

/** The format that a file's name asks for. */
export const formatOf = (file: string): TableFormat | undefined =>
  FORMAT_NAMES.find((name) => FORMATS[name].extensions.some((each) => each === extname(file).toLowerCase()));
