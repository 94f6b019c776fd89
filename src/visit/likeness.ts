import { unescape } from 'node:querystring';
import { mentionsNotFound } from './not-found.js';

/** What is kept of a page, to compare others with it. */
export interface Portrait {
  readonly url: string;
  readonly title: string;
  readonly text: string;
}

/** ASCII is split from other letters, so that a path is found inside a script that has no spaces. */
const WORD = /[a-z\d]+|[^\p{ASCII}\p{P}\p{Z}\p{S}\p{C}]+/gu;
const LONGEST_COMPARED = 50_000;
const SENTENCE_END = /\n|[.!?] |[。！？]/;

const wordsIn = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];
const sizeOf = (sentences: readonly string[]): number => sentences.reduce((sum, { length }) => sum + length, 0);

const wordsInAddress = ({ url }: Portrait): string[] => wordsIn(`${url} ${unescape(url)} ${encodeURIComponent(url)}`);

/** Whether a probe's page shows its made-up name, or the start of it. */
function repeatsName(probe: Portrait, page: Portrait): boolean {
  const text = probe.text.toLowerCase();
  return wordsIn(probe.url).some(
    (word) => word.length > 8 && !page.url.includes(word) && text.includes(word.slice(0, 8)),
  );
}

/** Reads text without what differs between two showings of one template: its address, and numbers such as the time. */
function blindTo(page: Portrait, probe: Portrait, ...others: readonly Portrait[]): (text: string) => string {
  // Where the template shows no address, a word of the page's own address is a word of its own.
  const echoes = new Set(repeatsName(probe, page) ? [page, probe, ...others].flatMap(wordsInAddress) : []);
  return (text) =>
    wordsIn(text)
      .filter((word) => !echoes.has(word))
      .map((word) => (/\d/.test(word) ? '0' : word))
      .join(' ')
      .replace(/0( 0)+/g, '0');
}

/** A page's sentences as written, by their blind reading. */
function sentencesOf({ text }: Portrait, blind: (text: string) => string): Map<string, string> {
  const sentences = new Map(text.split(SENTENCE_END).map((sentence) => [blind(sentence), sentence]));
  sentences.delete('');
  return sentences;
}

const without = (some: Map<string, string>, others: Map<string, string>): string[] =>
  [...some.keys()].filter((sentence) => !others.has(sentence));

/**
 * Whether a page is the one that a made-up address gave. A share of common words would not do, since a site's menus
 * can outweigh a short article: the page must have nothing of its own to say. It is `close` where it only has other
 * sentences in place of some of the probe's, as both a real page and a list of random suggestions would.
 */
export function likeness(page: Portrait, probe: Portrait): 'same' | 'close' | 'different' {
  const [shorter, longer] = [page.text.length, probe.text.length].sort((a, b) => a - b) as [number, number];
  if (longer > 2 * shorter + 500) return 'different';
  if (longer > LONGEST_COMPARED) return page.text === probe.text ? 'same' : 'different';
  const blind = blindTo(page, probe);
  if (blind(page.title) !== blind(probe.title)) return 'different';
  if (mentionsNotFound(probe.title) && mentionsNotFound(page.title)) return 'same';
  const [ours, theirs] = [sentencesOf(page, blind), sentencesOf(probe, blind)];
  const [own, lacking] = [without(ours, theirs), without(theirs, ours)];
  if (own.length === 0 && lacking.length === 0) return ours.size > 0 || page.text === probe.text ? 'same' : 'different';
  const isBalanced = lacking.length > 0 && own.length <= lacking.length + 1 && sizeOf(own) <= 2 * sizeOf(lacking) + 40;
  if (!isBalanced || lacking.length === theirs.size) return 'different';
  const apologies = [...theirs].filter(([, written]) => mentionsNotFound(written));
  if (apologies.length === 0) return 'close';
  return apologies.every(([sentence]) => ours.has(sentence)) ? 'close' : 'different';
}

/** Whether a page differs from a probe only where a second probe does too. */
export function variesAlike(page: Portrait, first: Portrait, second: Portrait): boolean {
  const blind = blindTo(page, first, second);
  const [ours, one, other] = [sentencesOf(page, blind), sentencesOf(first, blind), sentencesOf(second, blind)];
  const steady = new Map([...one].filter(([sentence]) => other.has(sentence)));
  const varying = Math.max(one.size, other.size) - steady.size;
  const apologises = [...steady.values()].some(mentionsNotFound);
  // Two draws from a short list of suggestions may agree by chance, so an apology counts for more than they do.
  if (apologises && varying > 0) return true;
  return varying > 0 && without(steady, ours).length === 0 && without(ours, steady).length <= varying;
}
