// HTTP messages as bytes, with no network: their headers (headers.ts), their content encodings (this file), which
// addresses are private (private-address.ts), and the WARC records that keep them (warc/).
//
// zlib does the decoding. The code around it is here because servers name the wrong encoding, encode twice, or add
// bytes after the end, and Node's and axios's own decoding then gives an error and no text.
import type { Transform } from 'node:stream';
import zlib from 'node:zlib';
import { errorCode } from '../system/errors.js';
import type { HttpExchange } from '../model/http.js';
import { bufferOf, headerOf, headersOf } from './headers.js';

/** A body with its content encoding undone. */
export interface Decoded {
  readonly bytes: Uint8Array;
  /** Why `bytes` is only the beginning, where it is. */
  readonly cut?: 'cut-off' | 'oversized';
}

/** Counts the memory that decoded bytes take. */
export interface MemoryMeter {
  /** Counts more bytes as held. If it gives a promise, read no more until that settles. */
  take(bytes: number): Promise<void> | undefined;
}

/** So much of an oversized body is kept and read, since its beginning can still prove a match. */
export const KEPT_OF_OVERSIZED = 8 * 1024 * 1024;
/** Up to this size, decoding at once is cheaper than a stream. */
const SMALL = 1024 * 1024;
const MAX_LAYERS = 3;

interface Coding {
  whole(bytes: Uint8Array, options: { maxOutputLength: number; chunkSize: number }): Buffer;
  stream(options: { chunkSize: number }): Transform;
}

const GZIP: Coding = { whole: zlib.gunzipSync, stream: zlib.createGunzip };
const ZLIB: Coding = { whole: zlib.inflateSync, stream: zlib.createInflate };
const RAW_DEFLATE: Coding = { whole: zlib.inflateRawSync, stream: zlib.createInflateRaw };
const BROTLI: Coding = { whole: zlib.brotliDecompressSync, stream: zlib.createBrotliDecompress };

const hasZlibHeader = (bytes: Buffer): boolean =>
  bytes.length > 2 && (bytes.readUInt8(0) & 0x8f) === 8 && bytes.readUInt16BE(0) % 31 === 0;

/** Whether bytes begin as a document does: with a file's signature, a byte-order mark, or text. */
function looksPlain(bytes: Buffer): boolean {
  const start = bytes.toString('latin1', 0, 512);
  return (
    /^(%PDF|%!|PK\x03\x04|\xd0\xcf\x11\xe0|\x89PNG|GIF8|\xff\xd8\xff|\xff\xfe|\xfe\xff)/.test(start) ||
    !/[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]/.test(start)
  );
}

async function undo(coding: Coding, input: Buffer, maxBytes: number, memory?: MemoryMeter): Promise<Decoded> {
  let chunkSize = 64 * 1024;
  try {
    return { bytes: coding.whole(input, { maxOutputLength: Math.min(SMALL, maxBytes), chunkSize }) };
  } catch (error) {
    // A stream loses the chunk in which it fails.
    if (errorCode(error) !== 'ERR_BUFFER_TOO_LARGE') chunkSize = 1024;
  }
  const chunks: Buffer[] = [];
  let size = 0;
  const stream = coding.stream({ chunkSize });
  const cut = await new Promise<Decoded['cut']>((resolve) => {
    stream.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) return resolve('oversized');
      const pause = memory?.take(chunk.length);
      if (pause) void pause.then(stream.pause().resume.bind(stream));
    });
    stream.on('end', () => resolve(undefined));
    stream.on('error', () => resolve('cut-off'));
    stream.end(input);
  });
  stream.destroy();
  return { bytes: Buffer.concat(chunks, cut === 'oversized' ? Math.min(maxBytes, KEPT_OF_OVERSIZED) : size), cut };
}

/**
 * Scripts often print a line break or a comment after their gzip stream. The checksum shows that nothing is missing.
 */
function gzipBeforeJunk(input: Buffer, maxBytes: number): Decoded | undefined {
  try {
    const bytes = zlib.inflateRawSync(input.subarray(10), { maxOutputLength: Math.min(maxBytes, KEPT_OF_OVERSIZED) });
    const trailer = Buffer.alloc(8);
    trailer.writeUInt32LE(zlib.crc32(bytes));
    trailer.writeUInt32LE(bytes.length, 4);
    const at = input.lastIndexOf(trailer);
    return at > 0 && input[at + 8] !== 0x1f ? { bytes } : undefined;
  } catch {
    return undefined;
  }
}

/** Undoes one layer of encoding, if the bytes have one. `claim` is what the header names, which may be a lie. */
async function peel(
  bytes: Buffer,
  claim: string,
  maxBytes: number,
  memory?: MemoryMeter,
): Promise<Decoded | undefined> {
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) {
    const decoded = await undo(GZIP, bytes, maxBytes, memory);
    return (decoded.cut === 'cut-off' && gzipBeforeJunk(bytes, maxBytes)) || decoded;
  }
  // The first few bytes of a compressed stream can pass for text.
  const plain =
    looksPlain(bytes) && (!claim || bytes.length >= 128 || /^[\t-\r -~]{12,}$/.test(bytes.toString('latin1')));
  const deflate = hasZlibHeader(bytes) ? ZLIB : RAW_DEFLATE;
  const claimed = { br: BROTLI, deflate }[claim];
  let partial: Decoded | undefined;
  if (claimed) {
    partial = await undo(claimed, bytes, maxBytes, memory);
    if (partial.cut !== 'cut-off' && (partial.bytes.length > 0 || !plain)) return partial;
  }
  if (plain && !(partial && partial.bytes.length > 0 && looksPlain(bufferOf(partial.bytes)))) return undefined;
  for (const coding of [deflate, BROTLI].filter((other) => other !== claimed)) {
    const decoded = await undo(coding, bytes, maxBytes, memory);
    // These formats have no checksum, so a few bytes of anything may happen to decode.
    if (decoded.cut !== 'cut-off' && decoded.bytes.length > bytes.length / 2) return decoded;
  }
  return claim ? (partial ?? { bytes: Buffer.alloc(0), cut: 'cut-off' }) : undefined;
}

/** A reply's body as its author wrote it. Content-Encoding is only a hint: the bytes decide. */
export async function decodeBody(
  reply: Pick<HttpExchange, 'head' | 'body' | 'truncated'>,
  maxBytes: number,
  memory?: MemoryMeter,
): Promise<Decoded> {
  const claims: string[] =
    headersOf(reply, 'content-encoding')
      .join()
      .toLowerCase()
      .match(/gzip|deflate|br\b|zstd|compress/g) ?? [];
  // A compressed file that is served as such is a document in its own right.
  const isText = /^text\/|[/+](xml|json)\b/i.test(headerOf(reply, 'content-type') ?? '');
  let bytes = reply.body;
  let cut: Decoded['cut'] = reply.truncated && (reply.truncated === 'length' ? 'oversized' : 'cut-off');
  for (let layer = 0; layer < MAX_LAYERS && bytes.length > 0 && (claims.length > 0 || isText); layer += 1) {
    const inner = await peel(bufferOf(bytes), claims.pop() ?? '', maxBytes, memory);
    if (!inner) break;
    bytes = inner.bytes;
    cut ??= inner.cut;
  }
  if (bytes.length > maxBytes)
    return { bytes: bytes.subarray(0, Math.min(maxBytes, KEPT_OF_OVERSIZED)), cut: 'oversized' };
  return { bytes, cut };
}
