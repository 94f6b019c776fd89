import { MAYBE_BREAK } from '../model/document.js';

/**
 * A text, followed by the lines of another reader's text of the same file that it does not have. Lines are compared by
 * their words, or by their letters alone where the second reader may have put spaces in the wrong places.
 */
export function supplemented(text: string, second: string, by: 'words' | 'letters' = 'words'): string {
  const gap = by === 'words' ? ' ' : '';
  const plain = (piece: string): string =>
    ` ${piece.replaceAll(MAYBE_BREAK, '').normalize('NFKC')} `.replace(/\P{L}+/gu, gap);
  const known = plain(text);
  let place = 0;
  const isMissing = (line: string): boolean => {
    const wanted = plain(line);
    const next = known.indexOf(wanted, place);
    // Two readers keep much the same order, so most searches end at once.
    if (next >= 0 && next - place < 2000) place = next;
    return next < 0 && !known.includes(wanted);
  };
  return [text, ...second.split('\n').filter(isMissing)].join('\n');
}
