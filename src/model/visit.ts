import { parseDuration } from '../system/duration.js';
import type { Extraction } from './document.js';
import type { HttpExchange } from './http.js';
import type { Verdict } from './outcome.js';

/** `words` matches whole words; `substring` is the paper's own test, the presence of the string. */
export type MatchMode = 'words' | 'substring';

/** How to download. Times are in milliseconds. */
export interface FetchSettings {
  readonly hostDelay: number;
  readonly timeout: number;
  readonly secondAttempt: number;
  readonly allowPrivate: boolean;
  /** The most bytes that one body may decode to. */
  readonly maxBytes: number;
}

/** How a topic downloads unless it says otherwise, written as in a topic file. */
export const FETCH_DEFAULTS = {
  hostDelay: '1s',
  timeout: '30s',
  secondAttempt: '5m',
  allowPrivate: false,
  maxMegabytes: 100,
};

export const fetchSettingsOf = (written: Readonly<typeof FETCH_DEFAULTS>): FetchSettings => ({
  hostDelay: parseDuration(written.hostDelay),
  timeout: parseDuration(written.timeout),
  secondAttempt: parseDuration(written.secondAttempt),
  allowPrivate: written.allowPrivate,
  maxBytes: Math.round(written.maxMegabytes * 1e6),
});

/** All that a visit needs to know of a topic. It is plain data, so that it can travel to a worker. */
export interface VisitSettings {
  /** Without a query, every readable document matches. */
  readonly query?: string;
  readonly match: MatchMode;
  readonly fetch: FetchSettings;
  /** Read scans and images with Tesseract, in these languages: `eng`, or `eng+deu`. */
  readonly ocr?: string;
  /** Render script-only pages with Chromium. */
  readonly render: boolean;
}

/** How to tell that a body has not changed. */
export interface Validators {
  /** The digest of the body as it was sent, in its content encoding. */
  readonly payloadDigest: string;
  readonly etag?: string;
  readonly lastModified?: string;
}

/** The last version of a URL that was read: where it was found, and how it was judged. */
export interface PreviousVersion extends Validators {
  readonly finalUrl: string;
  readonly outcome: 'match' | 'no-match';
}

/** So many characters of an earlier version are enough to compare a reply with. */
export const EARLIER_TEXT_LENGTH = 32_000;

/**
 * What stood at a URL when it was last read. It is the evidence that a reply with next to nothing in it is a stand-in.
 */
export interface EarlierVersion {
  readonly finalUrl: string;
  readonly title?: string;
  /** Its beginning. Few visits need it, so it may be read from the archive only when it is used. */
  readonly text: string;
}

export interface VisitRequest {
  readonly url: string;
  readonly previous?: PreviousVersion;
  readonly earlier?: EarlierVersion;
  /** The site's robots.txt failed 30 days or more ago, and has given no usable answer since (RFC 9309, 2.3.1.4). */
  readonly robotsLongUnavailable?: boolean;
}

/** What a host is still owed before its next request, in milliseconds from now. */
export interface HostPause {
  /** The rest of the ordinary pause between two requests. */
  readonly wait: number;
  /** The rest of the time for which the host has asked us to stay away. */
  readonly hold: number;
}

/** A redirect that was followed. */
export interface Hop {
  readonly url: string;
  readonly status: number;
}

/** The result of fetching, reading and judging one URL once. */
export interface Visit {
  readonly url: string;
  /** When the visit ended. */
  readonly at: number;
  readonly verdict: Verdict;
  /** The end of the redirects. */
  readonly finalUrl: string;
  readonly hops: readonly Hop[];
  /** The reply at `finalUrl`, if there was one. */
  readonly reply?: HttpExchange;
  /** Every other exchange that the visit made: redirects, robots.txt, made-up addresses. */
  readonly others: readonly HttpExchange[];
  /**
   * Present when the reply was a success with a whole body, or a 304 that confirmed `previous`; not if it was rendered.
   */
  readonly validators?: Validators;
  /** The Content-Type that the server claimed. */
  readonly declaredType?: string;
  /**
   * What was read; `unchanged` where the version in `previous` stands, with its verdict. Absent for walls and error
   * pages.
   */
  readonly document?: Extraction | 'unchanged';
}
