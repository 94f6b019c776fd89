import { createHash, randomUUID } from 'node:crypto';
import { crc32, gzipSync } from 'node:zlib';

export type WarcFields = Readonly<Record<string, string | undefined>>;

const BLANK_LINE = Buffer.from('\r\n\r\n');

export const newRecordId = (): string => `<urn:uuid:${randomUUID()}>`;

/** A record this short is stored, not compressed. zlib would take 13 µs to add to its 6, and save a hundred bytes. */
const SHORT = 1024;
/** A gzip header, and the mark of a last block that is not compressed (RFC 1952 and 1951). */
const STORED = Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255, 1]);

function gzipStored(bytes: Buffer): Buffer {
  const lengths = Buffer.allocUnsafe(4);
  const trailer = Buffer.allocUnsafe(8);
  lengths.writeUInt16LE(bytes.length, 0);
  lengths.writeUInt16LE(bytes.length ^ 0xffff, 2);
  trailer.writeUInt32LE(crc32(bytes), 0);
  trailer.writeUInt32LE(bytes.length, 4);
  return Buffer.concat([STORED, lengths, bytes, trailer]);
}

/** A WARC 1.1 record as one gzip member. Level 1 is nearly twice as fast as the default, for 17% more disk. */
export function packRecord(fields: WarcFields, block: readonly Uint8Array[], level = 1): Buffer {
  const digest = createHash('sha256');
  let length = 0;
  for (const part of block) {
    digest.update(part);
    length += part.length;
  }
  let head = 'WARC/1.1\r\n';
  for (const name in fields) if (fields[name] !== undefined) head += `${name}: ${fields[name]}\r\n`;
  head += `WARC-Block-Digest: sha256:${digest.digest('hex')}\r\nContent-Length: ${length}\r\n\r\n`;
  const record = Buffer.concat([Buffer.from(head), ...block, BLANK_LINE]);
  return record.length <= SHORT ? gzipStored(record) : gzipSync(record, { level, chunkSize: record.length });
}

/** An HTTP message as its head, with the blank line, and its body. */
export function splitMessage(block: Buffer): { head: Buffer; body: Buffer } {
  const blank = /\r?\n\r?\n/.exec(block.toString('latin1', 0, 1 << 20));
  const end = blank ? blank.index + blank[0].length : block.length;
  return { head: block.subarray(0, end), body: block.subarray(end) };
}
