import { MAYBE_BREAK } from '../model/document.js';
import { fold } from './fold.js';

const UNSPACED_SCRIPTS = ['Han', 'Hiragana', 'Katakana', 'Thai', 'Lao', 'Khmer', 'Myanmar', 'Tibetan'];

/** The inside of a character class: scripts written without spaces, and the marks that lengthen their syllables. */
export const UNSPACED = `${UNSPACED_SCRIPTS.map((script) => `\\p{Script=${script}}`).join('')}ー`;

/** The inside of a character class: what words are made of. */
export const LETTER = '\\p{L}\\p{N}\\p{M}';

const RUN = new RegExp(`[${LETTER}]+`, 'gu');
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');

let segmenter: Intl.Segmenter | undefined;

function split(text: string): string[] {
  const runs = text.match(RUN) ?? [];
  if (!HAS_UNSPACED.test(text)) return runs;
  const dictionary = (segmenter ??= new Intl.Segmenter('und', { granularity: 'word' }));
  return runs.flatMap((run) =>
    HAS_UNSPACED.test(run) ? Array.from(dictionary.segment(run), ({ segment }) => segment) : [run],
  );
}

/** A text's words in order, folded as for matching. Scripts without spaces are split by dictionary. */
export const wordsOf = (text: string): string[] => split(fold(text).replaceAll(MAYBE_BREAK, ''));

/** A text's words in lower case but with their accents, as an engine must be sent them. */
export const spelledWordsOf = (text: string): string[] =>
  split(text.replaceAll('\u00ad', '').normalize('NFKC').toLowerCase());
