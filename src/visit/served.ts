import { mainContentOf } from '../content/main-content.js';
import { layoutOf } from '../extract/html/layout.js';
import type { Decoded } from '../http/decode.js';
import { bufferOf } from '../http/headers.js';
import type { Body, Extraction } from '../model/document.js';
import type { HttpExchange } from '../model/http.js';

/** A notice that stands in for a document says less than this many characters. */
export const MAX_NOTICE = 3000;

/** Only such documents can be stand-ins. */
export const isWebPage = ({ type }: Extraction): boolean => type === 'html' || type === 'text' || type === 'xml';

/** A web page without its title, menus and footer. */
export interface MainContent {
  readonly text: string;
  /** The lines that are not links. */
  readonly statements: readonly string[];
  readonly links: readonly string[];
  /** How much it says, as `sizeOf` counts. */
  readonly size: number;
}

/** No stand-in has a larger body, so none is kept for a closer look. */
const LARGEST_STAND_IN = 8 * 1024 * 1024;
const LINK_SHARE = 0.6;
/** A list of links can be a document, but a menu is one too, so links count for less than other text. */
const LINK_WEIGHT = 0.25;
/** A character of Chinese, Japanese or Korean says about as much as this many letters. */
const IDEOGRAPH_WEIGHT = 3;
const IDEOGRAPHS = /[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/g;
/** In characters: the shortest line that counts as a paragraph, and how much text is plenty, in those or in all. */
const PARAGRAPH = 80;
const PLENTY = { inParagraphs: 600, inAll: MAX_NOTICE };

/** How much some lines say, in letters. A line that is repeated counts once. */
export function sizeOf(lines: readonly string[]): number {
  const text = [...new Set(lines)].join('');
  return text.length + (IDEOGRAPH_WEIGHT - 1) * (text.match(IDEOGRAPHS)?.length ?? 0);
}

export function mainContentFrom(statements: readonly string[], links: readonly string[]): MainContent {
  const size = sizeOf(statements) + LINK_WEIGHT * sizeOf(links);
  return { statements, links, size, text: [...statements, ...links].join('\n') };
}

/**
 * Whether a text is so long, or has so many paragraphs, that it is hardly a notice. It spares most pages any closer
 * look.
 */
function hasPlentyOfText(text: string): boolean {
  if (text.length >= PLENTY.inAll) return true;
  let prose = 0;
  for (let start = 0; start < text.length && prose < PLENTY.inParagraphs;) {
    const lineBreak = text.indexOf('\n', start);
    const end = lineBreak < 0 ? text.length : lineBreak;
    if (end - start >= PARAGRAPH) prose += end - start;
    start = end + 1;
  }
  return prose >= PLENTY.inParagraphs;
}

/** A body and what was read from it. What only a suspect page needs is worked out on demand. */
export class ReadBody {
  readonly hasPlentyOfText: boolean;
  private readonly body: Body | undefined;
  private knownMarkup: string | undefined;
  private knownMain: MainContent | undefined;

  constructor(
    body: Body,
    public document: Extraction,
  ) {
    this.hasPlentyOfText = hasPlentyOfText(document.text);
    this.body = isWebPage(document) && body.bytes.length <= LARGEST_STAND_IN ? body : undefined;
  }

  /** The source code, in which the makers of walls and parked sites leave their marks. */
  get markup(): string {
    return (this.knownMarkup ??= this.body ? bufferOf(this.body.bytes).toString('latin1') : '');
  }

  get main(): MainContent {
    return (this.knownMain ??= this.findMain());
  }

  private findMain(): MainContent {
    const { type, title } = this.document;
    if (type !== 'html' || !this.body) return mainContentFrom(this.document.text.split('\n').filter(Boolean), []);
    const { text, layout } = layoutOf(this.body);
    const linked = new Set(text.split('\n').filter((line, i) => (layout.linked[i] ?? 0) > LINK_SHARE * line.length));
    const lines = mainContentOf({ text, title, layout }).split('\n');
    const inBody = lines.slice(title && lines[0] === title ? 1 : 0).filter(Boolean);
    return mainContentFrom(
      inBody.filter((line) => !linked.has(line)),
      inBody.filter((line) => linked.has(line)),
    );
  }
}

interface Origin {
  readonly url: string;
  readonly reply: HttpExchange;
  readonly cut?: Decoded['cut'];
}

/** What a server gave at one URL: its reply, and what was read from that. It may be the document or a stand-in. */
export class Served extends ReadBody {
  readonly url: string;
  readonly reply: HttpExchange;
  readonly cut: Decoded['cut'];

  constructor({ url, reply, cut }: Origin, body: Body, document: Extraction) {
    super(body, document);
    this.url = url;
    this.reply = reply;
    this.cut = cut;
  }
}
