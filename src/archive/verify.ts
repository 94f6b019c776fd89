import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../system/digest.js';
import { errorMessage } from '../system/errors.js';
import type { Connection } from './connection.js';
import { isDamage, warcFolder } from './database.js';
import { readRecords } from './evidence/record-reader.js';
import { splitMessage } from '../http/warc/record.js';

export interface Verification {
  /** Each names one damaged thing. */
  readonly faults: readonly string[];
  readonly isDatabaseSound: boolean;
  /** The names of the WARC files that have a fault. */
  readonly damagedFiles: readonly string[];
  /** WARC files that the database does not know. They do no harm, and may outlive a database that was restored. */
  readonly strays: readonly string[];
  readonly files: number;
  readonly records: number;
  readonly texts: number;
}

interface WarcFile {
  readonly id: number;
  readonly name: string;
  readonly length: number;
}

/** A reply's record and the request after it. */
interface Stretch {
  readonly file: number;
  readonly offset: number;
  readonly end: number;
  readonly url?: string;
  readonly digest?: string;
  readonly label?: string;
}

// The stretches of all files, which leave no byte out: each file's first is its warcinfo record.
const STRETCHES = `
  SELECT file, offset, coalesce(lead(offset) OVER (PARTITION BY file ORDER BY offset), f.length) AS end,
    u.url, digest, label
  FROM (SELECT file, offset, url, digest, round FROM records UNION ALL SELECT id, 0, NULL, NULL, NULL FROM warc_files) r
    JOIN warc_files f ON f.id = file LEFT JOIN urls u ON u.id = r.url LEFT JOIN rounds ON rounds.id = round`;

const MOST_INTEGRITY_FAULTS = 20;

/** What must not exist, and the SQL that finds it. */
const CROSS_CHECKS: Readonly<Record<string, string>> = {
  'outcomes that differ from their attempts': `observations o LEFT JOIN attempts a ON a.id = o.attempt
    WHERE o.attempt IS NOT NULL AND (a.url, a.round, a.outcome, a.document) IS NOT (o.url, o.round, o.outcome, o.document)`,
  'attempts without their record': 'attempts WHERE record NOT IN (SELECT id FROM records) AND record IS NOT NULL',
  'attempts without their document':
    'attempts WHERE document NOT IN (SELECT id FROM documents) AND document IS NOT NULL',
  'revisits without their original': 'records WHERE original NOT IN (SELECT id FROM records) AND original IS NOT NULL',
  'documents without their text': 'documents WHERE text NOT IN (SELECT id FROM texts)',
  'observations without their URL': 'observations WHERE url NOT IN (SELECT id FROM urls)',
};

const countOf = (db: Connection, from: string): number => db.value(`SELECT count(*) FROM ${from}`) as number;

function* databaseFaults(db: Connection): Iterable<string> {
  for (const line of db.eachValue<string>(`PRAGMA integrity_check(${MOST_INTEGRITY_FAULTS})`)) {
    if (line !== 'ok') yield `record.sqlite: ${line}`;
  }
  for (const [what, from] of Object.entries(CROSS_CHECKS)) {
    const count = countOf(db, from);
    if (count > 0) yield `record.sqlite: ${what}: ${count}`;
  }
  const texts = db.eachTuple<[number, string, Buffer]>('SELECT id, digest, CAST(text AS BLOB) FROM texts');
  for (const [id, digest, bytes] of texts) {
    if (digestOf(bytes) !== digest) yield `record.sqlite: text ${id} differs from its digest`;
  }
}

/** Throws, saying how, if a stretch is not as it was written. */
function checkStretch(path: string, { offset, end, url, digest }: Stretch): void {
  const records = readRecords(path, offset, end - offset);
  for (const { fields, block } of records) {
    if (fields.get('warc-block-digest') !== digestOf(block)) throw new Error('it differs from its block digest');
  }
  const [reply] = records;
  if (!url) return;
  if (reply?.fields.get('warc-target-uri') !== url) throw new Error('it is the record of another URL');
  const isRevisit = reply.fields.get('warc-type') === 'revisit';
  const payloadDigest = isRevisit ? reply.fields.get('warc-payload-digest') : digestOf(splitMessage(reply.block).body);
  if (payloadDigest !== digest) throw new Error('it differs from the digest in the database');
}

/** Gives each fault with the name of its file. */
function* evidenceFaults(db: Connection, folder: string, files: readonly WarcFile[]): Iterable<[string, string]> {
  const present = new Map<number, string>();
  for (const { id, name, length } of files) {
    const size = statSync(join(folder, name), { throwIfNoEntry: false })?.size;
    if (size === undefined) {
      yield [name, `warc/${name}: the file is missing`];
      continue;
    }
    present.set(id, name);
    // A longer file is no fault: it is being written, or has a tail that was never committed.
    if (size < length) yield [name, `warc/${name}: the last ${length - size} bytes are missing`];
  }
  for (const stretch of db.eachRow<Stretch>(STRETCHES)) {
    const name = present.get(stretch.file);
    if (name === undefined) continue;
    try {
      checkStretch(join(folder, name), stretch);
    } catch (error) {
      const round = stretch.label ? ` in round ${stretch.label}` : '';
      const what = stretch.url ? `the record of ${stretch.url}${round}` : 'the opening record';
      yield [name, `warc/${name} at byte ${stretch.offset}: ${what} is damaged: ${errorMessage(error)}`];
    }
  }
}

function straysIn(folder: string, files: readonly WarcFile[]): string[] {
  const known = new Set(files.map(({ name }) => name));
  const present = existsSync(folder) ? readdirSync(folder) : [];
  return present.filter((name) => name.endsWith('.gz') && !known.has(name));
}

/** Checks the database, every text and every WARC record against their digests. It changes nothing. */
export function verifyArchive(db: Connection, dir: string): Verification {
  const folder = warcFolder(dir);
  const faults: string[] = [];
  try {
    for (const fault of databaseFaults(db)) faults.push(fault);
    const isDatabaseSound = faults.length === 0;
    const files = db.rows<WarcFile>('SELECT id, name, length FROM warc_files');
    const damagedFiles = new Set<string>();
    for (const [name, fault] of evidenceFaults(db, folder, files)) {
      damagedFiles.add(name);
      faults.push(fault);
    }
    const counts = { files: files.length, records: countOf(db, 'records'), texts: countOf(db, 'texts') };
    return { faults, isDatabaseSound, damagedFiles: [...damagedFiles], strays: straysIn(folder, files), ...counts };
  } catch (error) {
    if (!isDamage(error)) throw error;
    faults.push(`record.sqlite: ${errorMessage(error)}`);
    return { faults, isDatabaseSound: false, damagedFiles: [], strays: [], files: 0, records: 0, texts: 0 };
  }
}
