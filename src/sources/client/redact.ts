import { bufferOf } from '../../http/headers.js';
import type { HttpExchange } from '../../model/http.js';

/** Every way in which a key is written into a request, or echoed in a reply. */
function spellings(key: string): string[] {
  const inJson = JSON.stringify(key).slice(1, -1);
  const inForm = new URLSearchParams({ key }).toString().slice('key='.length);
  const forms = [
    key,
    encodeURIComponent(key),
    inForm,
    inJson,
    inJson.replaceAll('/', '\\/'),
    Buffer.from(key).toString('base64'),
  ];
  return [...new Set(forms)].sort((a, b) => b.length - a.length);
}

/** Text without a key. Its length stays the same, so that a Content-Length stays true. */
export const redact = (text: string, key: string | undefined): string =>
  key ? spellings(key).reduce((rest, form) => rest.replaceAll(form, '*'.repeat(form.length)), text) : text;

const latin1 = (bytes: Uint8Array): string => bufferOf(bytes).toString('latin1');

/** An exchange without a key. `decoded` is its body without any compression, which could hide one. */
export function redactExchange(exchange: HttpExchange, decoded: Uint8Array, key: string | undefined): HttpExchange {
  if (!key) return exchange;
  const clean = (text: string): Buffer => Buffer.from(redact(text, key), 'latin1');
  const body = clean(latin1(decoded));
  const echoed = !body.equals(decoded);
  const head = latin1(exchange.head);
  const inflated = echoed && !bufferOf(exchange.body).equals(decoded);
  return {
    ...exchange,
    url: redact(exchange.url, key),
    request: clean(latin1(exchange.request)),
    head: clean(inflated ? head.replace(/\n(?=content-(encoding|length):)/gi, '\nX-Crawler-') : head),
    body: echoed ? body : exchange.body,
  };
}
