import { hash } from 'node:crypto';
import { unescape } from 'node:querystring';
import { hostOf } from '../../model/url.js';

const INDEX = /\/(?:index|default|home)\.\w{2,5}$/i;

/** A path without what servers add and drop freely: a closing slash, an index file. */
const essence = (url: string): string => new URL(url).pathname.replace(INDEX, '').replace(/\/+$/, '');

export const isRoot = (url: string): boolean => essence(url) === '';

/** The last step of a URL's path, without its extension. */
export const nameOf = (url: string): string =>
  essence(url)
    .replace(/^.*\//, '')
    .replace(/\.\w{1,5}$/, '')
    .toLowerCase();

const folderOf = (url: string): string => essence(url).replace(/[^/]*$/, '') || '/';

/** A step of a URL's folder that picks the document by itself, as in `/questions/4711/any-title` or `/page.php/x`. */
export const keyIn = (url: string): string | undefined =>
  folderOf(url)
    .split('/')
    .find((step) => /\d{3}|\d[a-z]+\d|\.(?:php|cgi|pl|aspx?|jsp)$/i.test(step) && !/^(?:19|20)\d\d$/.test(step));

/** A name that nobody chose. It follows from its place, so that a record of the request can be found again. */
const madeUp = (place: string): string =>
  Array.from(hash('sha256', place, 'buffer').subarray(0, 20), (byte) => String.fromCharCode(97 + (byte % 26))).join('');

/** A made-up address beside `url`, of the same shape. Each `draw` gives another. */
export function siblingOf(url: string, draw = 0): string {
  const { origin, pathname } = new URL(url);
  const folder = origin + folderOf(url);
  const ending = INDEX.test(pathname) ? '/' : (/\.[a-z]{2,5}$|(?<=.)\/$/i.exec(pathname)?.[0] ?? '');
  return folder + madeUp(`${folder} ${draw}`) + ending;
}

/** `url` with made-up values in its query, if it has one. */
export function withMadeUpQuery(url: string): string | undefined {
  const { origin, pathname, search } = new URL(url);
  if (!search.includes('=')) return undefined;
  const value = (old: string): string => (/^=\d+$/.test(old) ? '=987654321' : `=${madeUp(pathname)}`);
  return origin + pathname + search.replace(/=[^&]*/g, value);
}

export const withoutQuery = (url: string): string => url.replace(/[?;].*/s, '');

/** A language, as in `/en` or `/pt-br`, and then perhaps one of the usual names of a home page. */
const HOME_PATH =
  /^(?:\/[a-z]{2}(?:[-_][a-z]{2})?){0,2}(?:\/(?:home(?:page)?|index|default|start|welcome|main)(?:\.\w{2,5})?)?$/i;
/** A query that picks a document, as in `/?p=123`. Others only say where the visitor came from. */
const PICKS_DOCUMENT = /[?&](?:p|id|\w+_?id|page|title|q|article|post|view|option|name|v)=[^&]/i;

export const isHome = (url: string): boolean =>
  HOME_PATH.test(essence(url)) && !PICKS_DOCUMENT.test(new URL(url).search);

/** Whether `folder` is one of the folders that hold `url`, on whatever host. */
export const isAbove = (folder: string, url: string): boolean => essence(url).startsWith(`${essence(folder)}/`);

const LISTING_PATH =
  /\/(?:categor(?:y|ies)|tags?|topics?|sections?)\/[^/]+$|\/(?:search|archives?|news|blog|articles|publications|products|jobs|list(?:ing)?s?)$/i;

export const isListingAddress = (url: string): boolean => LISTING_PATH.test(essence(url));

/** The ways in which a page may repeat a URL's path. */
function echoesOf(url: string): string[] {
  const { pathname, search } = new URL(url);
  const path = pathname + search;
  return pathname.length > 1 ? [path, unescape(path), encodeURIComponent(path), pathname, unescape(pathname)] : [];
}

/** Whether a URL's query holds the address that was asked for, as a gate's does in order to send its visitor back. */
export const carriesAddress = (url: string, asked: string): boolean =>
  echoesOf(asked).some((echo) => new URL(url).search.includes(echo));

/** A text without the addresses that it repeats, whose words are not its own. */
export const withoutEcho = (text: string, urls: readonly string[]): string =>
  urls.flatMap((url) => [hostOf(url), ...echoesOf(url)]).reduce((rest, echo) => rest.replaceAll(echo, ' '), text);
