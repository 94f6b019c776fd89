import { distance } from 'fastest-levenshtein';

/** The name that `typed` is most likely a slip for, if any is close. */
export function nearest(typed: string, names: Iterable<string>): string | undefined {
  let best: string | undefined;
  let least = Math.max(2, typed.length / 3) + 0.5;
  for (const name of names) {
    const edits = distance(typed.toLowerCase(), name.toLowerCase());
    if (edits >= least) continue;
    best = name;
    least = edits;
  }
  return best;
}

/** Advice for a name that is not among `names`: the nearest one, or else all of them. */
export function suggest(typed: string, names: readonly string[]): string {
  const close = nearest(typed, names);
  return close === undefined ? `Choose one of: ${names.join(', ')}.` : `Did you mean "${close}"?`;
}
