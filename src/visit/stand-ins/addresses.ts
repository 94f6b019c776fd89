import { hash } from 'node:crypto';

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
