import { MAYBE_BREAK } from '../../model/document.js';
import { fromTexCodes, withAccentsJoined } from '../tex-fonts.js';

const NOT_LETTERS = /[\0-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]+/g;
/** Some of these are on any page of prose in a Western language. */
const COMMON_WORDS =
  /\b(?:the|of|and|to|in|is|for|with|de|la|le|les|et|en|el|der|die|und|das|di|il|que|van|het|och|og)\b/gi;

const TOLERATED = 40;

/**
 * Whether much of a page's text is not the letters that it shows. `unmapped` counts characters for which the font
 * names no letter, and whose codes stand in. That is right for old TeX fonts, and nonsense for subsets of others.
 */
export function isGarbled(text: string, unmapped: number): boolean {
  const enough = Math.min(Math.max(TOLERATED, text.length / 4), text.length / 2);
  if (text.length - text.replace(NOT_LETTERS, '').length > enough) return true;
  if (unmapped <= enough) return false;
  const common = text.match(COMMON_WORDS)?.length ?? 0;
  // Prose that did map must not vouch for the part that did not.
  return common < text.length / 250 || (unmapped < 0.6 * text.length && !/[=+()∑∫]{1}/.test(text));
}

/** A page's text with its lines, hyphens, accents and note marks as the matcher expects them. */
export function tidy(raw: string, hasRawCodes = false): string {
  const text = raw.replaceAll('\r\n', '\n').replaceAll('\ufffe', '-\n');
  return (hasRawCodes ? fromTexCodes(text) : withAccentsJoined(text))
    .replace(/[\0-\x08\x0b-\x1f]/g, ' ')
    .replace(/\d(?<=\p{Ll}{3}\d)(?=\d{0,2}(?![\p{L}\d]))/gu, `${MAYBE_BREAK}$&`);
}
