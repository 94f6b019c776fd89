import { LOST_LIGATURE, MAYBE_BREAK } from '../model/document.js';
import type { MatchMode } from '../model/visit.js';
import { fold } from './fold.js';
import { LETTER, UNSPACED } from './words.js';

const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
const IS_HANGUL = /^\p{Script=Hangul}/u;
const LETTER_OR_GAP = new RegExp(`[${LETTER}]|[^${LETTER}]+`, 'gu');
const IS_LETTER = new RegExp(`^[${LETTER}]`, 'u');

// A letter of these scripts ends a word of any other, as in "informetrics的" and "informetrics는".
const SPACED_LETTER = `(?![${UNSPACED}\\p{Script=Hangul}])[${LETTER}]`;
const ENDS_IN_LETTER = new RegExp(`${SPACED_LETTER}$`, 'u');
const STARTS_WITH_LETTER = new RegExp(`^${SPACED_LETTER}`, 'u');
const ENDS_IN_HANGUL = /\p{Script=Hangul}$/u;

/** Where a term first occurs in folded text, from some place on. */
export type TermFinder = (folded: string, from?: number) => { start: number; end: number } | undefined;

const escaped = (character: string): string => character.replace(/[$()*+./?[\\\]^{|}]/, '\\$&');

const LIGATURES = new Set(['ff', 'fi', 'fl', 'fj', 'ft', 'ti', 'tt', 'tf', 'th', 'st', 'ct']);

/**
 * The pattern for a letter, or for a lost ligature that it may be part of. A ligature is one mark for two letters, so
 * its last letter uses the mark up, and its first only looks ahead at it.
 */
function orLost(letter: string, before: string, after: string): string {
  const others = [
    LIGATURES.has(before + letter) ? `|${LOST_LIGATURE}` : '',
    LIGATURES.has(letter + after) ? `|(?=${LOST_LIGATURE})` : '',
  ].join('');
  return others ? `(?:${letter}${others})` : letter;
}

/** The pattern for a term's letters. Any spaces and punctuation may stand where the term has some. */
function wordsPattern(pieces: readonly string[], spell: typeof orLost): string {
  return pieces
    .map((piece, i) => {
      const before = pieces[i - 1] ?? '';
      const after = pieces[i + 1] ?? '';
      if (!IS_LETTER.test(piece)) {
        return `[^${LETTER}]${IS_UNSPACED.test(before) || IS_UNSPACED.test(after) ? '*' : '+'}`;
      }
      const letter = spell(piece, before, after);
      if (!IS_LETTER.test(after)) return letter;
      // Lines of Chinese or Japanese break anywhere, with no hyphen.
      return IS_UNSPACED.test(piece) || IS_UNSPACED.test(after)
        ? `${piece}[\\s${MAYBE_BREAK}]*`
        : `${letter}${MAYBE_BREAK}?`;
    })
    .join('');
}

function substringPattern(term: string, spell: typeof orLost): string {
  const piece = (character: string, i: number, word: readonly string[]): string =>
    character === '-' ? `[-${MAYBE_BREAK}]` : spell(escaped(character), word[i - 1] ?? '', word[i + 1] ?? '');
  const words = term.trim().split(/\s+/);
  return words.map((word) => Array.from(word).map(piece).join(`${MAYBE_BREAK}?`)).join('\\s+');
}

export function termFinder(term: string, mode: MatchMode): TermFinder {
  const folded = fold(term).replaceAll(MAYBE_BREAK, '');
  const all = folded.match(LETTER_OR_GAP) ?? [];
  const isLetter = (piece: string): boolean => IS_LETTER.test(piece);
  const pieces = all.slice(all.findIndex(isLetter), all.findLastIndex(isLetter) + 1);
  const compile = (spell: typeof orLost): RegExp =>
    new RegExp(mode === 'substring' ? substringPattern(folded, spell) : wordsPattern(pieces, spell), 'gu');
  const exact = compile((letter) => letter);
  const lenient = compile(orLost);

  const first = pieces[0] ?? '';
  const last = pieces.at(-1) ?? '';
  const joinsBefore = IS_HANGUL.test(first) ? ENDS_IN_HANGUL : ENDS_IN_LETTER;
  const checksStart = mode === 'words' && !IS_UNSPACED.test(first);
  // Korean writes its particles onto the end of the word.
  const checksEnd = mode === 'words' && !IS_UNSPACED.test(last) && !IS_HANGUL.test(last);

  return (text, from = 0) => {
    const pattern = text.includes(LOST_LIGATURE) ? lenient : exact;
    pattern.lastIndex = from;
    for (let hit = pattern.exec(text); hit; hit = pattern.exec(text)) {
      const start = hit.index;
      const end = pattern.lastIndex;
      const startsWord = !checksStart || !joinsBefore.test(text.slice(Math.max(0, start - 2), start));
      const endsWord = !checksEnd || !STARTS_WITH_LETTER.test(text.slice(end, end + 2));
      // A mark alone spells no term.
      if (startsWord && endsWord && end > start && hit[0] !== LOST_LIGATURE) return { start, end };
      // One whole code point on: from inside a surrogate pair the search would step back.
      pattern.lastIndex = start + ((text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1);
    }
    return undefined;
  };
}
