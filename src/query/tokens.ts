import { InputError } from '../system/errors.js';
import { printable } from '../system/printable.js';

export type Token = { readonly at: number } & (
  | { readonly kind: '(' | ')' | 'OR' | 'AND' | 'NOT' }
  | { readonly kind: 'term' | 'site' | 'filetype'; readonly value: string; readonly quoted: boolean }
);

/** A fault in a query, shown with a caret under the place. */
export function queryError(text: string, at: number, problem: string, advice: string): InputError {
  const from = Math.max(0, at - 60);
  const line = (part: string): string => printable(part.replace(/\s/g, ' '));
  const before = line(text.slice(from, at));
  // East Asian characters fill two columns.
  const width = before.replace(/\p{M}/gu, '').replace(/[\u2e80-\ud7a3\uff01-\uff60]/g, '..').length;
  return new InputError(`${problem}\n  ${before}${line(text.slice(at, at + 40))}\n  ${' '.repeat(width)}^`, advice);
}

// Word processors turn straight quotes into curly ones, and a minus into a dash.
const QUOTES = '"“”„‟«»「」';
const TOKEN = new RegExp(
  `(?<bracket>[()])|(?<sign>[-+–—−])|(?:(?<field>[a-z]+):)?` +
    `(?:[${QUOTES}](?<phrase>[^${QUOTES}]*)(?<closed>[${QUOTES}])?|(?<word>[^\\s()${QUOTES}]+))`,
  'gi',
);

/** Operators of one engine or another that no document can be tested against here. */
const FOREIGN_FIELDS =
  /^(intitle|allintitle|inurl|allinurl|intext|inbody|inpage|inanchor|ext|lang|before|after|since)$/;

export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  for (const { 0: typed, index: at, groups = {} } of text.matchAll(TOKEN)) {
    const { bracket, sign, phrase, closed, word = '' } = groups;
    const field = groups.field?.toLowerCase();
    if (bracket === '(' || bracket === ')') {
      tokens.push({ kind: bracket, at });
    } else if (sign !== undefined) {
      if (!/\S/.test(text.charAt(at + 1))) {
        throw queryError(text, at, `"${sign}" stands alone.`, 'To exclude a word, write the minus against it: -word.');
      }
      if (sign !== '+') tokens.push({ kind: 'NOT', at });
    } else if (phrase !== undefined && closed === undefined) {
      throw queryError(text, at, 'This quote is never closed.', 'Add a " at the end of the phrase.');
    } else if (typed === 'OR' || typed === 'AND' || typed === 'NOT') {
      tokens.push({ kind: typed, at });
    } else if (field === 'site' || field === 'filetype') {
      tokens.push({ kind: field, value: (phrase ?? word).trim(), quoted: phrase !== undefined, at });
    } else if (/^(site|filetype):$/i.test(typed)) {
      throw queryError(text, at, `"${typed}" has no value.`, 'Leave no space after the colon: site:example.org.');
    } else if (field !== undefined && FOREIGN_FIELDS.test(field)) {
      throw queryError(text, at, `"${field}:" is not an operator here.`, 'The operators are site: and filetype:.');
    } else {
      const value = phrase === undefined ? typed : `${field === undefined ? '' : `${field}: `}${phrase}`.trim();
      tokens.push({ kind: 'term', value, quoted: phrase !== undefined, at });
    }
  }
  return tokens;
}
