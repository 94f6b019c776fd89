import { withoutTracking } from './url.js';

/** One row of a web archive's index. */
export interface ListedCapture {
  /** The URL as the archive's crawler asked for it. */
  readonly url: string;
  /** The archive's own 14 digits, by which the capture is asked for. */
  readonly timestamp: string;
  readonly at: number;
  /** Absent for a revisit, which repeats the body with the same `digest`. */
  readonly status?: number;
  readonly digest?: string;
  /** The bytes that it takes in the archive. */
  readonly length?: number;
}

/** A query of an index is for one URL, or for every URL on its host. */
export type IndexScope = 'url' | 'host';

const ESCAPED_BYTE = /%[\da-f]{2}/gi;
const NEEDS_NO_ESCAPE = /[\w.~-]/;

function normalEscape(escape: string): string {
  const character = String.fromCharCode(Number.parseInt(escape.slice(1), 16));
  return NEEDS_NO_ESCAPE.test(character) ? character : escape.toUpperCase();
}

/** A URL's host as its key begins, with the slash. */
export const hostKeyOf = (url: string): string => `${new URL(url).host.replace(/^www\d*\./, '')}/`;

/**
 * What all spellings of one address share. Like web archives, it ignores the scheme, `www.`, session ids and the order
 * of parameters. Unlike them, it keeps letter case and a final slash: a 404 for `/Bees` says nothing about `/bees`.
 */
export function captureKeyOf(url: string): string {
  const { pathname, search } = new URL(withoutTracking(url).replace(ESCAPED_BYTE, normalEscape));
  const query = search && `?${search.slice(1).split('&').sort().join('&')}`;
  return `${hostKeyOf(url)}${pathname.slice(1)}${query}`;
}

/** A time as web archives write it: 14 digits, from the year to the second. */
export const timestampOf = (time: number): string => new Date(time).toISOString().replace(/\D/g, '').slice(0, 14);
