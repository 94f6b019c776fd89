import { bufferOf } from '../../http/headers.js';
import type { HttpExchange } from '../../model/http.js';
import { maskKeys } from '../../system/secrets.js';

const latin1 = (bytes: Uint8Array): string => bufferOf(bytes).toString('latin1');

/** An exchange without a key. `decoded` is its body without any compression, which could hide one. */
export function redactExchange(exchange: HttpExchange, decoded: Uint8Array, keys: readonly string[]): HttpExchange {
  if (keys.length === 0) return exchange;
  const clean = (text: string): Buffer => Buffer.from(maskKeys(text, keys), 'latin1');
  const body = clean(latin1(decoded));
  const echoed = !body.equals(decoded);
  const head = latin1(exchange.head);
  const inflated = echoed && !bufferOf(exchange.body).equals(decoded);
  return {
    ...exchange,
    url: maskKeys(exchange.url, keys),
    request: clean(latin1(exchange.request)),
    head: clean(inflated ? head.replace(/\n(?=content-(encoding|length):)/gi, '\nX-Crawler-') : head),
    body: echoed ? body : exchange.body,
  };
}
