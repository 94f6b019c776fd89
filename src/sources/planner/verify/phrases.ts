import { LETTER, UNSPACED } from '../../../query/words.js';
import { sumOf } from '../../../system/sum.js';
import { hasWord, hashOf, wordsIn } from '../sketch.js';
import type { WordCounts } from '../word-counts.js';

/** Engines may index only the beginning of a page. */
const MOST_CHARACTERS = 20_000;
/** Each phrase is taken from its own passage of so many words, and so many passages are tried. */
const PASSAGE = { words: 6, most: 24 } as const;
const MOST_PHRASES = 6;

const PLAIN_WORD = new RegExp(`^([${LETTER}]{1,30})([.,;:!?]*)$`, 'u');
const UNSPACED_PHRASE = new RegExp(`[${UNSPACED}]{6,10}`, 'gu');
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');

/** Words of a page for which an engine can be asked. */
export interface Phrase {
  readonly text: string;
  /** Whether no other document of the sample has all its words. */
  readonly isOwn: boolean;
}

/** Runs of plain words. Engines each have their own way with hyphens, apostrophes and symbols. */
function passagesIn(line: string): string[][] {
  const passages: string[][] = [[]];
  for (const token of line.trim().toLowerCase().split(/\s+/)) {
    const [, word, punctuation] = (HAS_UNSPACED.test(token) ? null : PLAIN_WORD.exec(token)) ?? [];
    const length = word ? passages.at(-1)?.push(word) : undefined;
    if (!word || punctuation || length === PASSAGE.words) passages.push([]);
  }
  const unspaced = (line.match(UNSPACED_PHRASE) ?? []).map((phrase) => [phrase]);
  return [...unspaced, ...passages.filter(({ length }) => length > 1)];
}

/** The title first, as it changes least. Then the longest lines, which are seldom part of a site's template. */
function passagesOf(title: string | undefined, text: string): string[][] {
  const start = text.slice(0, MOST_CHARACTERS);
  const lines = start.split('\n').sort((a, b) => b.length - a.length);
  // The title in a file's properties may be no part of its text.
  const titles = title && start.includes(title) ? [title] : [];
  const passages = [...titles, ...lines.slice(0, PASSAGE.most)].flatMap(passagesIn);
  return [...new Map(passages.map((words) => [words.join(' '), words])).values()].slice(0, PASSAGE.most);
}

/** The shortest and rarest part of a passage that is the page's own. A short phrase is the likeliest to outlive edits. */
function bestPartOf(passage: readonly string[], url: string, fewestWords: number, counts: WordCounts): Phrase {
  for (let length = Math.min(fewestWords, passage.length); length <= passage.length; length += 1) {
    const own = passage
      .slice(length - 1)
      .map((_, start) => passage.slice(start, start + length).join(' '))
      .map((text) => ({ text, hashes: wordsIn(text).map(hashOf) }))
      .map((part) => ({ ...part, commonness: sumOf(part.hashes, (hash) => Math.log(counts.of(hash) + 1)) }))
      .sort((a, b) => a.commonness - b.commonness)
      .find(({ hashes }) => !counts.sample.some((it) => it.url !== url && hashes.every((hash) => hasWord(it, hash))));
    if (own) return { text: own.text, isOwn: true };
  }
  return { text: passage.join(' '), isOwn: false };
}

/**
 * Phrases by which a page can be asked for, the best first. They come from different passages, since the engine's
 * copy of the page may lack any one of them.
 */
export function phrasesOf(
  { url, title, text }: { url: string; title: string | undefined; text: string },
  fewestWords: number,
  counts: WordCounts,
): Phrase[] {
  const own: Phrase[] = [];
  const shared: Phrase[] = [];
  for (const passage of passagesOf(title, text)) {
    const phrase = bestPartOf(passage, url, fewestWords, counts);
    (phrase.isOwn ? own : shared).push(phrase);
    if (own.length === MOST_PHRASES) break;
  }
  return own.length > 0 ? own : shared.slice(0, MOST_PHRASES);
}
