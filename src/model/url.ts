import { domainToUnicode } from 'node:url';
import type * as Tldts from 'tldts';
import { commonJs } from '../system/commonjs.js';

const { parse } = commonJs('tldts') as typeof Tldts;

/** A URL's identity: its WHATWG serialisation without the fragment. Only http and https URLs have one. */
export function identify(text: string, base?: string): string | undefined {
  const url = URL.parse(text, base);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return undefined;
  // Node 20 leaves a caret in a path as it is, where the standard and later versions escape it.
  if (url.pathname.includes('^')) url.pathname = url.pathname.replaceAll('^', '%5E');
  const { href } = url;
  const fragment = href.indexOf('#');
  return fragment < 0 ? href : href.slice(0, fragment);
}

/** Like `identify`, for an address that a person wrote: it may lack its scheme. */
export function identifyTyped(text: string): string | undefined {
  const typed = text.trim();
  if (/^https?:\/\//i.test(typed)) return identify(typed);
  return /^[^\s/:@]+\.[^\s/:@.]+(:\d+)?([/?#]|$)/.test(typed) ? identify(`http://${typed}`) : undefined;
}

/** The host name without a port: the unit of politeness. */
export const hostOf = (url: string): string => new URL(url).hostname;

/** The registrable domain, such as `ox.ac.uk`; the host itself where it has none. */
export function siteOf(url: string): string {
  const { domain, hostname } = parse(url, { allowPrivateDomains: true });
  return domain ?? hostname ?? url;
}

/** The top-level domain, such as `uk`; `(address)` for a numeric host. */
export function domainOf(url: string): string {
  const { hostname, isIp } = parse(url);
  return isIp || !hostname ? '(address)' : hostname.slice(hostname.lastIndexOf('.') + 1);
}

/** Whether a URL is within `site`, as engines read `site:`: a host or any parent domain, with an optional path. */
export function isOnSite(url: string, site: string): boolean {
  const scope = URL.parse(`http://${site.replace(/^https?:\/\//i, '').replace(/^\*?\./, '')}`);
  if (!scope) return false;
  const { hostname, port, pathname } = new URL(url);
  const onHost = `.${hostname}`.endsWith(`.${scope.hostname}`) && (scope.port === '' || scope.port === port);
  return onHost && pathname.startsWith(scope.pathname);
}

const TRACKING = new RegExp(
  `^(?:${[
    'utm_\\w+|mtm_\\w+|pk_(?:campaign|kwd|source|medium)|mc_[ce]id|_ga|_gl|_hs(?:enc|mi)|mkt_tok|srsltid',
    '(?:fb|g|d|ms|y|tw|tt)clid|msclkid|[gw]braid|igshid',
    'phpsessid|jsessionid|aspsessionid\\w*|session_?id|sessid|cfid|cftoken|oscsid|zenid',
  ].join('|')})=` +
    // Many sites use `sid` for a story's number, so only a long hexadecimal one is a session.
    '|^sid=[\\da-f]{26,}$',
  'i',
);

/** The URL without its tracking and session parameters. */
export function withoutTracking(url: string): string {
  if (!url.includes('=')) return url;
  const start = url.indexOf('?');
  const path = (start < 0 ? url : url.slice(0, start)).replace(/;jsessionid=[^/;]*/i, '');
  const pairs = start < 0 ? [] : url.slice(start + 1).split('&');
  const kept = pairs.filter((pair) => !TRACKING.test(pair));
  return kept.length > 0 ? `${path}?${kept.join('&')}` : path;
}

/** Invisible and direction-changing characters stay encoded, since they would disguise the address. */
const MISLEADING = /[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;

function decodedLetters(escapes: string): string {
  try {
    return decodeURIComponent(escapes).replace(MISLEADING, encodeURIComponent);
  } catch {
    return escapes;
  }
}

/** An address or a host as people write it: in its own script, and not in punycode or percent codes. For display. */
export const readableUrl = (url: string): string =>
  url
    .replace(/^(?:\w+:\/\/)?[^/?#]*/, (start) =>
      start.replace(/\bxn--[\w-]+/gi, (label) => domainToUnicode(label) || label),
    )
    .replace(/(?:%[89a-f][\da-f])+/gi, decodedLetters);

/** A URL without what differs between spellings of one address, such as its scheme and www. */
export const plainAddress = (url: string): string =>
  withoutTracking(url)
    .replace(/^https?:\/\/(?:www\.)?/, '')
    .replace(/\/(?:index\.\w+)?$/, '');
