import type { Decoded } from '../http/decode.js';
import { bufferOf } from '../http/headers.js';
import type { Extraction } from '../model/document.js';
import type { HttpExchange } from '../model/http.js';

/** A reply that has been read. */
export interface Page {
  readonly url: string;
  readonly reply: HttpExchange;
  readonly document: Extraction;
  readonly cut?: Decoded['cut'];
  /** The source of a short page, in which the makers of walls and parked pages leave their marks. */
  readonly markup: string;
  /** The document is what a browser made of the reply. */
  readonly rendered?: boolean;
}

/** Whatever stands in for a document is a notice, and says less than this many characters. */
export const MAX_NOTICE = 3000;

/** Only such documents can be walls, error pages or parked pages. */
export const isWebPage = ({ type }: Extraction): boolean => type === 'html' || type === 'text' || type === 'xml';

const MARKUP_BYTES = 256 * 1024;

export const markupOf = (bytes: Uint8Array, document: Extraction): string =>
  isWebPage(document) && document.text.length <= MAX_NOTICE ? bufferOf(bytes).toString('latin1', 0, MARKUP_BYTES) : '';

/** A pattern that ignores case and matches any of the alternatives, inside `frame` in place of its `…`. */
export const anyOf = (alternatives: readonly string[], frame = '…'): RegExp =>
  new RegExp(
    frame.replace('…', () => `(?:${alternatives.join('|')})`),
    'iu',
  );

/** The parts of a page's title, such as `Not found` and `Example` in `Not found | Example`, without closing marks. */
export function titleParts({ title, text }: Extraction): string[] {
  const heading = title || (text.slice(0, 200).trimStart().split('\n')[0] ?? '');
  return heading
    .slice(0, 200)
    .split(/\s[-–—|·•:»«/]+\s|[|｜]/)
    .map((part) => part.replace(/[\s.…!?。！？]+$/, '').trim())
    .filter(Boolean);
}

/** Whether a mark is in the page's code. One that can be read on the page is being talked about. */
export const isMarked = ({ markup, document }: Page, mark: RegExp): boolean =>
  mark.test(markup) && !mark.test(document.text);
