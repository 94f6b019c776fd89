import { closeSync, openSync, readSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { RunError, errorMessage } from '../../system/errors.js';
import { entryOf } from '../../system/maps.js';
import type { HttpExchange } from '../../model/http.js';
import type { Connection } from '../connection.js';
import { unpackRecords, type WarcRecord } from '../../http/warc/parser.js';
import { splitMessage } from '../../http/warc/record.js';

/** A reply's record as it lies in its file: one gzip member. */
export interface PackedRecord {
  readonly id: number;
  readonly url: string;
  readonly at: number;
  readonly status: number;
  readonly digest: string;
  readonly isRevisit: boolean;
  readonly bytes: Buffer;
}

interface RecordRow extends Omit<PackedRecord, 'bytes' | 'isRevisit'> {
  readonly name: string;
  readonly offset: number;
  readonly length: number;
  readonly original: number | null;
}

const RECORDS = `
  SELECT r.id, u.url, r.at, r.status, r.digest, f.name, r.offset, r.length, r.original
  FROM records r JOIN urls u ON u.id = r.url JOIN warc_files f ON f.id = r.file`;
const BY_ID = `${RECORDS} WHERE r.id = ?`;
const IN_ROUND = `${RECORDS} WHERE r.round = ? AND r.chunk IS NULL ORDER BY r.id`;
const ORIGINALS_ELSEWHERE = `${RECORDS}
  WHERE r.round NOT IN (SELECT value FROM json_each(:rounds))
    AND r.id IN (SELECT original FROM records WHERE round IN (SELECT value FROM json_each(:rounds))) ORDER BY r.id`;

const OF_URL_IN_ROUND = 'SELECT r.id FROM records r JOIN urls u ON u.id = r.url WHERE u.url = ? AND r.round = ?';
const LAST = `${OF_URL_IN_ROUND} ORDER BY r.id DESC LIMIT 1`;
const NEAREST = `${OF_URL_IN_ROUND} AND chunk IS NULL ORDER BY r.id > ?, abs(r.id - ?) LIMIT 1`;
const NEAREST_CAPTURE = `
  SELECT r.id FROM captures c JOIN urls u ON u.id = c.url JOIN records r ON r.id = c.record
  WHERE u.url = ? AND r.round = ? ORDER BY r.id > ?, abs(r.id - ?) LIMIT 1`;
const BEST = `${OF_URL_IN_ROUND} AND chunk IS NULL
  ORDER BY status = 200 OR (status = 304 AND original IS NOT NULL) DESC, status NOT IN (206, 304) DESC,
    at DESC, r.id DESC LIMIT 1`;

const RESTORE_ADVICE = 'Run "topictrail verify", and restore the file from a backup.';

/** A record's file is missing or damaged. */
export class UnreadableRecordError extends RunError {}

function readBytes(path: string, offset: number, length: number): Buffer {
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(length);
    if (readSync(file, bytes, 0, length, offset) < length) throw new Error('the file ends early');
    return bytes;
  } finally {
    closeSync(file);
  }
}

/** The records in a stretch of a WARC file that starts and ends between gzip members. */
export const readRecords = (path: string, offset: number, length: number): WarcRecord[] =>
  unpackRecords(gunzipSync(readBytes(path, offset, length)));

/** Reads kept replies back from the WARC files. */
export class RecordReader {
  constructor(
    private readonly db: Connection,
    private readonly pathOf: (fileName: string) => string,
  ) {}

  /** A record's reply, without its request. A revisit gets its original's body, and a 304 its head too. */
  exchange(record: number): HttpExchange {
    const row = this.db.row(BY_ID, record) as RecordRow;
    const { url, at, status, original } = row;
    const [kept] = this.read(row, readRecords) as [WarcRecord];
    const own: HttpExchange = {
      url,
      at,
      status,
      request: new Uint8Array(),
      address: kept.fields.get('warc-ip-address'),
      truncated: kept.fields.get('warc-truncated') as HttpExchange['truncated'],
      ...splitMessage(kept.block),
    };
    if (original === null) return own;
    const first = this.exchange(original);
    return status === 304 ? { ...first, at } : { ...own, body: first.body };
  }

  /** Whether a record, and the body that it refers to, can still be read. */
  isReadable(record: number): boolean {
    try {
      this.exchange(record);
      return true;
    } catch (error) {
      if (error instanceof UnreadableRecordError) return false;
      throw error;
    }
  }

  /** The last reply that a URL gave in a round. */
  last(url: string, round: number): HttpExchange | undefined {
    const record = this.db.value<number>(LAST, url, round);
    return record ? this.exchange(record) : undefined;
  }

  /** The record that speaks for a URL in a round: its last reply, unless an earlier one gave the document. */
  best(url: string, round: number): number | undefined {
    return this.db.value(BEST, url, round);
  }

  /** The record that a URL gave on the way to another. A visit's other replies are kept just before its last one. */
  nearest(url: string, round: number, record: number): number | undefined {
    return this.db.value(NEAREST, url, round, record, record);
  }

  /** Like `nearest`, by the URL that a web archive was asked for. */
  nearestCapture(url: string, round: number, record: number): number | undefined {
    return this.db.value(NEAREST_CAPTURE, url, round, record, record);
  }

  /** The ids of the engines' replies in a round, in order, under the chunk that each answers. */
  byChunk(round: number): Map<number, number[]> {
    const records = new Map<number, number[]>();
    const select = 'SELECT chunk, id FROM records WHERE round = ? AND chunk IS NOT NULL ORDER BY id';
    for (const [chunk, id] of this.db.eachTuple<[number, number]>(select, round))
      entryOf(records, chunk, () => []).push(id);
    return records;
  }

  /** What sites replied in a round. Requests and the engines' replies are left out. */
  packedIn(round: number, onUnreadable: (record: number) => void): Generator<PackedRecord> {
    return this.packed(this.db.eachRow<RecordRow>(IN_ROUND, round), onUnreadable);
  }

  /** The records of other rounds that the revisits in these rounds refer to. */
  packedOriginalsFor(rounds: readonly number[], onUnreadable: (record: number) => void): Generator<PackedRecord> {
    const rows = this.db.eachRow<RecordRow>(ORIGINALS_ELSEWHERE, { rounds: JSON.stringify(rounds) });
    return this.packed(rows, onUnreadable);
  }

  private *packed(rows: Iterable<RecordRow>, onUnreadable: (record: number) => void): Generator<PackedRecord> {
    for (const row of rows) {
      const { id, url, at, status, digest, original } = row;
      if (!this.isReadable(id)) onUnreadable(id);
      else yield { id, url, at, status, digest, isRevisit: original !== null, bytes: this.read(row, readBytes) };
    }
  }

  private read<T>({ name, offset, length }: RecordRow, how: (path: string, offset: number, length: number) => T): T {
    const path = this.pathOf(name);
    try {
      return how(path, offset, length);
    } catch (error) {
      const message = `The record at byte ${offset} of ${path} cannot be read: ${errorMessage(error)}.`;
      throw new UnreadableRecordError(message, RESTORE_ADVICE, { cause: error });
    }
  }
}
