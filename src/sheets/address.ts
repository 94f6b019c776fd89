import { identify, identifyTyped } from '../model/url.js';

export const URL_HEADINGS = ['urls', 'uri', 'address', 'web address', 'link', 'links', 'page url', 'website', 'href'];

const WRAPPED = /^(?:<(.+)>|"(.+)"|'(.+)'|“(.+)”|\[.*?\]\((.+)\)|=HYPERLINK\("([^"]+)".*)$/i;

/** With no scheme, only a host name or a whole numeric address will do: 31.01.2024 is not one. */
const HOST = /^(?:[^\s/?#]+\.\p{L}[\p{L}\p{N}\p{M}-]+|(?:\d{1,3}\.){3}\d{1,3})(?:[:/?#]|$)/u;

/**
 * An address with one wrong letter would be called dead, so these signs of a wrong encoding are refused: the mark of a
 * lost letter, a whole word of accented letters ("ï÷¸ëû" for "пчёлы"), and one foreign letter in a Latin word ("cafй").
 */
const ALPHABETS = String.raw`[\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Hebrew}\p{sc=Arabic}]`;
const WRONGLY_DECODED = new RegExp(String.raw`\ufffd|[\x80-\xff]{5}|[a-z]${ALPHABETS}(?!${ALPHABETS})`, 'u');

/** What to tell the user about a cell that `addressOf` refused. */
export const adviceOnAddress = (cell: string, usual: string): string =>
  WRONGLY_DECODED.test(cell)
    ? 'Its letters may be in another encoding. Save the file as "CSV UTF-8", or copy the address from a browser.'
    : usual;

/** The identity of the URL that a cell holds, if it holds one and nothing else. With no scheme, http is meant. */
export function addressOf(cell: string): string | undefined {
  // A parser drops line breaks and would join two addresses.
  if (/[\t\n]|\shttps?:\/\//.test(cell) || WRONGLY_DECODED.test(cell)) return undefined;
  if (cell.startsWith('http://') || cell.startsWith('https://')) return identify(cell);
  const text = WRAPPED.exec(cell)?.slice(1).find(Boolean) ?? cell.replace(/^\/\//, '');
  return /^https?:/i.test(text) || HOST.test(text) ? identifyTyped(text) : undefined;
}
