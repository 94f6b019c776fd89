import { digestOf } from '../system/digest.js';
import type { HttpExchange } from '../model/http.js';
import type { Database } from './database.js';
import type { Urls } from './urls.js';
import { newRecordId, packRecord, type WarcFields } from '../http/warc/record.js';
import type { WarcWriter } from './warc-writer.js';

const PROFILES = 'http://netpreserve.org/warc/1.1/revisit';
const ALREADY_COMPRESSED = /^content-encoding: *(gzip|br|zstd)\r$/im;

interface Original {
  readonly id: number;
  readonly at: number;
  readonly size: number;
}

interface Keeping {
  /** The body's digest, if it is already known; for a 304, that of the body which it confirms. */
  readonly digest?: string;
  /** The chunk that an engine's reply answers. */
  readonly chunk?: number;
}

const iso = (time: number): string => new Date(time).toISOString();
const levelFor = (head: Uint8Array): number => (ALREADY_COMPRESSED.test(Buffer.from(head).toString('latin1')) ? 0 : 1);

/** Keeps HTTP exchanges as WARC records, and indexes them. */
export class Evidence {
  private readonly selectOriginal;
  private readonly insert;

  constructor(
    db: Database,
    private readonly warc: WarcWriter,
    private readonly urls: Urls,
  ) {
    this.selectOriginal = db.prepare<[number, string], Original>(
      'SELECT id, at, size FROM records WHERE url = ? AND digest = ? AND original IS NULL ORDER BY id LIMIT 1',
    );
    this.insert = db.prepare(
      `INSERT INTO records (round, url, at, status, chunk, file, offset, length, digest, size, original)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    );
  }

  /** Returns the record's id. A body that this URL has given before becomes a revisit record. */
  keep(round: number, exchange: HttpExchange, { digest: known, chunk }: Keeping = {}): number {
    const { url, at, status, head, body, request, truncated } = exchange;
    const urlId = this.urls.add(url);
    const mayRepeat = chunk === undefined && !truncated && (body.length > 0 || status === 304);
    const sought = known ?? digestOf(body);
    const original = mayRepeat ? this.selectOriginal.get(urlId, sought) : undefined;
    const digest = status === 304 && !original ? digestOf(body) : sought;

    const id = newRecordId();
    const common = { 'WARC-Date': iso(at), 'WARC-Target-URI': url };
    const reply: WarcFields = {
      'WARC-Type': original ? 'revisit' : 'response',
      'WARC-Record-ID': id,
      ...common,
      'WARC-IP-Address': exchange.address,
      'WARC-Profile': original && `${PROFILES}/${status === 304 ? 'server-not-modified' : 'identical-payload-digest'}`,
      'WARC-Refers-To-Target-URI': original && url,
      'WARC-Refers-To-Date': original && iso(original.at),
      'WARC-Payload-Digest': digest,
      'WARC-Truncated': truncated,
      'Content-Type': 'application/http;msgtype=response',
    };
    const packed = original ? packRecord(reply, [head]) : packRecord(reply, [head, body], levelFor(head));
    const members = [packed];
    // An imported archive may hold no requests.
    if (request.length > 0) {
      const asked = {
        'WARC-Type': 'request',
        'WARC-Record-ID': newRecordId(),
        ...common,
        'WARC-Concurrent-To': id,
        'Content-Type': 'application/http;msgtype=request',
      };
      members.push(packRecord(asked, [request]));
    }
    const { file, offset } = this.warc.append(Buffer.concat(members));
    const size = original?.size ?? body.length;
    const row = [round, urlId, at, status, chunk, file, offset, packed.length, digest, size, original?.id];
    return Number(this.insert.run(row).lastInsertRowid);
  }
}
