import { endianness } from 'node:os';
import { decodeHTML } from 'entities';
import { MAYBE_BREAK } from '../../model/document.js';

/** What stands between two pieces of text, weakest first. The strongest of those that meet wins. */
export const GAP = { none: 0, tag: 1, maybe: 2, space: 3, line: 4 } as const;
export type Gap = (typeof GAP)[keyof typeof GAP];

const [NEWLINE, SPACE, AMPERSAND, NO_BREAK_SPACE, MAYBE] = [10, 32, 38, 160, MAYBE_BREAK.charCodeAt(0)];
const BIG_ENDIAN = endianness() === 'BE';

const isLower = (code: number): boolean => (code >= 97 && code <= 122) || (code >= 0x430 && code <= 0x45f);
const isUpper = (code: number): boolean => (code >= 65 && code <= 90) || (code >= 0x400 && code <= 0x42f);

const isPunctuation = (code: number): boolean => code < 128 && !isDigit(code) && !isLower(code | 32);
const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** Styles may set inline elements apart. A capital or a note's number is the sign: `<a>Home</a><a>About</a>`. */
const mayEndWord = (before: number, after: number): boolean =>
  isLower(before) ? isUpper(after) || isDigit(after) : isDigit(before) && (isUpper(after) || isLower(after));

/** Gathers text as a browser lays it out, with white space collapsed. The result shares no memory with its sources. */
export class TextBuilder {
  length = 0;
  #codes = new Uint16Array(32);
  #gap: Gap = GAP.none;

  gap(gap: Gap): void {
    if (gap > this.#gap) this.#gap = gap;
  }

  /** Adds text that stands apart, such as a picture's description. */
  addApart(text: string | undefined): void {
    if (!text) return;
    this.gap(GAP.space);
    this.add(text, 0, text.length, false, false);
    this.gap(GAP.space);
  }

  add(source: string, start: number, end: number, keepsLines = false, hasEntities = true): void {
    this.#reserve(end - start + 1);
    const codes = this.#codes;
    let { length } = this;
    let gap = this.#gap;
    for (let at = start; at < end; at++) {
      const code = source.charCodeAt(at);
      if (code <= SPACE || code === NO_BREAK_SPACE) {
        if (keepsLines && code === NEWLINE) gap = GAP.line;
        else if (gap < GAP.space && code !== 0) gap = GAP.space;
        continue;
      }
      if (code === AMPERSAND && hasEntities) {
        [this.length, this.#gap] = [length, gap];
        const rest = decodeHTML(source.slice(at, end));
        return this.add(rest, 0, rest.length, keepsLines, false);
      }
      if (gap !== GAP.none && length > 0) {
        const before = codes[length - 1] ?? 0;
        if (gap >= GAP.space) codes[length++] = gap === GAP.line ? NEWLINE : SPACE;
        else if (gap === GAP.maybe ? !isPunctuation(before) && !isPunctuation(code) : mayEndWord(before, code))
          codes[length++] = MAYBE;
      }
      gap = GAP.none;
      codes[length++] = code;
    }
    this.length = length;
    this.#gap = gap;
  }

  toString(start = 0): string {
    const bytes = Buffer.from(this.#codes.buffer, 2 * start, 2 * (this.length - start));
    return (BIG_ENDIAN ? Buffer.from(bytes).swap16() : bytes).toString('utf16le');
  }

  #reserve(more: number): void {
    if (this.length + more <= this.#codes.length) return;
    const grown = new Uint16Array(Math.max(4 * this.#codes.length, this.length + more));
    grown.set(this.#codes);
    this.#codes = grown;
  }
}
