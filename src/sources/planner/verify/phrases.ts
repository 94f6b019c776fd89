import { LETTER, UNSPACED } from '../../../query/words.js';
import { sumOf } from '../../../system/sum.js';
import type { Documents } from '../../source.js';
import { hasWord, hashOf, wordsIn, type Sketch } from '../sketch.js';
import { WordCounts } from '../word-counts.js';

/** Engines may index only the beginning of a page. */
const MOST_CHARACTERS = 20_000;
/** Each phrase is taken from its own passage of so many words, and so many passages are tried. */
const PASSAGE = { words: 6, most: 24 } as const;
const MOST_PHRASES = 6;
/** A phrase of so many words is rare even if its words are not. */
const SURELY_RARE = 4;

const PLAIN_WORD = new RegExp(`^([${LETTER}]{1,30})([.,;:!?]*)$`, 'u');
const UNSPACED_PHRASE = new RegExp(`[${UNSPACED}]{6,10}`, 'gu');
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');

/** Words of a page for which an engine can be asked. */
export interface ProbePhrase {
  readonly text: string;
  /** Whether no other document of the sample has it. */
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

const spaced = (text: string): string => ` ${wordsIn(text).join(' ')} `;

/**
 * Chooses the phrases by which pages are asked for. A sample of the engine's other results shows which are a page's
 * own.
 */
export class PhraseChooser {
  private readonly documents: Pick<Documents, 'text' | 'title'>;
  private readonly counts: WordCounts;
  private readonly spacedTexts = new Map<string, string>();

  constructor(sample: readonly Sketch[], documents: Pick<Documents, 'text' | 'title'>) {
    this.documents = documents;
    this.counts = new WordCounts(sample);
  }

  /**
   * The best first. They come from different passages, since the engine's copy of the page may lack any one of them.
   */
  of(url: string, fewestWords: number): ProbePhrase[] {
    const own: ProbePhrase[] = [];
    const shared: ProbePhrase[] = [];
    for (const passage of passagesOf(this.documents.title(url), this.documents.text(url) ?? '')) {
      const text = this.ownPartOf(passage, url, fewestWords);
      if (text) own.push({ text, isOwn: true });
      else shared.push({ text: passage.join(' '), isOwn: false });
      if (own.length === MOST_PHRASES) break;
    }
    return own.length > 0 ? own : shared.slice(0, MOST_PHRASES);
  }

  /** The shortest and rarest. Short phrases outlive more edits, and more of them fit in a query. */
  private ownPartOf(passage: readonly string[], url: string, fewestWords: number): string | undefined {
    const commonnessOf = (part: string): number =>
      sumOf(wordsIn(part), (word) => Math.log(this.counts.of(hashOf(word)) + 1));
    for (let length = Math.min(fewestWords, passage.length); length <= passage.length; length += 1) {
      const parts = passage.slice(length - 1).map((_, start) => passage.slice(start, start + length).join(' '));
      const own = parts.sort((a, b) => commonnessOf(a) - commonnessOf(b)).find((part) => this.isOwn(part, url));
      if (own) return own;
    }
    return undefined;
  }

  private isOwn(phrase: string, url: string): boolean {
    const hashes = wordsIn(phrase).map(hashOf);
    const holders = this.counts.sample.filter((it) => it.url !== url && hashes.every((hash) => hasWord(it, hash)));
    // Two words that many pages have may well stand together in one outside the sample.
    if (hashes.length < SURELY_RARE && holders.length > 0) return false;
    return !holders.some((holder) => this.spacedTextOf(holder.url).includes(spaced(phrase)));
  }

  private spacedTextOf(url: string): string {
    const text = this.spacedTexts.get(url) ?? spaced(this.documents.text(url) ?? '');
    this.spacedTexts.set(url, text);
    return text;
  }
}
