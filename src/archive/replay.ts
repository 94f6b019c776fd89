import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { RunError, errorMessage } from '../system/errors.js';
import type { HttpExchange } from '../model/http.js';
import { warcFolder, type Database } from './database.js';
import { splitMessage, unpackRecords, type WarcRecord } from '../http/warc/record.js';

interface RecordRow {
  readonly url: string;
  readonly at: number;
  readonly status: number;
  readonly name: string;
  readonly offset: number;
  readonly length: number;
  readonly original: number | null;
}

/** The records in a stretch of a WARC file that starts and ends between gzip members. */
export function readRecords(path: string, offset: number, length: number): WarcRecord[] {
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(length);
    if (readSync(file, bytes, 0, length, offset) < length) throw new Error('the file ends early');
    return [...unpackRecords(gunzipSync(bytes))];
  } finally {
    closeSync(file);
  }
}

/** Reads kept replies back from the WARC files. */
export class Replay {
  private readonly select;
  private readonly selectLast;
  private readonly selectBest;

  constructor(
    db: Database,
    dir: string,
    private readonly pathOf = (name: string): string => join(warcFolder(dir), name),
  ) {
    this.select = db.prepare<[number], RecordRow>(
      `SELECT u.url, r.at, r.status, f.name, r.offset, r.length, r.original
       FROM records r JOIN urls u ON u.id = r.url JOIN warc_files f ON f.id = r.file WHERE r.id = ?`,
    );
    this.selectLast = db
      .prepare<[string, number], number | null>(
        'SELECT max(r.id) FROM records r JOIN urls u ON u.id = r.url WHERE u.url = ? AND r.round = ?',
      )
      .pluck();
    this.selectBest = db
      .prepare<[string, number], number>(
        `SELECT r.id FROM records r JOIN urls u ON u.id = r.url WHERE u.url = ? AND r.round = ? AND chunk IS NULL
         ORDER BY status = 200 OR (status = 304 AND original IS NOT NULL) DESC, status NOT IN (206, 304) DESC,
           at DESC, r.id DESC LIMIT 1`,
      )
      .pluck();
  }

  /** A record's reply, without its request. A revisit gets its original's body, and a 304 its head too. */
  exchange(record: number): HttpExchange {
    const { url, at, status, name, offset, length, original } = this.select.get(record) as RecordRow;
    const path = this.pathOf(name);
    let kept: WarcRecord;
    try {
      [kept] = readRecords(path, offset, length) as [WarcRecord];
    } catch (error) {
      const message = `The record at byte ${offset} of ${path} cannot be read: ${errorMessage(error)}.`;
      throw new RunError(message, 'Run "topictrail verify", and restore the file from a backup.', { cause: error });
    }
    const own: HttpExchange = {
      url,
      at,
      status,
      request: new Uint8Array(),
      address: kept.fields['WARC-IP-Address'],
      truncated: kept.fields['WARC-Truncated'] as HttpExchange['truncated'],
      ...splitMessage(kept.block),
    };
    if (original === null) return own;
    const first = this.exchange(original);
    return status === 304 ? { ...first, at } : { ...own, body: first.body };
  }

  /** The last reply that a URL gave in a round. */
  last(url: string, round: number): HttpExchange | undefined {
    const record = this.selectLast.get(url, round);
    return record ? this.exchange(record) : undefined;
  }

  /** The record that speaks for a URL in a round: its last reply, unless an earlier one gave the document. */
  best(url: string, round: number): number | undefined {
    return this.selectBest.get(url, round);
  }
}
