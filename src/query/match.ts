import { typeNamed, type DocumentType } from '../model/document.js';
import { isOnSite } from '../model/url.js';
import type { MatchMode } from '../model/visit.js';
import { fold } from './fold.js';
import { queryOf } from './parse.js';
import { termsOf, type Atom, type Query } from './query.js';
import { termFinder } from './term.js';

/** A document as the query sees it. */
export interface MatchInput {
  readonly text: string;
  /** Whether `text` is all of it. Part of a document can prove that a term is there, but never that it is not. */
  readonly whole: boolean;
  readonly type: DocumentType;
  /** Where it was asked for and where it was found. A local file has none. */
  readonly urls: readonly string[];
}

/** A truth in three-valued logic: `undefined` where the evidence does not settle it. */
export type Truth = boolean | undefined;

export interface Matcher {
  readonly hasQuery: boolean;
  test(subject: MatchInput): Truth;
  /** The query's words and phrases that occur in a text, as typed. */
  found(text: string): string[];
  /** Tests a whole text of which only the result of `found` is at hand. */
  testFound(found: readonly string[], subject: Pick<MatchInput, 'type' | 'urls'>): Truth;
  /** The text around a term's first occurrence. */
  passage(text: string, term: string): string | undefined;
}

function evaluate(query: Query, truthOf: (atom: Atom) => Truth): Truth {
  if ('value' in query) return truthOf(query);
  if (query.kind === 'not') {
    const truth = evaluate(query.operand, truthOf);
    return truth === undefined ? undefined : !truth;
  }
  const decisive = query.kind === 'or';
  let result: Truth = !decisive;
  for (const operand of query.operands) {
    const truth = evaluate(operand, truthOf);
    if (truth === decisive) return decisive;
    if (truth === undefined) result = undefined;
  }
  return result;
}

/** The place in `text` that folds to the place `offset`. Folding changes lengths, so it is found by bisection. */
export function unfolded(text: string, offset: number): number {
  let low = 0;
  let high = text.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (fold(text.slice(0, middle)).length < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The text without its last word, which may be the first half of another. */
export function withoutLastWord(text: string): string {
  const tail = text.slice(-200);
  return text.slice(0, text.length - tail.length) + tail.replace(/[\p{L}\p{N}\p{M}]+\s*$/u, '');
}

/** How many characters a passage shows on each side of the term. */
const CONTEXT = 70;

/** Without a query, every readable document matches. */
export function createMatcher(query: Query | undefined, mode: MatchMode = 'words'): Matcher {
  const finders = new Map((query ? termsOf(query) : []).map((term) => [term, termFinder(term, mode)]));

  function testWith(hasTerm: (term: string) => Truth, { type, urls }: Pick<MatchInput, 'type' | 'urls'>): Truth {
    if (!query) return true;
    return evaluate(query, ({ kind, value }) => {
      if (kind === 'filetype') return typeNamed(value) === type;
      if (kind === 'site') return urls.length > 0 ? urls.some((url) => isOnSite(url, value)) : undefined;
      return hasTerm(value);
    });
  }

  return {
    hasQuery: query !== undefined,

    test(subject) {
      const { text, whole } = subject;
      if (!query) return whole || /\S/.test(text) ? true : undefined;
      const folded = fold(text);
      const ifAbsent = whole ? false : undefined;
      return testWith((term) => (finders.get(term)?.(folded) ? true : ifAbsent), subject);
    },

    testFound: (found, subject) => testWith((term) => found.includes(term), subject),

    found(text) {
      const folded = fold(text);
      return [...finders].filter(([, find]) => find(folded)).map(([term]) => term);
    },

    passage(text, term) {
      const hit = finders.get(term)?.(fold(text));
      if (!hit) return undefined;
      const at = unfolded(text, hit.start);
      const from = at - CONTEXT;
      const to = at + hit.end - hit.start + CONTEXT;
      const words = text.slice(Math.max(0, from), to).replace(/\s+/g, ' ');
      const opened = from > 0 ? `…${words.replace(/^\S{0,20} /, '')}` : words;
      return (to < text.length ? `${opened.replace(/ \S{0,20}$/, '')}…` : opened).trim();
    },
  };
}

/** The matcher of a topic, or of anything else that has a query as typed. */
export const matcherFor = ({ query, match }: { readonly query?: string; readonly match?: MatchMode }): Matcher =>
  createMatcher(queryOf(query), match);
