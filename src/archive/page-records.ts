import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { RunError } from '../system/errors.js';
import type { Original } from './copy.js';
import { warcFolder } from './database.js';

/** A reply's record as it lies in its file: one gzip member. */
export interface PackedRecord {
  readonly url: string;
  readonly at: number;
  readonly status: number;
  readonly digest: string;
  readonly isRevisit: number;
  readonly bytes: Buffer;
}

type Row = Omit<PackedRecord, 'bytes'> & { name: string; offset: number; length: number };

const RECORDS = `
  SELECT u.url, r.at, r.status, r.digest, r.original IS NOT NULL AS isRevisit, f.name, r.offset, r.length
  FROM records r JOIN urls u ON u.id = r.url JOIN warc_files f ON f.id = r.file
  WHERE r.round = ? AND r.chunk IS NULL ORDER BY r.id`;

const ORIGINALS = `
  SELECT u.url, r.at, r.status, r.digest, 0 AS isRevisit, f.name, r.offset, r.length
  FROM records r JOIN urls u ON u.id = r.url JOIN warc_files f ON f.id = r.file
  WHERE r.round NOT IN (SELECT value FROM json_each(:rounds))
    AND r.id IN (SELECT original FROM records WHERE round IN (SELECT value FROM json_each(:rounds))) ORDER BY r.id`;

function* packed(dir: string, rows: Iterable<Row>): Generator<PackedRecord> {
  for (const { name, offset, length, ...record } of rows) {
    const bytes = Buffer.allocUnsafe(length);
    const file = openSync(join(warcFolder(dir), name), 'r');
    try {
      if (readSync(file, bytes, 0, length, offset) < length) {
        throw new RunError(`warc/${name} ends early.`, 'Run "topictrail verify", and restore the file from a backup.');
      }
    } finally {
      closeSync(file);
    }
    yield { ...record, bytes };
  }
}

/** What sites replied in a round. Requests and the engines' replies are left out. */
export function* pageRecords({ db, dir }: Original, round: number): Generator<PackedRecord> {
  yield* packed(dir, db.prepare<[number], Row>(RECORDS).iterate(round));
}

/** The records of other rounds that the revisits in these rounds refer to. */
export function* originalsFor({ db, dir }: Original, rounds: readonly number[]): Generator<PackedRecord> {
  yield* packed(dir, db.prepare<[object], Row>(ORIGINALS).iterate({ rounds: JSON.stringify(rounds) }));
}
