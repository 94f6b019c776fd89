// Our own reader, since the libraries ignore the code page of each font, and so lose Japanese and Czech text. Of 15
// known phrases in Apache Tika's test files, officeparser found 8 and rtf-parser 3.
import { MAYBE_BREAK, type Body } from '../../model/document.js';
import { bufferOf, hasBlankPart } from '../bytes.js';
import { decodeAs } from '../charset.js';
import type { PartialExtraction } from '../context.js';
import { FONT_CODE_PAGES, codePageCharset } from '../office/code-pages.js';
import { lines, rubyIn } from '../office/text.js';
import { CHARACTERS, DESTINATIONS, ENTERED, type Destination } from '../office/rtf-words.js';
import { PARTLY_BLANK, shortfallOf } from '../shortfall.js';

type Token =
  | { readonly kind: 'open' | 'close' }
  /** A control word such as `\par` or `\f2`, or a control symbol such as `\~`. */
  | { readonly kind: 'control'; readonly name: string; readonly value?: number }
  /** Bytes in the current font's code page, one to a character. */
  | { readonly kind: 'bytes'; readonly bytes: string };

const TOKEN = /([{}])|\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([\da-fA-F]{2})|\\([^])|([^\\{}\r\n\0]+)|[^]/y;

/** `source` is the file read as Latin-1. */
function* tokensOf(source: string): Generator<Token> {
  const pattern = new RegExp(TOKEN);
  for (let hit = pattern.exec(source); hit; hit = pattern.exec(source)) {
    const [, brace, word, value, hex, symbol, text] = hit;
    if (brace) yield { kind: brace === '{' ? 'open' : 'close' };
    else if (word === 'bin') pattern.lastIndex += Math.max(0, Number(value ?? 0));
    else if (word) yield { kind: 'control', name: word, value: value === undefined ? undefined : Number(value) };
    else if (hex) yield { kind: 'bytes', bytes: String.fromCharCode(Number.parseInt(hex, 16)) };
    else if (symbol)
      yield '\\{}'.includes(symbol) ? { kind: 'bytes', bytes: symbol } : { kind: 'control', name: symbol };
    else if (text) yield { kind: 'bytes', bytes: text };
  }
}

/** What a group inherits from the one around it. */
interface State {
  destination: Destination;
  font?: number;
  /** How many characters follow a `\u`, for readers that do not know it. */
  fallback: number;
  deleted: boolean;
  raised: boolean;
}

const PLATFORM_PAGES: Readonly<Record<string, number>> = { mac: 10000, pc: 437, pca: 850 };

/** Takes the tokens of a file in turn, and gathers its text. */
class RtfText {
  private readonly stack: State[] = [];
  private state: State = { destination: 'flow', fallback: 1, deleted: false, raised: false };
  private readonly text = { flow: '', aside: '', field: '', property: '' };
  private readonly fontPages = new Map<number | undefined, number | undefined>();
  private page = 1252;
  private defaultFont: number | undefined;
  /** A character's bytes may come in several tokens. */
  private bytes = '';
  private toSkip = 0;
  private optional = false;

  take(token: Token): void {
    if (token.kind === 'bytes') {
      if (this.state.destination !== 'hidden') this.bytes += token.bytes.slice(this.toSkip);
      this.toSkip = Math.max(0, this.toSkip - token.bytes.length);
      return;
    }
    this.flush();
    this.toSkip = 0;
    if (token.kind === 'control') this.control(token.name, token.value);
    else if (token.kind === 'open') this.stack.push({ ...this.state });
    else this.close();
  }

  finish(): PartialExtraction {
    this.flush();
    const { flow, aside } = this.text;
    const text = lines(flow.trim(), aside.trim()).replace(/\n\s+/g, '\n');
    return {
      text,
      charset: codePageCharset(this.page),
      ...(this.stack.length > 0 && shortfallOf('damaged', 'the file ends early')),
    };
  }

  private flush(): void {
    const bytes = this.bytes;
    this.bytes = '';
    if (!/[\x80-\xff]/.test(bytes)) return this.write(bytes);
    const fontPage = this.fontPages.get(this.state.font ?? this.defaultFont);
    const raw = Buffer.from(bytes, 'latin1');
    // Many writers call every font Western, and mean the document's code page.
    const page = fontPage === undefined || (fontPage === 1252 && this.page === 65001) ? this.page : fontPage;
    const inDoubt = page === 1252 && page !== this.page && /[\xc0-\xff]{3}/.test(bytes);
    this.write(decodeAs(raw, codePageCharset(inDoubt ? this.page : page)));
  }

  private write(text: string): void {
    const { destination, deleted } = this.state;
    if (destination !== 'hidden' && destination !== 'fonts' && !deleted) this.text[destination] += text;
  }

  private close(): void {
    const inner = this.state;
    this.state = this.stack.pop() ?? inner;
    if (inner.raised && !this.state.raised) this.write(MAYBE_BREAK);
    if (inner.destination === this.state.destination) return;
    const texts = this.text;
    if (inner.destination === 'aside') texts.aside += '\n';
    else if (inner.destination === 'property') {
      texts.aside += /^\s*(?:gtextUNICODE|wzDescription)([^]*)/.exec(texts.property)?.[1]?.concat('\n') ?? '';
      texts.property = '';
    } else if (inner.destination === 'field') {
      const ruby = rubyIn(texts.field);
      texts.field = '';
      if (ruby) this.write(ruby.base);
      if (ruby) texts.aside += `${ruby.reading}\n`;
    }
  }

  private control(name: string, value: number | undefined): void {
    const state = this.state;
    const optional = this.optional;
    this.optional = name === '*';
    if (state.destination === 'hidden') return;
    const destination = DESTINATIONS.get(name) ?? (optional && !ENTERED.has(name) ? 'hidden' : undefined);
    if (destination) state.destination = destination;
    else if (name === 'u' && value !== undefined) {
      this.write(value > 0xffff && value <= 0x10ffff ? String.fromCodePoint(value) : String.fromCharCode(value));
      this.toSkip = state.fallback;
    } else {
      this.write(CHARACTERS.get(name) ?? '');
      this.set(name, value);
    }
  }

  private set(name: string, value = 1): void {
    const state = this.state;
    if (name === 'f') state.font = value;
    else if (name === 'uc') state.fallback = Math.max(0, value);
    else if (name === 'deleted') state.deleted = value !== 0;
    else if (name === 'super' || name === 'sub') state.raised = true;
    else if (name === 'plain') Object.assign(state, { font: undefined, deleted: false });
    else if (name === 'deff') this.defaultFont = value;
    else if (name === 'ansicpg') this.page = value || this.page;
    else if (name === 'fcharset') this.fontPages.set(state.font, FONT_CODE_PAGES[value]);
    else if (name === 'cpg' && state.destination === 'fonts') this.fontPages.set(state.font, value);
    else if (Object.hasOwn(PLATFORM_PAGES, name)) this.page = PLATFORM_PAGES[name] ?? this.page;
  }
}

export function read({ bytes }: Body): PartialExtraction {
  const document = new RtfText();
  const source = bufferOf(bytes).toString('latin1');
  for (const token of tokensOf(source)) document.take(token);
  return { ...document.finish(), ...(hasBlankPart(bytes) && !source.includes('\\bin') && PARTLY_BLANK) };
}
