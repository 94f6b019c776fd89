// Chooses a document's charset, on top of encoding-sniffer and chardet. Neither is enough alone, and a wrong charset
// gives a wrong verdict: the sniffer takes undeclared UTF-8 for Windows-1252, and believes any label.
import { isAscii, isUtf8 } from 'node:buffer';

import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import iconv from 'iconv-lite';
import { bufferOf } from './bytes.js';
import { guessCharsets } from './charset-guess.js';

export interface CharsetHints {
  /** The Content-Type header. */
  readonly contentType?: string;
  /** Whether to look for a `<meta>` or XML declaration. The default is to look. */
  readonly markup?: boolean;
}

export interface DecodedText {
  readonly text: string;
  /** The charset's name, in lower case. */
  readonly charset: string;
}

const SAMPLE = 65_536;
const CJK = /^(?:gb|big5|euc-|shift_jis)/;
const LATIN = /^(?:windows-125[0247]|iso-8859-(?:[2-4]|1[03-6])|macintosh)$/;

// prettier-ignore
const MARKS: readonly (readonly [string, string])[] = [
  ['\xef\xbb\xbf', 'utf-8'], ['\xff\xfe\0\0', 'utf-32le'], ['\0\0\xfe\xff', 'utf-32be'],
  ['\xff\xfe', 'utf-16le'], ['\xfe\xff', 'utf-16be'],
];

/** The charset of a byte-order mark, or of UTF-16 that has none but shows itself by its zero bytes. */
export function wideOrMarked(bytes: Buffer): string | undefined {
  const start = bytes.toString('latin1', 0, 4);
  const marked = MARKS.find(([mark]) => start.startsWith(mark));
  if (marked) return marked[1];
  const head = bytes.subarray(0, 512);
  if (!head.includes(0)) return undefined;
  // Alphabets below U+0700 leave one byte of each pair under 7.
  const share = (first: number): number =>
    head.filter((byte, i) => i % 2 === first && byte < 7 && (byte > 0 || (head[i ^ 1] ?? 0) > 8)).length /
    (head.length / 2);
  const even = share(0);
  const odd = share(1);
  if (odd > 0.7 && even < 0.1) return 'utf-16le';
  return even > 0.7 && odd < 0.1 ? 'utf-16be' : undefined;
}

/** Decodes bytes whose charset is known. */
export function decodeAs(bytes: Buffer, charset: string): string {
  if (charset === 'utf-8')
    return bytes.toString('utf8', bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0);
  // Node 20 decodes windows-1252 wrongly, so its own decoders serve only where iconv has none.
  return iconv.encodingExists(charset) ? iconv.decode(bytes, charset) : new TextDecoder(charset).decode(bytes);
}

/** The charset that a browser takes a label to mean. */
function charsetNamed(label: string | undefined): string | undefined {
  const name = label
    ?.trim()
    .toLowerCase()
    .replace(/^(iso-8859-8)-i$/, '$1');
  if (!name || name === 'utf-8') return name || undefined;
  try {
    return new TextDecoder(name).encoding;
  } catch {
    return /^(?:cp|iso|windows|ibm|koi|mac)/.test(name) && iconv.encodingExists(name) ? name : undefined;
  }
}

function declaredIn(bytes: Buffer, maxBytes: number): string | undefined {
  const sniffer = new Sniffer({ maxBytes });
  sniffer.write(bytes);
  return sniffer.resultType === ResultType.DEFAULT ? undefined : sniffer.encoding;
}

const count = (text: string, pattern: RegExp): number => text.length - text.replace(pattern, '').length;

/** Whether a charset gives text for bytes that are not valid UTF-8. A stray byte does not disprove a label. */
function fits(bytes: Buffer, charset: string): boolean {
  const text = decodeAs(bytes.subarray(0, 16 * SAMPLE), charset);
  const broken = count(text, /[\ufffd\x80-\x9f]+/g);
  const beyondAscii = count(text, /[^\0-\x7f]+/g);
  // Legacy text is seldom UTF-8 by chance, except Chinese, Japanese and Korean, of which up to a third may be.
  if (charset === 'utf-8') return broken <= beyondAscii / 2;
  if (broken > 1 + beyondAscii / 20) return false;
  // No language in Latin letters writes whole words of accented ones.
  return (
    !LATIN.test(charset) || count(text, /[^\0-\x7f\xa0]{4,}/g) <= Math.max(3, beyondAscii / 2) || !hasVariety(text)
  );
}

/** Rules and rows of one symbol are not words. */
const hasVariety = (text: string): boolean => new Set(text.match(/[^\0-\x7f\xa0]{4,}/g)?.join('')).size > 3;

function detect(bytes: Buffer): string {
  return (
    guessCharsets(bytes)
      .map(charsetNamed)
      .find((guess) => guess && fits(bytes, guess)) ?? 'windows-1252'
  );
}

/** Whether bytes that are valid UTF-8 may yet be in another charset. A word or two of Chinese can be, by chance. */
function mayBeOther(bytes: Buffer, charset: string): boolean {
  if (isAscii(bytes)) return true;
  const beyondAscii = CJK.test(charset) ? bytes.toString().match(/[^\0-\x7f]+/g) : undefined;
  return beyondAscii?.length === 1 && /^[\x80-\u07ff]{2,4}$/.test(beyondAscii[0]);
}

function charsetOf(bytes: Buffer, { contentType = '', markup = true }: CharsetHints): string {
  const marked = wideOrMarked(bytes);
  if (marked) return marked;
  const valid = isUtf8(bytes);
  if (valid && bytes.includes(0x1b) && /\x1b\$[B@]/.test(bytes.toString('latin1'))) return 'iso-2022-jp';

  function holds(charset: string): boolean {
    // Wide text with no zero byte has no markup and no space: it is rarely what the label says.
    if (charset.startsWith('utf-16')) return !valid && bytes.subarray(0, SAMPLE).includes(0);
    return valid ? charset === 'utf-8' || mayBeOther(bytes, charset) : fits(bytes, charset);
  }
  const header = charsetNamed(/;\s*charset\s*=\s*["']?([^\s"';,]+)/i.exec(contentType)?.[1]);
  if (header && holds(header)) return header;
  const declared = markup ? charsetNamed(declaredIn(bytes, valid ? 1024 : SAMPLE)) : undefined;
  if (declared && holds(declared)) return declared;
  return valid || fits(bytes, 'utf-8') ? 'utf-8' : detect(bytes);
}

/**
 * Bytes as text. The charset is that of the byte-order mark, the header or the declaration; then UTF-8 if the bytes
 * are valid; then a guess. A label that is unknown or plainly wrong is skipped.
 */
export function decodeText(content: Uint8Array, hints: CharsetHints = {}): DecodedText {
  const bytes = bufferOf(content);
  const charset = charsetOf(bytes, hints);
  return { text: decodeAs(bytes, charset), charset };
}

/** The same as valid UTF-8 with no byte-order mark. Most pages already are, and are not copied. */
export function toUtf8(content: Uint8Array, hints: CharsetHints): { bytes: Buffer; charset: string } {
  const bytes = bufferOf(content);
  const charset = charsetOf(bytes, hints);
  const isAlready =
    charset === 'utf-8' ? bytes[0] !== 0xef && isUtf8(bytes) : !/^(?:utf|iso-2022)/.test(charset) && isAscii(bytes);
  return { bytes: isAlready ? bytes : Buffer.from(decodeAs(bytes, charset)), charset };
}

/** Text from before Unicode, whose file only hints at its charset. */
export function decodeLegacy(bytes: Buffer, likely: string): DecodedText {
  const charset = fits(bytes, likely) ? likely : detect(bytes);
  return { text: decodeAs(bytes, charset), charset };
}
