import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync } from 'node:fs';
import iconv from 'iconv-lite';
import { decodeAs, decodeText, wideOrMarked } from '../extract/charset.js';
import { InputError } from '../system/errors.js';

const BLOCK = 1 << 20;

/** The most that one line, or one row, may hold. */
export const LONGEST_ROW = 4 * BLOCK;

function* blocksOf(file: string): Generator<Buffer> {
  const descriptor = openSync(file, 'r');
  try {
    for (;;) {
      const block = Buffer.allocUnsafe(BLOCK);
      const length = readSync(descriptor, block);
      if (length === 0) return;
      yield block.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** A table has too few words to tell Latin charsets apart, so Excel's Western one is taken wherever it gives words. */
function legacyCharsetOf(bytes: Buffer): string {
  const isWestern = !/[^\0-\x7f\xa0\p{L}‘’“”«»–—…€£°§©®™]|[^\0-\x7f\xa0]{4}/u.test(decodeAs(bytes, 'windows-1252'));
  return isWestern ? 'windows-1252' : decodeText(bytes, { markup: false }).charset;
}

interface Decoder {
  write(bytes: Buffer): string;
  end(): string | undefined;
}

/** Decodes a file with no byte-order mark. Its first byte that is not UTF-8 may come after any amount of ASCII. */
function unmarkedDecoder(): Decoder {
  let charset: string | undefined;
  let rest = Buffer.alloc(0);
  function decode(bytes: Buffer): string {
    if (!isUtf8(bytes)) charset ??= legacyCharsetOf(bytes);
    return decodeAs(bytes, charset ?? 'utf-8');
  }
  return {
    write(block) {
      const bytes = Buffer.concat([rest, block]);
      const end = Math.max(bytes.lastIndexOf('\n'), bytes.lastIndexOf('\r')) + 1 || bytes.length;
      rest = bytes.subarray(end);
      return decode(bytes.subarray(0, end));
    },
    end: () => decode(rest),
  };
}

/** The lines of a text file in any encoding, with any line ends. */
export function* linesOf(file: string, name: string): Generator<string> {
  let decoder: Decoder | undefined;
  let rest = '';
  for (const block of blocksOf(file)) {
    const marked = decoder ? undefined : wideOrMarked(block);
    decoder ??= marked ? iconv.getDecoder(marked as iconv.Encoding) : unmarkedDecoder();
    // A carriage return at the very end may be half of a pair.
    const lines = (rest + decoder.write(block)).split(/\r?\n|\r(?!$)/);
    rest = lines.pop() ?? '';
    yield* lines;
    if (rest.length > LONGEST_ROW) {
      throw new InputError(`${name} has a line of more than 4 MB.`, 'Check that it is a table or a list.');
    }
  }
  yield* (rest + (decoder?.end() ?? '')).split(/\r\n?|\n/);
}
