import { MAYBE_BREAK } from '../model/document.js';

/** Any character but ASCII and the commonest signs, which folding leaves as they are. */
const NEEDS_UNICODE = /[^\0-\x7f§©«®°¶·»×\u2012-\u2015\u2018-\u2022\u2063€→]/g;
const ASCII_LETTER = /[a-zA-Z]/g;
const STRETCH = 200;
const LATIN = /\p{Script=Latin}/u;

/** Letters that Unicode does not take apart, though readers and engines do. */
// prettier-ignore
const PLAIN: Readonly<Record<string, string>> = {
  ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ħ: 'h', ı: 'i', ς: 'σ', ʼ: "'",
};
/** Hebrew and Arabic write the same word with or without them. */
const VOWEL_POINTS = /[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u064b-\u0652\u0670]/;
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join('')}]|${VOWEL_POINTS.source}`, 'g');

// Soft hyphens, zero-width characters, direction marks, variation selectors and the Arabic stretching stroke.
const INVISIBLE =
  /\u00ad[ \t]*\r?\n\s*|[\u00ad\u061c\u0640\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]|[\ufe00-\ufe0f]/g;
// Their compatibility forms are letters and digits, which would otherwise join the word before them.
const RAISED = /[™℠¹²³⁰⁴-⁹]+/g;
const LINE_END_HYPHEN = /[-\u2010](?<=[\p{L}\p{M}].)[ \t]*\r?\n[ \t]*(?=\p{L})/gu;

function foldUnicode(text: string): string {
  return text
    .replace(INVISIBLE, '')
    .replace(RAISED, `${MAYBE_BREAK}$&`)
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]+/g, (marks: string, at: number, whole: string) =>
      LATIN.test(whole.charAt(at - 1)) ? '' : marks,
    )
    .replace(NOT_PLAIN, (letter) => PLAIN[letter] ?? '')
    .normalize('NFC');
}

/** Most pages have few characters that need Unicode's tables, so only the stretches around those pay for them. */
function foldLetters(text: string): string {
  let folded = '';
  let done = 0;
  for (NEEDS_UNICODE.lastIndex = 0; NEEDS_UNICODE.test(text); NEEDS_UNICODE.lastIndex = done) {
    // An accent needs the letter before it; nothing reaches across the start of an ASCII letter.
    const start = Math.max(done, NEEDS_UNICODE.lastIndex - 2);
    ASCII_LETTER.lastIndex = start + STRETCH;
    const end = ASCII_LETTER.test(text) ? ASCII_LETTER.lastIndex - 1 : text.length;
    folded += text.slice(done, start).toLowerCase() + foldUnicode(text.slice(start, end));
    done = end;
  }
  return folded + text.slice(done).toLowerCase();
}

/**
 * Text without the differences that matching ignores: case, compatibility forms, soft hyphens, accents on Latin
 * letters and vowel points. A line-end hyphen may split one word or join two, so it becomes `MAYBE_BREAK`.
 */
export function fold(text: string): string {
  return foldLetters(text).replace(LINE_END_HYPHEN, MAYBE_BREAK);
}
