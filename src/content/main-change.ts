import { textOf, type Stretches } from './main-content.js';

/** One version of a page. */
export interface Version {
  readonly text: string;
  readonly stretches: Stretches;
}

export interface MainChange {
  readonly before: string;
  readonly after: string;
}

/** The lines that are not wholly main content. */
function linesOutside({ text, stretches }: Version): Set<string> {
  const lines = new Set<string>();
  for (let start = 0, next = 0; start <= text.length;) {
    const found = text.indexOf('\n', start);
    const end = found < 0 ? text.length : found;
    while ((stretches[next + 1] ?? Infinity) < end) next += 2;
    if (start < (stretches[next] ?? Infinity)) lines.add(text.slice(start, end));
    start = end + 1;
  }
  return lines;
}

/**
 * More may be known of a site in one round than in another, so a line can be main content in one version of a page and
 * template in the next. That is no change of the page. This leaves out the lines that only the other's template has.
 */
function withoutTemplateOf(other: Version, main: string, otherMain: string): string {
  const template = linesOutside(other);
  const lines = main.split('\n');
  if (!lines.some((line) => template.has(line))) return main;
  for (const line of otherMain.split('\n')) template.delete(line);
  return lines.filter((line) => !template.has(line)).join('\n');
}

/** The main contents of two versions of a page, unless they are the same. */
export function mainChangeOf(earlier: Version, later: Version): MainChange | undefined {
  const earlierMain = textOf(earlier.text, earlier.stretches);
  const laterMain = textOf(later.text, later.stretches);
  if (earlierMain === laterMain) return undefined;
  const before = withoutTemplateOf(later, earlierMain, laterMain);
  const after = withoutTemplateOf(earlier, laterMain, earlierMain);
  return before === after ? undefined : { before, after };
}
