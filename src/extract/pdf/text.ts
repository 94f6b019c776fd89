import { LOST_LIGATURE, MAYBE_BREAK } from '../../model/document.js';
import { fromTexCodes, withAccentsJoined } from '../tex-fonts.js';

const NOT_LETTERS = /[\0-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]+/g;
/** Some of these are on any page of prose in a Western language. */
const COMMON_WORDS =
  /\b(?:the|of|and|to|in|is|for|with|de|la|le|les|et|en|el|der|die|und|das|di|il|que|van|het|och|og)\b/gi;

/** A heading or a quotation in such a font. Formulas have codes like these too, but few kinds in a row. */
const UNREAD_PHRASE = /(?:[\0-\x08\x0b\x0c\x0e-\x1f\ue000-\uefff] ?){10,200}/g;
const KINDS_IN_A_PHRASE = 7;
const TOLERATED = 40;

/**
 * Whether some of a page's text is not the letters that it shows. `unmapped` counts characters for which the font
 * names no letter, and whose codes stand in. That is right for old TeX fonts, and nonsense for subsets of others.
 */
export function isGarbled(text: string, unmapped: number): boolean {
  const enough = Math.min(Math.max(TOLERATED, text.length / 4), text.length / 2);
  if (text.length - text.replace(NOT_LETTERS, '').length > enough) return true;
  if (text.match(UNREAD_PHRASE)?.some((codes) => new Set(codes).size >= KINDS_IN_A_PHRASE)) return true;
  if (unmapped <= enough) return false;
  const common = text.match(COMMON_WORDS)?.length ?? 0;
  // Prose that did map must not vouch for the part that did not.
  return common < text.length / 250 || (unmapped < 0.6 * text.length && !/[=+()∑∫]/.test(text));
}

const LETTERS = '\\u05d0-\\u05ea\\u0621-\\u06d3\\ufb1d-\\ufdff\\ufe70-\\ufefc';
const MARKS = '\\u0591-\\u05c7\\u06d6-\\u06ed';

const RIGHT_TO_LEFT = new RegExp(`[${LETTERS}]`);
const STRETCH = new RegExp(`[${LETTERS}](?:[${LETTERS}${MARKS} \\u200c.,،:()"'-]*[${LETTERS}])?`, 'g');

/** Letters that only end a word: Hebrew's five final forms, and Arabic's tied t and short a. */
const FINAL = '[ךםןףץةى]';
const STARTS_WITH_FINAL = new RegExp(`(?<![${LETTERS}${MARKS}])${FINAL}[${LETTERS}]`, 'g');
const ENDS_WITH_FINAL = new RegExp(`[${LETTERS}]${FINAL}(?![${LETTERS}${MARKS}])`, 'g');

const uses = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/**
 * A page's Hebrew and Arabic in reading order. Some files give them as drawn, from the left, as their words' ends show.
 */
export function inReadingOrder(text: string): string {
  if (uses(text, STARTS_WITH_FINAL) <= uses(text, ENDS_WITH_FINAL)) return text;
  return text.replace(STRETCH, (stretch) => stretch.split('').reverse().join(''));
}

/** A code that is no letter, in a word of Latin letters. Word gives the `ti` of its fonts as a barred O. */
const HOLE_IN_WORD = /[\0-\x08\x0b-\x1f\ue000-\uefff\ufffdƟ](?:(?<=[a-zé].)|(?=[a-zé]))/g;
/** The number of a note is raised, but not set apart from the word before it, or from the note. */
const NOTE_CALL = /\d(?<=\p{Ll}{3}\d)(?=\d{0,2}(?![\p{L}\d]))/gu;
const NOTE_NUMBER = /\n\d{1,3}(?=\p{L}{3})/gu;

/** A page's text with its lines, hyphens, accents and note numbers as the matcher expects them. */
export function tidy(raw: string, hasRawCodes = false): string {
  const lines = raw.replaceAll('\r\n', '\n').replaceAll('\ufffe', '-\n');
  const text = (hasRawCodes ? fromTexCodes(lines) : withAccentsJoined(lines))
    .replace(HOLE_IN_WORD, LOST_LIGATURE)
    .replace(/[\0-\x08\x0b-\x1f]/g, ' ')
    .replace(NOTE_CALL, `${MAYBE_BREAK}$&`)
    .replace(NOTE_NUMBER, `$&${MAYBE_BREAK}`);
  return RIGHT_TO_LEFT.test(text) ? inReadingOrder(text) : text;
}
