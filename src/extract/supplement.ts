import { MAYBE_BREAK } from '../model/document.js';

const squeezed = (text: string): string =>
  text
    .replaceAll(MAYBE_BREAK, '')
    .normalize('NFKC')
    .replace(/[^\p{L}]+/gu, '');

/** A text, followed by the lines of a second reading of the same file that it lacks. Only letters are compared. */
export function supplemented(text: string, second: string): string {
  const known = squeezed(text);
  let place = 0;
  const isMissing = (line: string): boolean => {
    const letters = squeezed(line);
    const next = known.indexOf(letters, place);
    // Two readings keep much the same order, so most searches end at once.
    if (next >= 0 && next - place < 2000) place = next;
    return next < 0 && !known.includes(letters);
  };
  return [text, ...second.split('\n').filter(isMissing)].join('\n');
}
