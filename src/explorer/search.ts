// What the search box means. Words are whole words, in a page's text or in its address as people write it.
import { readableUrl } from '../model/url.js';
import { fold } from '../query/fold.js';
import { createMatcher } from '../query/match.js';
import { parseQuery } from '../query/parse.js';
import { termsOf } from '../query/query.js';
import { termFinder } from '../query/term.js';

const ADDRESS = /^(https?:\/\/|[^\s:"]+\.[^\s:"]+\/)\S*$/i;

/** Whether what was typed is an address or the start of one, and not a query. */
export const isAddress = (typed: string): boolean => ADDRESS.test(typed);

/** Finds any part of an address, in any letter case, whether or not either is percent-encoded. */
export function addressTest(typed: string): (url: string) => boolean {
  const asTyped = typed.toLowerCase();
  const readable = fold(readableUrl(typed));
  return (url) => url.toLowerCase().includes(asTyped) || fold(readableUrl(url)).includes(readable);
}

/** Finds a word or phrase among the words of an address. */
export function addressWordTest(term: string): (url: string) => boolean {
  const find = termFinder(term, 'words');
  return (url) =>
    find(
      fold(
        readableUrl(url)
          .replace(/^https?:\/\//, '')
          .replaceAll('_', ' '),
      ),
    ) !== undefined;
}

/** Returns the function that gives the passage around the first of the typed terms that a text has. */
export function passageFinder(typed: string): (text: string) => { term: string; passage: string } | undefined {
  if (isAddress(typed)) return () => undefined;
  const query = parseQuery(typed);
  const matcher = createMatcher(query);
  return (text) => {
    for (const term of termsOf(query)) {
      const passage = matcher.passage(text, term);
      if (passage !== undefined) return { term, passage };
    }
    return undefined;
  };
}

export const isInAddress = (typed: string, urls: readonly string[]): boolean =>
  !isAddress(typed) && termsOf(parseQuery(typed)).some((term) => urls.some(addressWordTest(term)));
