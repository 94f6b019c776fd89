// Every file that a user saves becomes text here. Libraries name the encoding and decode it.
import { createRequire } from 'node:module';
import { decodeBuffer } from 'encoding-sniffer';
import type * as Iconv from 'iconv-lite';
import type * as Jschardet from 'jschardet';

/** What a decoder puts in the place of bytes that mean nothing in its encoding. */
export const LOST_LETTER = '\ufffd';

/**
 * Settings: UTF-8, or UTF-16 with its mark. Nothing is guessed, since a wrong letter in a query gives false verdicts.
 */
export const settingsText = (bytes: Buffer): string => decodeBuffer(bytes, { transportLayerEncodingLabel: 'utf-8' });

const UNICODE = ['ascii', 'utf-8', 'utf-8-sig', 'utf-16', 'utf-16-le', 'utf-16-be', 'utf-32', 'utf-32-le', 'utf-32-be'];
/** Code pages in which Excel saves CSV. A table has too few words to tell the other Latin ones from Windows-1252. */
const ALPHABETIC = ['windows-1252', 'windows-1251', 'windows-1253', 'windows-1255', 'windows-1256'];
const EAST_ASIAN = ['cp932', 'cp949', 'gb18030', 'big5hkscs'];
const TABLE_ENCODINGS = [...UNICODE, ...ALPHABETIC, ...EAST_ASIAN];

const BLOCK = 1 << 16;

// The detector takes 0.1 s and 60 MB to start, so only a command that reads a table loads it.
const require = createRequire(import.meta.url);

/** The text of a table or a list, in blocks. It can be gone through more than once. */
export function tableText(bytes: Buffer): Iterable<string> {
  const { chardet } = require('jschardet') as typeof Jschardet;
  const iconv = require('iconv-lite') as typeof Iconv;
  const { encoding } = chardet.detect(bytes, { includeEncodings: TABLE_ENCODINGS, maxBytes: bytes.length + 1 });
  // It names none for what starts like another kind of file, as "BMJ links" starts like a bitmap.
  const name = (encoding ?? 'utf-8').replace(/-SIG$/, '') as Iconv.Encoding;
  return {
    *[Symbol.iterator](): Generator<string> {
      const decoder = iconv.getDecoder(name);
      for (let at = 0; at < bytes.length; at += BLOCK) yield decoder.write(bytes.subarray(at, at + BLOCK));
      yield decoder.end() ?? '';
    },
  };
}
