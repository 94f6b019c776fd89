import { endianness } from 'node:os';
import { decodeHTML } from 'entities';
import { MAYBE_BREAK } from '../../model/document.js';

/** What stands between two pieces of text, weakest first. The strongest of those that meet wins. */
export const GAP = { none: 0, tag: 1, maybe: 2, space: 3, line: 4 } as const;
export type Gap = (typeof GAP)[keyof typeof GAP];

const NEWLINE = 10;
const SPACE = 32;
const AMPERSAND = 38;
const NO_BREAK_SPACE = 160;
const MAYBE = MAYBE_BREAK.charCodeAt(0);
const BIG_ENDIAN = endianness() === 'BE';

const isLower = (code: number): boolean => (code >= 97 && code <= 122) || (code >= 0x430 && code <= 0x45f);
const isUpper = (code: number): boolean => (code >= 65 && code <= 90) || (code >= 0x400 && code <= 0x42f);

const isPlain = (code: number): boolean => code > SPACE && code < 128 && code !== AMPERSAND;
const isPunctuation = (code: number): boolean => code < 128 && !isDigit(code) && !isLower(code | 32);
const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** Styles may set inline elements apart. A capital or a note's number is the sign: `<a>Home</a><a>About</a>`. */
const mayEndWord = (before: number, after: number): boolean =>
  isLower(before) ? isUpper(after) || isDigit(after) : isDigit(before) && (isUpper(after) || isLower(after));

/** How many more bytes a UTF-8 character has after this first one: one less than its leading 1 bits. */
const continuationsAfter = (first: number): number => Math.clz32(~first << 24) - 1;

const uninitialised = (length: number): Uint16Array => new Uint16Array(Buffer.allocUnsafeSlow(2 * length).buffer);

/** Gathers text as a browser lays it out, with white space collapsed. The result shares no memory with its sources. */
export class TextBuilder {
  length = 0;
  private pendingGap: Gap = GAP.none;

  /** It writes into `codes` until they are too few. */
  constructor(private codes: Uint16Array = new Uint16Array(32)) {}

  gap(gap: Gap): void {
    if (gap > this.pendingGap) this.pendingGap = gap;
  }

  /** Adds text that stands apart, such as a picture's description. */
  addApart(text: string | undefined): void {
    if (!text) return;
    this.gap(GAP.space);
    this.add(text, 0, text.length, false, false);
    this.gap(GAP.space);
  }

  add(source: string, start: number, end: number, keepsLines = false, hasEntities = true): void {
    const piece = source.slice(start, end);
    const text = hasEntities && piece.includes('&') ? decodeHTML(piece) : piece;
    this.reserve(text.length + 1);
    for (let at = 0; at < text.length; at++) this.put(text.charCodeAt(at), keepsLines);
  }

  /** The same for valid UTF-8. Most of a page is markup, which then never needs decoding. */
  addUtf8(bytes: Buffer, start: number, end: number, keepsLines = false, hasEntities = true): void {
    this.reserve(end - start + 1);
    for (let at = start; at < end; at++) {
      let code = bytes[at] ?? 0;
      if (isPlain(code)) {
        at = this.copyPlain(bytes, at, end) - 1;
        continue;
      }
      if (code >= 0xc0) {
        const more = continuationsAfter(code);
        code &= 0x3f >> more;
        for (let i = 0; i < more; i++) code = (code << 6) | ((bytes[++at] ?? 0) & 0x3f);
        if (code > 0xffff) {
          this.put(0xd7c0 + (code >> 10), false);
          code = 0xdc00 + (code & 0x3ff);
        }
      } else if (code === AMPERSAND && hasEntities) {
        const rest = bytes.toString('utf8', at, end);
        return this.add(rest, 0, rest.length, keepsLines);
      }
      this.put(code, keepsLines);
    }
  }

  toString(start = 0): string {
    const bytes = Buffer.from(this.codes.buffer, 2 * start, 2 * (this.length - start));
    return (BIG_ENDIAN ? Buffer.from(bytes).swap16() : bytes).toString('utf16le');
  }

  /** Copies ASCII words and the single spaces between them, which are most of any text. Returns where it stopped. */
  private copyPlain(bytes: Buffer, start: number, end: number): number {
    if (this.pendingGap !== GAP.none) this.fillGap(bytes[start] ?? 0);
    const { codes } = this;
    let { length } = this;
    let at = start;
    for (; at < end; at++) {
      const code = bytes[at] ?? 0;
      if (!isPlain(code) && !(code === SPACE && at + 1 < end && isPlain(bytes[at + 1] ?? 0))) break;
      codes[length++] = code;
    }
    this.length = length;
    return at;
  }

  private put(code: number, keepsLines: boolean): void {
    if (code <= SPACE || code === NO_BREAK_SPACE) {
      if (code !== 0) this.gap(keepsLines && code === NEWLINE ? GAP.line : GAP.space);
      return;
    }
    if (this.pendingGap !== GAP.none) this.fillGap(code);
    this.codes[this.length++] = code;
  }

  private fillGap(next: number): void {
    const gap = this.pendingGap;
    this.pendingGap = GAP.none;
    if (this.length === 0) return;
    if (gap >= GAP.space) {
      this.codes[this.length++] = gap === GAP.line ? NEWLINE : SPACE;
      return;
    }
    const last = this.codes[this.length - 1] ?? 0;
    if (gap === GAP.maybe ? !isPunctuation(last) && !isPunctuation(next) : mayEndWord(last, next))
      this.codes[this.length++] = MAYBE;
  }

  private reserve(more: number): void {
    if (this.length + more <= this.codes.length) return;
    const grown = uninitialised(Math.max(4 * this.codes.length, this.length + more));
    grown.set(this.codes);
    this.codes = grown;
  }
}
