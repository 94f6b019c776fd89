import robotsParser from 'robots-parser';
import { SECOND } from '../system/duration.js';
import { bufferOf } from '../http/headers.js';

/** RFC 9309 asks that at least 500 KiB be read. */
export const MAX_ROBOTS_BYTES = 1024 * 1024;
const PRODUCT = 'topictrail';

export interface Rules {
  allows(url: string): boolean;
  /** In milliseconds. */
  readonly crawlDelay: number;
  /** Roughly how much memory the rules take. */
  readonly bytes: number;
}

export const NO_RULES: Rules = { allows: () => true, crawlDelay: 0, bytes: 0 };

// The package's types describe a default export, where it has `module.exports`.
const parse = robotsParser as unknown as typeof robotsParser.default;

/** `%7E` and `~` are the same path (RFC 9309, 2.2.2). */
const unescapeUnreserved = (text: string): string =>
  text.replace(/%[2-7][\da-f]/gi, (escape) => (/[\w.~-]/.test(decodeURI(escape)) ? decodeURI(escape) : escape));

/** The rules that an origin's robots.txt gives us. Unless it is `whole`, its last line is dropped. */
export function parseRobots(origin: string, bytes: Uint8Array, whole: boolean): Rules {
  const isWide = bytes[0] === 0xff && bytes[1] === 0xfe;
  const lines = bufferOf(bytes)
    .toString(isWide ? 'utf16le' : 'utf8')
    .split(/[\r\n]+/)
    .slice(0, whole ? undefined : -1)
    // Other records must not end a group (2.2.4), as they would for the parser.
    .filter((line) => /^\s*(user-agent|allow|disallow|crawl-delay)\s*:/i.test(line));
  if (lines.length === 0) return NO_RULES;
  const text = unescapeUnreserved(lines.join('\n'));
  const robots = parse(`${origin}/robots.txt`, text);
  return {
    allows: (url) => url === `${origin}/robots.txt` || robots.isAllowed(unescapeUnreserved(url), PRODUCT) !== false,
    crawlDelay: (robots.getCrawlDelay(PRODUCT) ?? 0) * SECOND,
    bytes: 2 * text.length + 100 * lines.length,
  };
}
