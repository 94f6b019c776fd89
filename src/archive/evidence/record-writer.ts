import { digestOf } from '../../system/digest.js';
import type { CaptureSource, HttpExchange } from '../../model/http.js';
import type { Connection } from '../connection.js';
import type { UrlStore } from '../stores/urls.js';
import { newRecordId, packRecord, type WarcFields } from '../../http/warc/record.js';
import type { LostFile } from './lost-files.js';
import type { WarcFiles } from './warc-files.js';

const PROFILES = 'http://netpreserve.org/warc/1.1/revisit';
const ALREADY_COMPRESSED = /^content-encoding: *(gzip|br|zstd)\r$/im;

/** The record in which a body was first kept. */
interface Original {
  readonly id: number;
  readonly at: number;
  readonly size: number;
  readonly file: number;
  /** The byte of that file at which it ends. */
  readonly end: number;
}

interface KeepOptions {
  /** The body's digest, if it is already known; for a 304, that of the body which it confirms. */
  readonly digest?: string;
  /** The chunk that an engine's reply answers. */
  readonly chunk?: number;
}

const FIND_ORIGINALS = `
  SELECT id, at, size, file, offset + length AS end FROM records INDEXED BY records_with_body
  WHERE url = ? AND digest = ? AND original IS NULL ORDER BY id`;

const INSERT = `
  INSERT INTO records (round, url, at, status, chunk, file, offset, length, digest, size, original)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;

const iso = (time: number): string => new Date(time).toISOString();

/** The fastest level of gzip, or none for a body that its server compressed. */
const levelFor = (head: Uint8Array): number => (ALREADY_COMPRESSED.test(Buffer.from(head).toString('latin1')) ? 0 : 1);

function packReply(id: string, exchange: HttpExchange, digest: string, original: Original | undefined): Buffer {
  const { url, at, status, head, body } = exchange;
  const fields: WarcFields = {
    'WARC-Type': original ? 'revisit' : 'response',
    'WARC-Record-ID': id,
    'WARC-Date': iso(at),
    'WARC-Target-URI': url,
    'WARC-IP-Address': exchange.address,
    'WARC-Source-URI': exchange.capture?.address,
    'WARC-Profile': original && `${PROFILES}/${status === 304 ? 'server-not-modified' : 'identical-payload-digest'}`,
    'WARC-Refers-To-Target-URI': original && url,
    'WARC-Refers-To-Date': original && iso(original.at),
    'WARC-Payload-Digest': digest,
    'WARC-Truncated': exchange.truncated,
    'Content-Type': 'application/http;msgtype=response',
  };
  return original ? packRecord(fields, [head]) : packRecord(fields, [head, body], levelFor(head));
}

function packRequest(replyId: string, { url, at, request }: HttpExchange): Buffer {
  const fields: WarcFields = {
    'WARC-Type': 'request',
    'WARC-Record-ID': newRecordId(),
    'WARC-Date': iso(at),
    'WARC-Target-URI': url,
    'WARC-Concurrent-To': replyId,
    'Content-Type': 'application/http;msgtype=request',
  };
  return packRecord(fields, [request]);
}

/** Keeps HTTP exchanges as WARC records, and indexes them in the table `records`. */
export class RecordWriter {
  constructor(
    private readonly db: Connection,
    private readonly files: WarcFiles,
    private readonly urls: UrlStore,
    private readonly lostFiles: readonly LostFile[],
  ) {}

  /** The first record of a URL's body that is still in its file. */
  originalOf(url: number | undefined, digest: string): Original | undefined {
    const isLost = ({ file, end }: Original): boolean =>
      this.lostFiles.some(({ id, size }) => id === file && size < end);
    return this.db.rows<Original>(FIND_ORIGINALS, url, digest).find((record) => !isLost(record));
  }

  /**
   * Returns the record's id. A body that this URL has given before, and that we still have, becomes a revisit
   * record.
   */
  keep(round: number, exchange: HttpExchange, { digest: known, chunk }: KeepOptions = {}): number {
    const { url, at, status, body, request, truncated } = exchange;
    const urlId = this.urls.add(url);
    const mayRepeat = chunk === undefined && !truncated && (body.length > 0 || status === 304);
    const sought = known ?? digestOf(body);
    const original = mayRepeat ? this.originalOf(urlId, sought) : undefined;
    // A 304 that confirms no body on record is kept as the empty reply that it is.
    const digest = status === 304 && !original ? digestOf(body) : sought;

    const replyId = newRecordId();
    const reply = packReply(replyId, exchange, digest, original);
    // Imported files may hold no requests.
    const bytes = request.length > 0 ? Buffer.concat([reply, packRequest(replyId, exchange)]) : reply;
    const { file, offset } = this.files.append(bytes);
    const size = original?.size ?? body.length;
    const row = [round, urlId, at, status, chunk, file, offset, reply.length, digest, size, original?.id];
    const record = this.db.insert(INSERT, row);
    if (exchange.capture) this.noteCapture(record, exchange.capture);
    return record;
  }

  private noteCapture(record: number, { soughtUrl, webArchive, address, listedDigest }: CaptureSource): void {
    const sql = 'INSERT INTO captures (record, url, web_archive, address, digest) VALUES (?, ?, ?, ?, ?)';
    this.db.run(sql, record, this.urls.add(soughtUrl), webArchive, address, listedDigest);
  }
}
