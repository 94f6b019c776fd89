import { brotliDecompressSync, unzipSync } from 'node:zlib';
import type { ArchiveReader } from '../../archive/reader.js';
import type { LayoutReader } from '../../content/separator.js';
import { layoutOf } from '../../extract/html/layout.js';
import { headerOf } from '../../http/headers.js';
import type { HttpExchange } from '../../model/http.js';
import { RunError } from '../../system/errors.js';

const LARGEST_PAGE = 64 * 1024 * 1024;

/**
 * A study is read without waiting, so `decodeBody` cannot be used. A body that is not encoded as it says has no layout.
 */
function bodyOf(reply: HttpExchange): Uint8Array {
  const encoding = headerOf(reply, 'content-encoding')?.toLowerCase();
  if (encoding === undefined) return reply.body;
  try {
    return (encoding === 'br' ? brotliDecompressSync : unzipSync)(reply.body, { maxOutputLength: LARGEST_PAGE });
  } catch {
    return reply.body;
  }
}

export const layoutsIn =
  (archive: ArchiveReader): LayoutReader =>
  (url, round) => {
    try {
      const reply = archive.decisiveReply(url, round);
      return reply && layoutOf({ bytes: bodyOf(reply), contentType: headerOf(reply, 'content-type') });
    } catch (error) {
      if (error instanceof RunError) return 'lost';
      throw error;
    }
  };
