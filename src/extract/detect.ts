import type { Body } from '../model/document.js';
import { bufferOf } from './bytes.js';
import { decodeAs, wideOrMarked } from './charset.js';

/** What the first bytes tell. A `zip` or a `compound` file must be opened to learn more. */
export type Format =
  | 'html'
  | 'xml'
  | 'text'
  | 'mhtml'
  | 'pdf'
  | 'ps'
  | 'rtf'
  | 'zip'
  | 'gzip'
  | 'tar'
  | 'compound'
  | 'word2'
  | 'biff'
  | 'other';

const SIGNATURES: readonly (readonly [Format, RegExp])[] = [
  ['zip', /^PK(?:\x03\x04|\x05\x06|\x07\x08|00PK)/],
  ['gzip', /^\x1f\x8b\x08/],
  ['compound', /^\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1/],
  ['word2', /^[\x9b\xdb]\xa5[\x21\x2d]\0/],
  ['biff', /^\x09[\0\x02\x04\x08][\x04\x06\x08\x10]\0/],
  ['tar', /^[^]{257}ustar(?:\0|  \0)/],
  ['pdf', /^(?:\xef\xbb\xbf)?[\s\0]*%PDF-\d/],
  ['ps', /^[\s\x04]*%!|^\xc5\xd0\xd3\xc6|^\x1b%-12345X[^]*%!/],
  ['rtf', /^(?:\xef\xbb\xbf)?\s*\{\\rtf/],

  ['other', /^(?:GIF8[79]a|\x89PNG|\xff\xd8\xff|begin [0-7]{3} |\(This file must be converted with BinHex)/],
];

/** Servers put warnings and headers before a PDF, and viewers read past them. */
const LATE_PDF = /%PDF-\d\.\d\s+(?:%[^\r\n%]{0,80}[\r\n]+){0,3}\d+ \d+ obj/;
const BINARY = /[\0-\x08\x0e-\x1a\x1c-\x1f]/g;
const PROLOG = /\s*(?:<\?[^>]*>|<!--[^]*?-->)/y;
const HTML_OPENERS = [
  '!doctype\\s+html|html|head|body|script|iframe|frameset|h[1-6]|div|font|table|a|style|title|b|br|p',
  'meta|link|center|pre|span|ul|img|form|main|section|nav',
];
const HTML_START = new RegExp(`^<(?:${HTML_OPENERS.join('|')})[\\s/>]`, 'i');
const FEED_START = /^<(?:rss|feed|rdf:RDF|svg|urlset|sitemapindex|opml)[\s>]/;
const MHTML_START =
  /^(?:From|MIME-Version|Subject|Date|Snapshot-Content-Location):[^]*^Content-Type:\s*multipart\/related/im;

function afterProlog(head: string): string {
  let end = (PROLOG.lastIndex = 0);
  while (PROLOG.test(head)) end = PROLOG.lastIndex;
  return head.slice(end).trimStart();
}

function textFormat(head: string, { contentType = '', name = '' }: Body): Format {
  const start = afterProlog(head);
  const declaresXml = /^\s*<\?xml\s/.test(head);
  if (/^<(?:!doctype\s+html|html[\s>])/i.test(start)) return 'html';
  if (FEED_START.test(start)) return 'xml';
  if (/^[\w-]+:/.test(head) && MHTML_START.test(head)) return 'mhtml';
  const calledHtml =
    /^\s*(?:text\/html|application\/xhtml)/i.test(contentType) || (!contentType && /\.[sx]?html?$/i.test(name));
  if (declaresXml) return calledHtml && HTML_START.test(start) ? 'html' : 'xml';
  // Browsers show whatever is called HTML as HTML, however it starts.
  if (calledHtml) return 'html';
  if (/^[^;]*[/+]xml/i.test(contentType) || /\.(?:xml|rss|atom)$/i.test(name))
    return start.startsWith('<') ? 'xml' : 'text';
  if (HTML_START.test(start) || start.startsWith('<!--')) return 'html';
  if (/^\s*text\/plain/i.test(contentType) || /\.(?:txt|md|csv|json)$/i.test(name)) return 'text';
  if (/^<(?:!DOCTYPE\s|[A-Za-z][\w:.-]*[\s/>])/.test(start) && /<\/|\/>/.test(start)) return 'xml';
  return /^[^"]*<(?:html|body)[\s>]/i.test(start) ? 'html' : 'text';
}

/** A body's format, by its bytes. The header and the name only choose among kinds of text. */
export function detect(body: Body): Format {
  const bytes = bufferOf(body.bytes);
  const raw = bytes.toString('latin1', 0, 2048);
  const signed = SIGNATURES.find(([, signature]) => signature.test(raw));
  if (signed) return signed[0];
  if (LATE_PDF.test(raw) && bytes.subarray(-64).includes('%%EOF')) return 'pdf';
  const charset = wideOrMarked(bytes);
  const head = charset ? decodeAs(bytes.subarray(0, 4096), charset) : raw;
  const format = textFormat(head, body);
  const controls = head.match(BINARY)?.length ?? 0;
  // Real pages hold stray control bytes, even runs of them, so what starts as markup stays markup.
  return controls > 1 + head.length / 50 && (format === 'text' || !/^[\s\0]*<[!?a-z]/i.test(head)) ? 'other' : format;
}
