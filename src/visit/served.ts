import type { Decoded } from '../http/decode.js';
import { bufferOf } from '../http/headers.js';
import type { Extraction } from '../model/document.js';
import type { HttpExchange } from '../model/http.js';

/** What a server gave at one URL: its reply, and what was read from that. It may be the document or a stand-in. */
export interface Served {
  readonly url: string;
  readonly reply: HttpExchange;
  readonly document: Extraction;
  readonly cut?: Decoded['cut'];
  /** The source code, if the text is short. The makers of walls and parked sites leave their marks in it. */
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
