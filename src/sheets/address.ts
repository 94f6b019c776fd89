import { identify, identifyTyped } from '../model/url.js';

export const URL_HEADINGS = ['urls', 'uri', 'address', 'web address', 'link', 'links', 'page url', 'website', 'href'];

const WRAPPED = /^(?:<(.+)>|"(.+)"|'(.+)'|“(.+)”|\[.*?\]\((.+)\)|=HYPERLINK\("([^"]+)".*)$/i;

/** With no scheme, only a host name or a whole numeric address will do: 31.01.2024 is not one. */
const HOST = /^(?:[^\s/?#]+\.\p{L}[\p{L}\p{N}\p{M}-]+|(?:\d{1,3}\.){3}\d{1,3})(?:[:/?#]|$)/u;

/** The identity of the URL that a cell holds, if it holds one and nothing else. With no scheme, http is meant. */
export function addressOf(cell: string): string | undefined {
  // A parser drops line breaks and would join two addresses; U+FFFD is a letter that was lost in saving.
  if (/[\t\n\ufffd]|\shttps?:\/\//.test(cell)) return undefined;
  if (cell.startsWith('http://') || cell.startsWith('https://')) return identify(cell);
  const text = WRAPPED.exec(cell)?.slice(1).find(Boolean) ?? cell.replace(/^\/\//, '');
  return /^https?:/i.test(text) || HOST.test(text) ? identifyTyped(text) : undefined;
}
