import { decodeHTMLAttribute } from 'entities';

const [TAB, LF, FF, CR, SPACE, BANG, QUOTE, APOSTROPHE, SLASH, EQUALS, GT, QUESTION] = Array.from(
  '\t\n\f\r !"\'/=>?',
  (character) => character.charCodeAt(0),
);

const isSpace = (code: number): boolean =>
  code <= 32 && (code === SPACE || code === LF || code === TAB || code === CR || code === FF);
const isLetter = (code: number): boolean => (code | 32) >= 97 && (code | 32) <= 122;

const ATTRIBUTE =
  /([^\t\n\f\r />][^\t\n\f\r />=]*)(?:[\t\n\f\r ]*=[\t\n\f\r ]*(?:"([^"]*)"|'([^']*)'|([^\t\n\f\r >]*)))?/g;
const COMMENT_END = /--!?>/g;
const SCRIPT_MARK = /<!--(?!-?>)|-->|<\/?script[\t\n\f\r />]/gi;

/** The value of an attribute, whose name is given in lower case, in what follows a tag's name. */
export function attributeIn(source: string, name: string): string | undefined {
  ATTRIBUTE.lastIndex = 0;
  for (let hit = ATTRIBUTE.exec(source); hit; hit = ATTRIBUTE.exec(source)) {
    if (hit[1]?.length !== name.length || hit[1].toLowerCase() !== name) continue;
    const value = hit[2] ?? hit[3] ?? hit[4] ?? '';
    return value.includes('&') ? decodeHTMLAttribute(value) : value;
  }
  return undefined;
}

/**
 * Steps through the tags of a page as the HTML standard's tokenizer would. It builds no tree and parses attributes only
 * when asked, so it takes linear time on any input, and a third of a general tokenizer's.
 */
export class Scanner {
  /** The text before the current tag. */
  textStart = 0;
  textEnd = 0;
  /** The current tag's name in lower case; empty for a comment, a declaration or the end of the page. */
  name = '';
  closing = false;
  /** Where the current tag ends. */
  end = 0;
  #nameEnd = 0;

  constructor(readonly html: string) {}

  /** Moves to the next tag. The last step has only text. */
  next(): boolean {
    const { html } = this;
    if (this.end >= html.length) return false;
    this.textStart = this.end;
    this.name = '';
    for (let at = html.indexOf('<', this.end); at >= 0; at = html.indexOf('<', at + 1)) {
      const code = html.charCodeAt(at + 1);
      this.closing = code === SLASH;
      const nameStart = this.closing ? at + 2 : at + 1;
      if (isLetter(html.charCodeAt(nameStart))) this.#tag(nameStart);
      else if (code === BANG || code === QUESTION || this.closing) this.#comment(at);
      else continue;
      this.textEnd = at;
      return true;
    }
    this.textEnd = this.end = html.length;
    return true;
  }

  get selfClosing(): boolean {
    return this.html.charCodeAt(this.end - 2) === SLASH;
  }

  /** The current tag's attributes, as written. */
  get attributeSource(): string {
    return this.html.slice(this.#nameEnd, this.end - 1);
  }

  attribute(name: string): string | undefined {
    return attributeIn(this.attributeSource, name);
  }

  /** Takes the content of an element that holds no tags, such as `style`, as the current text. */
  takeRaw(): void {
    this.textStart = this.end;
    // XHTML may write `<script src="a.js"/>`.
    if (!this.selfClosing) this.end = this.name === 'script' ? this.#scriptEnd() : this.#rawEnd();
    this.textEnd = this.end;
  }

  #rawEnd(): number {
    const { html, name } = this;
    for (let at = html.indexOf('</', this.end); at >= 0; at = html.indexOf('</', at + 2)) {
      const after = at + 2 + name.length;
      const code = html.charCodeAt(after);
      if ((code === GT || code === SLASH || isSpace(code)) && html.slice(at + 2, after).toLowerCase() === name)
        return at;
    }
    return html.length;
  }

  /** Inside `<!-- -->`, a script may write another script, end tag and all. */
  #scriptEnd(): number {
    const plainEnd = this.#rawEnd();
    if (!this.html.slice(this.end, plainEnd).includes('<!--')) return plainEnd;
    let [commented, nested] = [false, false];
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

  #tag(nameStart: number): void {
    const { html } = this;
    let at = nameStart;
    let hasCapital = false;
    for (let code = html.charCodeAt(at); at < html.length; code = html.charCodeAt(++at)) {
      if (code === GT || code === SLASH || isSpace(code)) break;
      if (code < 91 && code > 64) hasCapital = true;
    }
    this.#nameEnd = at;
    for (; at < html.length; at++) {
      let code = html.charCodeAt(at);
      if (code === EQUALS) {
        do code = html.charCodeAt(++at);
        while (isSpace(code));
        if (code === QUOTE || code === APOSTROPHE) at = html.indexOf(code === QUOTE ? '"' : "'", at + 1);
        else while (at < html.length && code !== GT && !isSpace(code)) code = html.charCodeAt(++at);
        if (at < 0) break;
      }
      if (code === GT) {
        const name = html.slice(nameStart, this.#nameEnd);
        this.name = hasCapital ? name.toLowerCase() : name;
        this.end = at + 1;
        return;
      }
    }
    this.end = html.length;
  }

  #comment(at: number): void {
    const { html } = this;
    if (html.startsWith('--', at + 2) && html.charCodeAt(at + 1) === BANG) {
      COMMENT_END.lastIndex = at + 2;
      this.end = COMMENT_END.test(html) ? COMMENT_END.lastIndex : html.length;
    } else {
      this.end = html.indexOf('>', at) + 1 || html.length;
    }
  }
}
