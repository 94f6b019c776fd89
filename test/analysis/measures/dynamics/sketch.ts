import type { View } from '../../../../src/analysis/study.js';
import { studyOf, type Seen } from '../../../support/archive.js';

export const at = (name: string) => `http://a.test/${name}`;
export const week = (t: number) => new Date(Date.UTC(2024, 0, 1 + 7 * t)).toISOString();

const MARKS: Record<string, Seen> = {
  '1': {},
  '0': { outcome: 'inaccessible' },
  n: { outcome: 'no-match' },
  '?': { outcome: 'unknown' },
};

/** Weekly rounds r0, r1... A page is what was seen in each, or a mark for each: 1, 0, n (no match), ? or - (no part). */
export function weekly(pages: Record<string, string | (Seen | undefined)[]>, view?: View) {
  const histories = Object.entries(pages).map(
    ([name, page]) => [name, typeof page === 'string' ? Array.from(page, (mark) => MARKS[mark]) : page] as const,
  );
  const rounds = histories[0]![1].map((_, t) => {
    const urls = Object.fromEntries(
      histories.flatMap(([name, history]) => (history[t] ? [[at(name), history[t]]] : [])),
    );
    const sources = Object.values<Seen>(urls).flatMap((seen) => seen.sources ?? []);
    return { label: `r${t}`, date: week(t), urls, searches: Object.fromEntries(sources.map((name) => [name, true])) };
  });
  return studyOf(rounds, view);
}

export const texts = (...versions: string[]): Seen[] => versions.map((text) => ({ text }));

export const cells = (rows: Record<string, unknown>[], name: string) => rows.map((row) => row[name]);
