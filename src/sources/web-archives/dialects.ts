import { z } from 'zod';
import { timestampOf, type ListedCapture } from '../../model/capture.js';
import type { TimeSpan } from '../../model/facts.js';
import { identify } from '../../model/url.js';
import { SECOND } from '../../system/duration.js';
import { RunError } from '../../system/errors.js';
import { Retry, failure, type Miss, type RequestRates } from './client.js';
import { timeOf } from './memento.js';
import { WAYBACK_URL, type WebArchiveSettings } from './settings.js';
import type { IndexQuery } from './web-archive.js';

export interface IndexPage {
  readonly captures: readonly ListedCapture[];
  /** The cursor of the next page, if there is one. */
  readonly next?: string;
}

interface IndexReply {
  readonly webArchive: string;
  readonly status: number;
  readonly text: string;
}

/** Paths begin at the archive's address. */
export interface ArchiveDialect {
  readonly replayPath: string;
  ratesFor(settings: WebArchiveSettings): RequestRates;
  indexPath(query: IndexQuery, cursor: string): string;
  readIndex(reply: IndexReply, query: IndexQuery, cursor: string): IndexPage | Miss | Retry;
}

/** What a crawler fetches only in order to show a page. */
const PART_OF_A_PAGE = '(image|audio|video|font)/.*|text/css|.*(java|ecma)script.*';
const IS_PART_OF_A_PAGE = new RegExp(`^(?:${PART_OF_A_PAGE})$`, 'i');

const field = z.coerce.string().optional();
const Row = z.object({
  timestamp: z.coerce.string().regex(/^\d+$/),
  url: field,
  mime: field,
  status: field,
  digest: field,
  length: field,
});

const numberIn = (text: string | undefined): number | undefined =>
  /^\d+$/.test(text ?? '') ? Number(text) : undefined;

/** Rows that are of no use are left out: those of another scheme, and in a host's listing its images and scripts. */
function capturesIn(rows: readonly z.output<typeof Row>[], { scope }: IndexQuery): ListedCapture[] {
  return rows.flatMap(({ timestamp, url: written = '', mime = '', status, digest, length }) => {
    const url = identify(written);
    if (!url || !/^\d{14}$/.test(timestamp) || (scope === 'host' && IS_PART_OF_A_PAGE.test(mime))) return [];
    const known = digest === '-' ? undefined : digest?.replace(/^sha1:/, '');
    const at = timeOf(timestamp);
    return { url, timestamp, at, status: numberIn(status), digest: known || undefined, length: numberIn(length) };
  });
}

const parametersOf = ({ url, scope }: IndexQuery, { from, to }: TimeSpan): Record<string, string> => ({
  url,
  // Without it, a URL that ends in a star would ask for all that begin like it.
  matchType: scope === 'host' ? 'host' : 'exact',
  from: timestampOf(from),
  to: timestampOf(to),
  output: 'json',
});

/** An index that refuses every query stops the work, and one that cannot take this URL costs only the URL. */
function refusalIn({ webArchive, status }: IndexReply): Miss {
  if (status === 400 || status === 414) return failure(webArchive, `its index answered HTTP ${status}`);
  throw new RunError(
    `The index of the web archive ${webArchive} answered HTTP ${status}.`,
    'Check its "url" and "type" under "archives" in the topic. Some archives do not open their index to the public.',
  );
}

function unlessMalformed<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch {
    return undefined;
  }
}

const NOT_AN_INDEX = new Retry('its index gave a reply that cannot be read');

/** The Internet Archive allows 30 index requests a minute and 600 others, and asks clients to use 80% of that. */
const WAYBACK_RATES: RequestRates = { index: 0.4, replay: 8 };
const WAYBACK_PAGE_ROWS = 10_000;
const WaybackTable = z.array(z.array(z.coerce.string()));

const wayback: ArchiveDialect = {
  replayPath: '/web',

  ratesFor({ url, requestsPerSecond: rate }) {
    if (rate === undefined) return WAYBACK_RATES;
    const isInternetArchive = new URL(url).host === new URL(WAYBACK_URL).host;
    return { index: isInternetArchive ? Math.min(rate, WAYBACK_RATES.index) : rate, replay: rate };
  },

  // Nothing is collapsed or filtered by status: the first would keep only a redirect, and the second hides revisits.
  indexPath(query, cursor) {
    const parameters = new URLSearchParams(parametersOf(query, query));
    parameters.set('limit', String(WAYBACK_PAGE_ROWS));
    parameters.set('showResumeKey', 'true');
    if (query.scope === 'host') parameters.set('filter', `!mimetype:${PART_OF_A_PAGE}`);
    if (cursor) parameters.set('resumeKey', cursor);
    return `/cdx/search/cdx?${parameters.toString()}`;
  },

  readIndex(reply, query, cursor) {
    const table = unlessMalformed(() => WaybackTable.parse(JSON.parse(reply.text.trim() || '[]')));
    // An exclusion comes with 403, or with 200 in the place of a row.
    if (!table && reply.text.includes('AccessControlException')) {
      return { reason: 'no-capture', detail: 'the archive withholds it' };
    }
    if (reply.status !== 200) return refusalIn(reply);
    if (!table) return NOT_AN_INDEX;

    // The names of the columns come first. An empty row and a resume key come last, if more rows follow.
    const [names = [], ...rest] = table;
    const next = rest.at(-2)?.length === 0 ? rest.at(-1)?.[0] : undefined;
    if (next === cursor) return failure(reply.webArchive, 'its index repeats a page');
    const rows = rest.map((values) => {
      const cell = (name: string): string | undefined => values[names.indexOf(name)];
      return {
        timestamp: cell('timestamp') ?? '',
        url: cell('original'),
        mime: cell('mimetype'),
        status: cell('statuscode'),
        digest: cell('digest'),
        length: cell('length'),
      };
    });
    return { captures: capturesIn(rows, query), next };
  },
};

/** Arquivo.pt blocks an address for good at 250 requests a minute, and other archives publish no limit. */
const PYWB_RATE = 2;
/** Arquivo.pt gives no more than this. pywb has no resume key, and cuts a longer answer without saying so. */
const PYWB_MOST_ROWS = 100_000;

/** pywb's cursor is the list of the time spans that are still to be asked for. */
const spansIn = (cursor: string, { from, to }: IndexQuery): [TimeSpan, ...TimeSpan[]] =>
  cursor ? (JSON.parse(cursor) as [TimeSpan]) : [{ from, to }];

function halvesOf({ from, to }: TimeSpan): TimeSpan[] {
  const middle = Math.ceil((from + to) / 2 / SECOND) * SECOND;
  return [
    { from, to: middle - 1 },
    { from: middle, to },
  ];
}

const pywb: ArchiveDialect = {
  replayPath: '',

  ratesFor: ({ requestsPerSecond: rate = PYWB_RATE }) => ({ index: rate, replay: rate }),

  indexPath(query, cursor) {
    const parameters = new URLSearchParams(parametersOf(query, spansIn(cursor, query)[0]));
    parameters.set('limit', String(PYWB_MOST_ROWS));
    return `/cdx?${parameters.toString()}`;
  },

  readIndex(reply, query, cursor) {
    // Some versions answer 404 where others give no rows.
    const isEmpty = reply.status === 404 && reply.text.includes('No Captures found');
    if (reply.status !== 200 && !isEmpty) return refusalIn(reply);
    const lines = isEmpty ? [] : reply.text.split('\n').filter((line) => line.trim() !== '');
    const rows = unlessMalformed(() => lines.map((line) => Row.parse(JSON.parse(line))));
    if (!rows) return NOT_AN_INDEX;

    const [asked, ...left] = spansIn(cursor, query);
    const mayBeCut = rows.length >= PYWB_MOST_ROWS && asked.to - asked.from > SECOND;
    if (mayBeCut) left.unshift(...halvesOf(asked));
    return { captures: capturesIn(rows, query), next: left.length > 0 ? JSON.stringify(left) : undefined };
  },
};

export const DIALECTS: Readonly<Record<WebArchiveSettings['type'], ArchiveDialect>> = { wayback, pywb };
