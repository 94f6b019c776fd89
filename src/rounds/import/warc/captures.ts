import { splitMessage } from '../../../http/warc/record.js';
import { headerOf } from '../../../http/headers.js';
import type { HttpExchange } from '../../../model/http.js';
import { identify } from '../../../model/url.js';
import { ShortWarc, type WarcRecord } from '../../../http/warc/parser.js';

/** What another tool recorded of one reply. */
export interface Capture {
  /** For a revisit, its body is empty, and its status is 0 if it has no head either. */
  readonly exchange: HttpExchange;
  readonly isRevisit: boolean;
  /** The names by which revisits may refer to it or, for a revisit, those by which it refers to its original. */
  readonly names: readonly string[];
}

const NOTHING = Buffer.alloc(0);

/** WARC 1.0's grammar put a URI in angle brackets, and some tools followed it. */
const uriIn = (field: string | undefined): string | undefined => identify(field?.replace(/^<(.*)>$/, '$1') ?? '');

const timeIn = (field = ''): number => Date.parse(/(?:Z|[+-]\d\d:\d\d)$|^[^T]*$/.test(field) ? field : `${field}Z`);

const placeName = (url: string | undefined, at: number): string | undefined =>
  url && !Number.isNaN(at) ? `${url} ${Math.floor(at / 1000)}` : undefined;

/** A body without its chunk framing. Some tools remove the framing and keep the header: that body is left alone. */
function unchunked(framed: Buffer): { body: Buffer; isWhole: boolean } {
  const chunks: Buffer[] = [];
  for (let at = 0; ;) {
    const line = /^(?:\r?\n)?([\da-f]{1,16})[ \t]*(?:;[^\n]*)?\r?\n/i.exec(framed.toString('latin1', at, at + 256));
    if (!line) return at === 0 ? { body: framed, isWhole: true } : { body: Buffer.concat(chunks), isWhole: false };
    const size = parseInt(line[1] ?? '', 16);
    if (size === 0) return { body: Buffer.concat(chunks), isWhole: true };
    at += line[0].length + size;
    chunks.push(framed.subarray(at - size, at));
  }
}

function replyIn(block: Buffer): Pick<HttpExchange, 'status' | 'head' | 'body'> & { isWhole: boolean } {
  const { head, body } = splitMessage(block);
  const status = Number(/^HTTP\/[\d.]+ +(\d{3})\b/i.exec(head.toString('latin1', 0, 32))?.[1] ?? 0);
  if (status === 0) return { status, head: NOTHING, body: NOTHING, isWhole: true };
  if (status < 200 && body.length > 0) return replyIn(body);
  // A head that lacks its blank line could not be told from its body again.
  const text = `${head.toString('latin1').replace(/[\r\n]+$/, '')}\r\n\r\n`;
  const ours = Buffer.from(text.replace(/\n(?=transfer-encoding:)/gi, '\nX-Crawler-'), 'latin1');
  const isChunked = /chunked/i.test(headerOf({ head }, 'transfer-encoding') ?? '');
  return { status, head: ours, ...(isChunked ? unchunked(body) : { body, isWhole: true }) };
}

/** A `resource` record is a body with no HTTP around it. */
function resourceIn({ fields, block }: WarcRecord): ReturnType<typeof replyIn> {
  const type = fields.get('content-type') ?? 'application/octet-stream';
  const head = Buffer.from(`HTTP/1.1 200 OK\r\nContent-Type: ${type}\r\nContent-Length: ${block.length}\r\n\r\n`);
  return { status: 200, head, body: block, isWhole: true };
}

function truncationOf({ fields, isCut }: WarcRecord, isWhole: boolean): HttpExchange['truncated'] {
  const declared = fields.get('warc-truncated');
  if (isCut || declared === 'length' || fields.has('warc-segment-number')) return 'length';
  if (declared === 'time') return 'time';
  return declared !== undefined || !isWhole ? 'disconnect' : undefined;
}

function captureOf(record: WarcRecord, type: string): Capture | undefined {
  const { fields, block } = record;
  const url = uriIn(fields.get('warc-target-uri'));
  const at = timeIn(fields.get('warc-date'));
  const isRevisit = type === 'revisit';
  const { isWhole, ...reply } = type === 'resource' ? resourceIn(record) : replyIn(block);
  if (!url || Number.isNaN(at) || (reply.status === 0 && !isRevisit)) return undefined;

  const digest = fields.get('warc-payload-digest')?.toLowerCase().replace(/-|=+$/g, '');
  // The digest on a 304 may be that of its own empty body.
  const isConfirmation = reply.status === 304 || /server-not-modified/.test(fields.get('warc-profile') ?? '');
  const names = isRevisit
    ? [
        isConfirmation ? undefined : digest,
        fields.get('warc-refers-to'),
        placeName(uriIn(fields.get('warc-refers-to-target-uri')) ?? url, timeIn(fields.get('warc-refers-to-date'))),
      ]
    : [digest, fields.get('warc-record-id'), placeName(url, at)];
  const truncated = isRevisit ? undefined : truncationOf(record, isWhole);
  const address = fields.get('warc-ip-address')?.replace(/[^\w.:]/g, '');
  // Another tool's request may hold its user's cookies and passwords, so it is not kept.
  const exchange = { url, at, address, request: NOTHING, ...reply, truncated };
  return { exchange, isRevisit, names: names.filter((name) => name !== undefined) };
}

function arePaired({ fields: a }: WarcRecord, { fields: b }: WarcRecord): boolean {
  const names = (one: typeof a, other: typeof a): boolean =>
    one.has('warc-concurrent-to') && one.get('warc-concurrent-to') === other.get('warc-record-id');
  return names(a, b) || names(b, a);
}

/** What answers a POST or a HEAD says nothing of what a visit would find. The request may come before it or after. */
const answersNoGet = (reply: WarcRecord, request: WarcRecord | undefined): boolean =>
  request !== undefined && arePaired(reply, request) && /^(?!GET )[A-Z]+ /.test(request.block.toString('latin1'));

/** The replies to GET requests for http and https URLs. */
export async function* capturesIn(records: AsyncIterable<WarcRecord>): AsyncIterable<Capture> {
  let request: WarcRecord | undefined;
  let held: { record: WarcRecord; capture: Capture } | undefined;
  try {
    for await (const record of records) {
      const type = record.fields.get('warc-type')?.toLowerCase() ?? '';
      if (type === 'request') {
        request = record;
        if (held && answersNoGet(held.record, request)) held = undefined;
      } else if (['response', 'revisit', 'resource'].includes(type)) {
        if (held) yield held.capture;
        const capture = answersNoGet(record, request) ? undefined : captureOf(record, type);
        held = capture && { record, capture };
      }
    }
  } catch (error) {
    if (held && error instanceof ShortWarc) yield held.capture;
    throw error;
  }
  if (held) yield held.capture;
}
