import type { RoundSketch, Seen } from './archive.js';

const OUTCOMES = { '-': 'inaccessible', '~': 'no-match', '?': 'unknown' } as const;

/**
 * Rounds from 2020 on, drawn as a line for each URL and a word for each round. A word's letters are the sources that
 * returned the URL. It matches unless marked: `-` gone, `~` no match, `?` unknown. `.` is a match that none returned,
 * and `_` no part of the round. `asked` has a word for each round too, with unfinished searches in capitals.
 */
export function drawn(asked: string, lines: Record<string, string>): RoundSketch[] {
  return asked.split(/ +/).map((sources, t) => ({
    label: String(2020 + t),
    searches: Object.fromEntries(
      (sources.match(/\w/g) ?? []).map((name) => [name.toLowerCase(), name === name.toLowerCase()]),
    ),
    urls: Object.fromEntries(
      Object.entries(lines).flatMap(([name, line]) => {
        const word = line.split(/ +/)[t] ?? '_';
        const mark = /[-~?]/.exec(word)?.[0] as keyof typeof OUTCOMES;
        const seen: Seen = { outcome: OUTCOMES[mark] ?? 'match', sources: word.match(/[a-z]/g) ?? [] };
        return word === '_' ? [] : [[name.includes('/') ? name : `http://${name}.example/`, seen]];
      }),
    ),
  }));
}

/** The same line for several URLs. */
export const times = (count: number, name: string, line: string) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`http://${name}.example/${n}`, line]));

/** The same line for several URLs, each on a site of its own. */
export const onManySites = (count: number, name: string, line: string) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`http://${name}${n}.example/`, line]));
