const LETTERS = '\\u05d0-\\u05ea\\u0621-\\u06d3\\ufb1d-\\ufdff\\ufe70-\\ufefc';
const MARKS = '\\u0591-\\u05c7\\u06d6-\\u06ed';

export const RIGHT_TO_LEFT = new RegExp(`[${LETTERS}]`);
const STRETCH = new RegExp(`[${LETTERS}](?:[${LETTERS}${MARKS} \\u200c.,،:()"'-]*[${LETTERS}])?`, 'g');

/** Letters that only end a word: Hebrew's five final forms, and Arabic's tied t and short a. */
const FINAL = '[ךםןףץةى]';
const STARTS_WITH_FINAL = new RegExp(`(?<![${LETTERS}${MARKS}])${FINAL}[${LETTERS}]`, 'g');
const ENDS_WITH_FINAL = new RegExp(`[${LETTERS}]${FINAL}(?![${LETTERS}${MARKS}])`, 'g');

const uses = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** A page's Hebrew and Arabic in reading order. Some files give them as drawn, from the left, as their words' ends show. */
export function inReadingOrder(text: string): string {
  if (uses(text, STARTS_WITH_FINAL) <= uses(text, ENDS_WITH_FINAL)) return text;
  return text.replace(STRETCH, (stretch) => stretch.split('').reverse().join(''));
}
