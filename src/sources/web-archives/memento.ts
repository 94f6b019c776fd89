// An archive sends a capture inside a reply of its own (RFC 7089). Only a reply with `Memento-Datetime` holds one,
// whatever its status: an archived 404 or 429 has that header, and the archive's own errors do not.
import { STATUS_CODES } from 'node:http';
import { escapeBytes } from '../../fetch/chain.js';
import { decodeBody } from '../../http/decode.js';
import { bufferOf, headerOf, headersOf } from '../../http/headers.js';
import type { ListedCapture } from '../../model/capture.js';
import { isRedirect, type HttpExchange } from '../../model/http.js';
import { identify } from '../../model/url.js';

/** What stands before the name of each header that the site sent. */
const SITE_HEADER = /^x-archive-orig-/i;
/** The site's headers that archives pass on under their own names. */
const PASSED_ON = /^(?:content-type|content-disposition|content-language|refresh):/i;
/** These describe how the body travelled then, and we hold it decoded. The archive's own `Location` is used instead. */
const OUTDATED = /^(?:content-length|content-encoding|transfer-encoding|location):/i;

/** The time of an archive's timestamp. Some of the year 2000 have a month or a day of 00. */
export function timeOf(timestamp: string): number {
  const part = (start: number, length = 2): number => Number(timestamp.slice(start, start + length));
  return Date.UTC(part(0, 4), Math.max(1, part(4)) - 1, Math.max(1, part(6)), part(8), part(10), part(12));
}

export function captureTimeOf(reply: HttpExchange): number | undefined {
  const time = Date.parse(headerOf(reply, 'memento-datetime') ?? '');
  return Number.isNaN(time) ? undefined : time;
}

/** The URL that was captured, which need not be the one that we asked for. */
export function originalUrlOf(reply: HttpExchange): string | undefined {
  const links = headersOf(reply, 'link').join();
  const [, written] = /<([^<>]*)>\s*;\s*rel="?original\b/i.exec(links) ?? [];
  return written && identify(escapeBytes(written));
}

/** The capture that a `Location` names, if it points into the archive. */
export function placeIn(
  location: string | undefined,
  replyUrl: string,
  replayBase: string,
): Pick<ListedCapture, 'timestamp' | 'url'> | undefined {
  const target = location === undefined ? null : URL.parse(escapeBytes(location), replyUrl);
  const base = new URL(`${replayBase}/`);
  // Behind a proxy, an archive may write its own address with another scheme.
  if (target?.host !== base.host || !target.pathname.startsWith(base.pathname)) return undefined;
  const rest = target.pathname.slice(base.pathname.length) + target.search;
  const [, timestamp, written = ''] = /^(\d{4,14})(?:[a-z]{2}_)?\/(.+)$/.exec(rest) ?? [];
  const url = identify(written);
  return timestamp && url ? { timestamp, url } : undefined;
}

/** A head with a true Content-Length. `fields` are whole header lines. */
function headOf(status: number, fields: readonly string[], length: number): Buffer {
  const lines = [`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}`, ...fields, `Content-Length: ${length}`];
  return Buffer.from(`${lines.join('\r\n')}\r\n\r\n`, 'latin1');
}

/** The archive's own headers are left out, or its firewall's would be taken for the site's. */
function siteHeadersIn(reply: HttpExchange, replayBase: string): string[] {
  const lines = bufferOf(reply.head).toString('latin1').split(/\r?\n/);
  const fields = lines.flatMap((line) => {
    if (SITE_HEADER.test(line)) return line.replace(SITE_HEADER, '');
    return PASSED_ON.test(line) ? line : [];
  });
  // The Wayback Machine points a redirect at its own copy of the target, and pywb leaves it as it was.
  const location = headerOf(reply, 'location');
  const target = placeIn(location, reply.url, replayBase)?.url ?? location;
  return [...fields.filter((field) => !OUTDATED.test(field)), ...(target ? [`Location: ${target}`] : [])];
}

/** The site's reply inside the archive's, with its body decoded. */
export async function siteReplyIn(
  reply: HttpExchange,
  replayBase: string,
  maxBytes: number,
): Promise<Pick<HttpExchange, 'request' | 'status' | 'head' | 'body' | 'truncated'>> {
  const { bytes: body, cut } = await decodeBody(reply, maxBytes);
  // Crawlers stop at a size of their own, and the site's Content-Length then shows that the rest is missing.
  const wasEncoded = headerOf(reply, 'x-archive-orig-content-encoding') !== undefined;
  const isShort = !wasEncoded && body.length < Number(headerOf(reply, 'x-archive-orig-content-length'));
  const isCutOff = cut === 'cut-off' || (isShort && !isRedirect(reply.status));
  const whyCut = isCutOff ? 'disconnect' : undefined;
  return {
    request: new Uint8Array(),
    status: reply.status,
    head: headOf(reply.status, siteHeadersIn(reply, replayBase), body.length),
    body,
    truncated: cut === 'oversized' ? 'length' : whyCut,
  };
}

/** The headers that go with a body wherever it is repeated. */
const OF_THE_BODY = ['Content-Type', 'Content-Disposition'];

/** The reply of a capture that has the same body as one that we hold. Its other headers are not known. */
export function repeatOf(kept: HttpExchange): Pick<HttpExchange, 'request' | 'status' | 'head' | 'body'> {
  const { request, status, body } = kept;
  const fields = OF_THE_BODY.flatMap((name) => headersOf(kept, name).map((value) => `${name}: ${value}`));
  return { request, status, head: headOf(status, fields, body.length), body };
}
