import { bufferOf, headerOf } from '../http/headers.js';
import type { DocumentType } from '../model/document.js';
import type { HttpExchange } from '../model/http.js';

const LONG_PAGE = 4000;

function isPartOfMore(reply: HttpExchange): boolean {
  const [, first, last, size] = /(\d+)-(\d+)\/(\d+)/.exec(headerOf(reply, 'content-range') ?? '') ?? [];
  return !(first === '0' && Number(last) + 1 === Number(size));
}

/** Without a length, chunks or compression, only the closing of the connection ends a body, early or not. */
const isUnframed = (reply: HttpExchange): boolean =>
  ['content-length', 'x-crawler-transfer-encoding', 'content-encoding'].every((name) => !headerOf(reply, name));

/** Whether a body that HTTP delivered without complaint is still only a beginning. */
export function endsEarly(reply: HttpExchange, bytes: Uint8Array, type: DocumentType): boolean {
  if (reply.status === 206) return isPartOfMore(reply);
  if (type !== 'html') return false;
  const html = bufferOf(bytes);
  const tail = html.toString('latin1', Math.max(0, html.length - 256));
  if (/<\/(?:html|body)\s*>/i.test(tail)) return false;
  const source = html.toString('latin1');
  if (/<\/(?:html|body)\s*>/i.test(source)) return false;
  if (/<\/?[a-z][^<>]*$/i.test(tail)) return true;
  if (!/<(?:html|body)[\s>]/i.test(source)) return false;
  // End tags may be left out, but a long page that was meant to end does not stop at a letter.
  return isUnframed(reply) || (html.length >= LONG_PAGE && /[^\s>.!?]$/.test(tail));
}
