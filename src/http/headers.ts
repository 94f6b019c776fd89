import type { HttpExchange } from '../model/http.js';

/** The same memory as a Buffer. */
export const bufferOf = (bytes: Uint8Array): Buffer =>
  Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** Every value of a reply's header, with one character for each byte. */
export function headersOf({ head }: Pick<HttpExchange, 'head'>, name: string): string[] {
  const text = bufferOf(head).toString('latin1');
  const lower = text.toLowerCase();
  const label = `\n${name.toLowerCase()}:`;
  const values: string[] = [];
  for (let at = lower.indexOf(label); at >= 0; at = lower.indexOf(label, at + 1)) {
    const end = text.indexOf('\n', at + 1);
    // `trim` would also take 0xA0, which ends many a letter in UTF-8.
    let from = at + label.length;
    let to = end < 0 ? text.length : end;
    while (from < to && text.charCodeAt(from) <= 32) from += 1;
    while (from < to && text.charCodeAt(to - 1) <= 32) to -= 1;
    values.push(text.slice(from, to));
  }
  return values;
}

/** The first value of a reply's header. */
export const headerOf = (exchange: Pick<HttpExchange, 'head'>, name: string): string | undefined =>
  headersOf(exchange, name)[0];

/** The milliseconds that a reply asks us to wait, if it does. */
export function retryAfter(exchange: HttpExchange): number | undefined {
  const value = headerOf(exchange, 'retry-after');
  if (!value) return undefined;
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000;
  // The server's clock may be wrong, so its date is measured against its own.
  const wait = Date.parse(value) - (Date.parse(headerOf(exchange, 'date') ?? '') || exchange.at);
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
