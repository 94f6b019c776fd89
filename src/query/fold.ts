import { MAYBE_BREAK } from '../model/document.js';

const BEYOND_ASCII = /[^\0-\x7f]/;
const LATIN = /\p{Script=Latin}/u;

/** Letters that Unicode does not take apart, though readers and engines do. */
// prettier-ignore
const PLAIN: Readonly<Record<string, string>> = {
  ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ħ: 'h', ı: 'i', ς: 'σ', ʼ: "'",
};
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join('')}]`, 'g');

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
    .replace(NOT_PLAIN, (letter) => PLAIN[letter] ?? letter)
    .normalize('NFC');
}

/**
 * Text without the differences that matching ignores: case, compatibility forms, soft hyphens and accents on Latin
 * letters. A line-end hyphen may split one word or join two, so it becomes `MAYBE_BREAK`.
 */
export function fold(text: string): string {
  const folded = BEYOND_ASCII.test(text) ? foldUnicode(text) : text.toLowerCase();
  return folded.replace(LINE_END_HYPHEN, MAYBE_BREAK);
}
