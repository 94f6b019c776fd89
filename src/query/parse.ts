import { DOCUMENT_TYPES, typeNamed } from '../model/document.js';
import { InputError } from '../system/errors.js';
import { suggest } from '../system/nearest.js';
import type { Atom, Query } from './query.js';
import { queryError, tokenize, type Token } from './tokens.js';
import { wordsOf } from './words.js';

const MAX_LENGTH = 10_000;
const MAX_DEPTH = 32;

function atom(text: string, { kind, value, at, quoted }: Token & Atom & { quoted: boolean }): Atom {
  if (kind === 'filetype' && typeNamed(value) === undefined) {
    throw queryError(text, at, `"${value}" is not a known file type.`, suggest(value, DOCUMENT_TYPES));
  }
  if (kind === 'site' && !URL.canParse(`http://${value.replace(/^https?:\/\//i, '')}`)) {
    throw queryError(text, at, `"${value}" is not a site.`, 'Write a host or a domain, as in site:example.org.');
  }
  if (kind === 'term' && wordsOf(value).length === 0) {
    throw queryError(text, at, 'This term has no letter or digit.', 'Remove it. The operators are OR, AND and NOT.');
  }
  if (kind === 'term' && !quoted && value.includes('*')) {
    throw queryError(text, at, 'There are no wildcards.', 'List the forms of the word, as in: library OR libraries.');
  }
  return { kind, value };
}

/** Parses a query. As in web engines, a space is AND, and OR binds tighter than that. */
export function parseQuery(text: string): Query {
  if (text.length > MAX_LENGTH) {
    throw new InputError(`The query has ${text.length} characters.`, `Shorten it to ${MAX_LENGTH} or fewer.`);
  }
  const tokens = tokenize(text);
  let next = 0;
  const take = (kind: Token['kind']): boolean => tokens[next]?.kind === kind && ++next > 0;
  const joined = (kind: 'and' | 'or', first: Query, rest: Query[]): Query =>
    rest.length === 0 ? first : { kind, operands: [first, ...rest] };

  function operand(depth: number): Query {
    const token = tokens[next++];
    const at = token?.at ?? text.length;
    if (depth > MAX_DEPTH) throw queryError(text, at, 'The query is nested too deeply.', 'Use fewer brackets.');
    if (token && 'value' in token) return atom(text, token);
    if (token?.kind === 'NOT') return { kind: 'not', operand: operand(depth + 1) };
    if (token?.kind !== '(') {
      throw queryError(text, at, 'A word or phrase is missing here.', 'Add one, or remove the operator beside it.');
    }
    const inner = conjunction(depth + 1);
    if (!take(')')) throw queryError(text, at, 'This bracket is never closed.', 'Add a ) where the group ends.');
    return inner;
  }

  function disjunction(depth: number): Query {
    const first = operand(depth);
    const rest: Query[] = [];
    while (take('OR')) rest.push(operand(depth));
    return joined('or', first, rest);
  }

  function conjunction(depth: number): Query {
    const first = disjunction(depth);
    const rest: Query[] = [];
    while (next < tokens.length && tokens[next]?.kind !== ')') {
      take('AND');
      rest.push(disjunction(depth));
    }
    return joined('and', first, rest);
  }

  const query = conjunction(0);
  const stray = tokens[next];
  if (stray) throw queryError(text, stray.at, 'This bracket was never opened.', 'Remove it, or add a ( before it.');
  return query;
}

/** A query as typed, parsed. A topic may have none. */
export const queryOf = (typed: string | undefined): Query | undefined =>
  typed?.trim() ? parseQuery(typed) : undefined;

/** Remarks on a valid query that may not mean what its author thinks. */
export function queryHints(text: string): string[] {
  const words = tokenize(text).flatMap((token) => (token.kind === 'term' && !token.quoted ? [token.value] : []));
  return [...new Set(words)]
    .filter((word) => /^(or|and|not)$/i.test(word))
    .map((word) => `"${word}" is searched for as a word. For the operator, write ${word.toUpperCase()} in capitals.`);
}
