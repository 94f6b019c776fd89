// Our own scanner, since HTML is most of what a round reads. On the test corpus it reads 338 MB a second, where
// htmlparser2's tokenizer reads 136. cheerio reads under 12, and overflows the stack on deeply nested pages.
import { decodeHTMLAttribute } from 'entities';
import { elementAt, type Element } from './elements.js';

const BANG = 0x21;
const QUOTE = 0x22;
const APOSTROPHE = 0x27;
const SLASH = 0x2f;
const LT = 0x3c;
const EQUALS = 0x3d;
const GT = 0x3e;
const QUESTION = 0x3f;

const isSpace = (code: number): boolean => code <= 32 && (code === 32 || (code >= 9 && code <= 13 && code !== 11));
const isLetter = (code: number): boolean => (code | 32) >= 97 && (code | 32) <= 122;

const endsName = (code: number): boolean => code === GT || code === SLASH || isSpace(code);

const MOST_ATTRIBUTES = 64;
const COMMENT_END = /--!?>/g;
const SCRIPT_MARK = /<!--(?!-?>)|-->|<\/?script[\t\n\f\r />]/gi;

/**
 * Steps through the tags of a page as the HTML standard's tokenizer would. It builds no tree and makes strings only
 * when asked, so it takes linear time on any input.
 */
export class Scanner {
  /** The text before the current tag. */
  textStart = 0;
  textEnd = 0;
  /** The current tag's element; none for a comment, a declaration or the end of the page. */
  element: Element | undefined;
  closing = false;
  /** Where the current tag ends. */
  end = 0;
  private nameEnd = 0;
  /** Four numbers for each attribute: where its name starts and ends, and where its value does. */
  private readonly places = new Int32Array(4 * MOST_ATTRIBUTES);
  private placeCount = 0;

  /** The bytes as a string, one to a character, for searching. */
  readonly html: string;

  /** `bytes` is valid UTF-8. */
  constructor(readonly bytes: Buffer) {
    this.html = bytes.toString('latin1');
  }

  /** Moves to the next tag. The last step has only text. */
  next(): boolean {
    const { bytes } = this;
    const { length } = bytes;
    if (this.end >= length) return false;
    this.textStart = this.end;
    this.element = undefined;
    for (let at = this.end; at < length; at++) {
      if (bytes[at] !== LT) continue;
      const code = bytes[at + 1];
      this.closing = code === SLASH;
      const nameStart = this.closing ? at + 2 : at + 1;
      if (isLetter(bytes[nameStart] ?? 0)) this.tag(nameStart);
      else if (code === BANG || code === QUESTION || this.closing) this.comment(at);
      else continue;
      this.textEnd = at;
      return true;
    }
    this.textEnd = this.end = length;
    return true;
  }

  get selfClosing(): boolean {
    return this.html.charCodeAt(this.end - 2) === SLASH;
  }

  /** The current tag's attributes, as written. */
  get attributeSource(): string {
    return this.html.slice(this.nameEnd, this.end - 1);
  }

  /** The value of one of the current tag's attributes, whose name is given in lower case. */
  attribute(name: string): string | undefined {
    const { bytes } = this;
    for (let i = 0; i < this.placeCount; i += 4) {
      const start = this.places[i] ?? 0;
      if (this.places[i + 1] !== start + name.length) continue;
      let same = 0;
      while (same < name.length && ((bytes[start + same] ?? 0) | 32) === name.charCodeAt(same)) same++;
      if (same < name.length) continue;
      const raw = this.html.slice(this.places[i + 2], this.places[i + 3]);
      return /[&\x80-\xff]/.test(raw) ? decodeHTMLAttribute(Buffer.from(raw, 'latin1').toString()) : raw;
    }
    return undefined;
  }

  /** Takes the content of an element that holds no tags, such as `style`, as the current text. */
  takeRaw(): void {
    this.textStart = this.end;
    // XHTML may write `<script src="a.js"/>`.
    if (!this.selfClosing) this.end = this.element?.name === 'script' ? this.scriptEnd() : this.rawEnd();
    this.textEnd = this.end;
  }

  private rawEnd(): number {
    const { html } = this;
    const name = this.element?.name ?? '';
    for (let at = html.indexOf('</', this.end); at >= 0; at = html.indexOf('</', at + 2)) {
      const after = at + 2 + name.length;
      const code = html.charCodeAt(after);
      if ((code === GT || code === SLASH || isSpace(code)) && html.slice(at + 2, after).toLowerCase() === name)
        return at;
    }
    return html.length;
  }

  /** Inside `<!-- -->`, a script may write another script, end tag and all. */
  private scriptEnd(): number {
    const plainEnd = this.rawEnd();
    if (!this.html.slice(this.end, plainEnd).includes('<!--')) return plainEnd;
    let commented = false;
    let nested = false;
    SCRIPT_MARK.lastIndex = this.end;
    for (let hit = SCRIPT_MARK.exec(this.html); hit; hit = SCRIPT_MARK.exec(this.html)) {
      if (hit[0] === '<!--') commented = true;
      else if (hit[0] === '-->') commented = nested = false;
      else if (hit[0][1] !== '/') nested = commented;
      else if (nested) nested = false;
      else return hit.index;
    }
    return this.html.length;
  }

  private tag(nameStart: number): void {
    const { bytes } = this;
    let at = nameStart;
    while (!endsName(bytes[at] ?? GT)) at++;
    this.nameEnd = at;
    this.placeCount = 0;
    for (let code = bytes[at] ?? GT; code !== GT; code = bytes[at] ?? GT)
      at = endsName(code) ? at + 1 : this.readAttribute(at);
    this.end = Math.min(at + 1, bytes.length);
    // A tag that the page's end cuts short is dropped.
    if (at < bytes.length) this.element = elementAt(bytes, nameStart, this.nameEnd);
  }

  /** Notes where an attribute lies, and returns its end. */
  private readAttribute(start: number): number {
    const { bytes } = this;
    let at = start + 1;
    while (bytes[at] !== EQUALS && !endsName(bytes[at] ?? GT)) at++;
    const nameEnd = at;
    while (isSpace(bytes[at] ?? GT)) at++;
    let valueStart = at;
    let quote = 0;
    if (bytes[at] === EQUALS) {
      do at++;
      while (isSpace(bytes[at] ?? GT));
      if (bytes[at] === QUOTE || bytes[at] === APOSTROPHE) quote = bytes[at++] ?? 0;
      valueStart = at;
      if (quote) while (at < bytes.length && bytes[at] !== quote) at++;
      else while ((bytes[at] ?? GT) !== GT && !isSpace(bytes[at] ?? GT)) at++;
    }
    const places = this.places;
    if (this.placeCount < places.length) {
      places[this.placeCount++] = start;
      places[this.placeCount++] = nameEnd;
      places[this.placeCount++] = valueStart;
      places[this.placeCount++] = at;
    }
    return quote ? at + 1 : at;
  }

  private comment(at: number): void {
    const { html } = this;
    if (html.startsWith('--', at + 2) && html.charCodeAt(at + 1) === BANG) {
      COMMENT_END.lastIndex = at + 2;
      this.end = COMMENT_END.test(html) ? COMMENT_END.lastIndex : html.length;
    } else {
      this.end = html.indexOf('>', at) + 1 || html.length;
    }
  }
}
