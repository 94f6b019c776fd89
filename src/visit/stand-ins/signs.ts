// Ways of looking for a stand-in's signs in its wording and its code.
import type { Extraction } from '../../model/document.js';
import type { Served } from '../served.js';

/** A pattern that ignores case and matches any of the alternatives, inside `frame` in place of its `…`. */
export const anyOf = (alternatives: readonly string[], frame = '…'): RegExp =>
  new RegExp(
    frame.replace('…', () => `(?:${alternatives.join('|')})`),
    'iu',
  );

/** The parts of a page's title, such as `Not found` and `Example` in `Not found | Example`, without closing marks. */
export function titleParts({ title, text }: Extraction): string[] {
  const heading = title || (text.slice(0, 200).trimStart().split('\n')[0] ?? '');
  return heading
    .slice(0, 200)
    .split(/\s[-–—|·•:»«/]+\s|[|｜]/)
    .map((part) => part.replace(/[\s.…!?。！？]+$/, '').trim())
    .filter(Boolean);
}

/** Whether a mark is in the page's code. One that can be read on the page is being talked about. */
export const isMarked = ({ markup, document }: Served, mark: RegExp): boolean =>
  mark.test(markup) && !mark.test(document.text);
