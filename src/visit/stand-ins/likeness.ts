import { unescape } from 'node:querystring';
import { sumOf } from '../../system/sum.js';
import type { Served } from '../served.js';
import { mentionsNotFound } from './not-found.js';

/** What is kept of a page, to compare others with it. */
export interface Wording {
  readonly url: string;
  readonly title: string;
  readonly text: string;
}

export const wordingOf = ({ url, document }: Served): Wording => ({
  url,
  title: document.title ?? '',
  text: document.text,
});

/** ASCII is split from other letters, so that a path is found inside a script that has no spaces. */
const WORD = /[a-z\d]+|[^\p{ASCII}\p{P}\p{Z}\p{S}\p{C}]+/gu;
const LONGEST_COMPARED = 50_000;
const SENTENCE_END = /\n|[.!?] |[。！？]/;

const wordsIn = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];
const sizeOf = (sentences: readonly string[]): number => sumOf(sentences, ({ length }) => length);

const wordsInAddress = ({ url }: Wording): string[] => wordsIn(`${url} ${unescape(url)} ${encodeURIComponent(url)}`);

/** Whether the page at a made-up address shows that address's name, or the start of it. */
function repeatsName(madeUp: Wording, ours: Wording): boolean {
  const text = madeUp.text.toLowerCase();
  return wordsIn(madeUp.url).some(
    (word) => word.length > 8 && !ours.url.includes(word) && text.includes(word.slice(0, 8)),
  );
}

/** Reads text without what differs between two showings of one template: its address, and numbers such as the time. */
function blindTo(ours: Wording, madeUp: Wording, ...others: readonly Wording[]): (text: string) => string {
  // Where the template shows no address, a word of the page's own address is a word of its own.
  const echoes = new Set(repeatsName(madeUp, ours) ? [ours, madeUp, ...others].flatMap(wordsInAddress) : []);
  return (text) =>
    wordsIn(text)
      .filter((word) => !echoes.has(word))
      .map((word) => (/\d/.test(word) ? '0' : word))
      .join(' ')
      .replace(/0( 0)+/g, '0');
}

/** A page's sentences as written, by their blind reading. */
function sentencesOf({ text }: Wording, blind: (text: string) => string): Map<string, string> {
  const sentences = new Map(text.split(SENTENCE_END).map((sentence) => [blind(sentence), sentence]));
  sentences.delete('');
  return sentences;
}

const without = (some: Map<string, string>, others: Map<string, string>): string[] =>
  [...some.keys()].filter((sentence) => !others.has(sentence));

/**
 * Whether a page is the one that a made-up address gave. A share of common words would not do, since a site's menus
 * can outweigh a short article: the page must have nothing of its own to say. It is `close` where it only has other
 * sentences in place of some of the other's, as both a real page and a list of random suggestions would.
 */
export function likeness(ours: Wording, madeUp: Wording): 'same' | 'close' | 'different' {
  const shorter = Math.min(ours.text.length, madeUp.text.length);
  const longer = Math.max(ours.text.length, madeUp.text.length);
  if (longer > 2 * shorter + 500) return 'different';
  if (longer > LONGEST_COMPARED) return ours.text === madeUp.text ? 'same' : 'different';
  const blind = blindTo(ours, madeUp);
  if (blind(ours.title) !== blind(madeUp.title)) return 'different';
  if (mentionsNotFound(madeUp.title) && mentionsNotFound(ours.title)) return 'same';
  const ourSentences = sentencesOf(ours, blind);
  const theirs = sentencesOf(madeUp, blind);
  const own = without(ourSentences, theirs);
  const missing = without(theirs, ourSentences);
  if (own.length === 0 && missing.length === 0)
    return ourSentences.size > 0 || ours.text === madeUp.text ? 'same' : 'different';
  const isBalanced = missing.length > 0 && own.length <= missing.length + 1 && sizeOf(own) <= 2 * sizeOf(missing) + 40;
  if (!isBalanced || missing.length === theirs.size) return 'different';
  const apologies = [...theirs].filter(([, written]) => mentionsNotFound(written));
  if (apologies.length === 0) return 'close';
  return apologies.every(([sentence]) => ourSentences.has(sentence)) ? 'close' : 'different';
}

/** Whether a page differs from one made-up address's only where a second one's does too. */
export function variesAlike(ours: Wording, first: Wording, second: Wording): boolean {
  const blind = blindTo(ours, first, second);
  const ourSentences = sentencesOf(ours, blind);
  const one = sentencesOf(first, blind);
  const other = sentencesOf(second, blind);
  const steady = new Map([...one].filter(([sentence]) => other.has(sentence)));
  const varying = Math.max(one.size, other.size) - steady.size;
  const apologises = [...steady.values()].some(mentionsNotFound);
  // Two draws from a short list of suggestions may agree by chance, so an apology counts for more than they do.
  if (apologises && varying > 0) return true;
  return varying > 0 && without(steady, ourSentences).length === 0 && without(ourSentences, steady).length <= varying;
}
