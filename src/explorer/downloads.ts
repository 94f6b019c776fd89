import { decodeBody } from '../http/decode.js';
import type { DocumentType } from '../model/document.js';
import { csvLines } from '../sheets/writers/csv.js';
import type { Hit } from './filter.js';
import type { IndexedStudy } from './study-cache.js';

/** The most that a topic lets one body decode to. */
const MAX_BYTES = 500e6;

/** Headers that make a browser save a file, and never show or run it. */
export const asDownload = (name: string, type = 'application/octet-stream'): Record<string, string> => ({
  'Content-Type': type,
  'Content-Disposition': `attachment; filename="${name.replace(/[^\w.-]+/g, '_')}"`,
  'Content-Security-Policy': "sandbox; default-src 'none'",
});

// Markup is saved as text, so that opening the file does not run it either.
const EXTENSIONS: Partial<Record<DocumentType, string>> = {
  html: 'html.txt',
  xml: 'xml.txt',
  text: 'txt',
  odf: 'bin',
  archive: 'bin',
  image: 'bin',
  other: 'bin',
};

export const extensionOf = (type: DocumentType | undefined): string => (type ? (EXTENSIONS[type] ?? type) : 'bin');

/** A kept reply's body, as its author wrote it. */
export async function bodyOf({ open }: IndexedStudy, record: number): Promise<Uint8Array<ArrayBuffer>> {
  const { bytes } = await decodeBody(open.archive.replay.exchange(record), MAX_BYTES);
  return new Uint8Array(bytes);
}

export function hitsAsCsv({ study, index }: IndexedStudy, hits: readonly Hit[]): string {
  const { rounds, sources } = study;
  const head = [
    'url',
    'round',
    'outcome',
    'reason',
    'fate',
    'type',
    'cohort',
    ...sources.map(({ name }) => `status at ${name}`),
  ];
  const rows = hits.map(({ entry, round }) => [
    entry.urls[0],
    rounds[round]?.label,
    index.outcome(entry, round),
    index.reason(entry, round),
    index.fate(entry, round),
    entry.type,
    rounds[entry.cohort]?.label,
    ...sources.map((_, source) => index.status(entry, round, source)),
  ]);
  return csvLines([head, ...rows]);
}
