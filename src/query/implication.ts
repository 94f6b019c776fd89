import { isOnSite } from '../model/url.js';
import { fold } from './fold.js';
import { normalForm, type Clause } from './normal-form.js';
import type { Atom, Query } from './query.js';
import { wordsOf } from './words.js';

/** Proving that clauses cover a query can take exponential time, so after this many cases the answer is no. */
const MOST_CASES = 20_000;

/** The one clause of a topic that has no query. */
const EVERYTHING: Clause = { include: [], exclude: [] };

export const clausesOf = (query: Query | undefined): Clause[] => (query ? normalForm(query) : [EVERYTHING]);

/** Whether every document that satisfies one atom satisfies another, as "honey bee" has the word "bee". */
function entails(narrow: Atom, wide: Atom): boolean {
  if (narrow.kind !== wide.kind) return false;
  if (fold(narrow.value) === fold(wide.value)) return true;
  if (narrow.kind === 'term')
    return ` ${wordsOf(narrow.value).join(' ')} `.includes(` ${wordsOf(wide.value).join(' ')} `);
  const address = `http://${narrow.value.replace(/^https?:\/\/|^\./i, '')}`;
  return narrow.kind === 'site' && URL.canParse(address) && isOnSite(new URL(address).href, wide.value);
}

/** Whether the documents of a clause have an atom, lack it, or may do either. */
function truthIn({ include, exclude }: Clause, atom: Atom): boolean | undefined {
  if (include.some((known) => entails(known, atom))) return true;
  return exclude.some((known) => entails(atom, known)) ? false : undefined;
}

/** Whether every document of the clauses `wanted` is in one of the clauses `given`. It never says so wrongly. */
export function isCoveredBy(wanted: readonly Clause[], given: readonly Clause[]): boolean {
  let cases = 0;
  function isCovered(known: Clause, candidates: readonly Clause[]): boolean {
    if ((cases += 1) > MOST_CASES) return false;
    const possible = candidates.filter(
      ({ include, exclude }) =>
        include.every((atom) => truthIn(known, atom) !== false) &&
        exclude.every((atom) => truthIn(known, atom) !== true),
    );
    const undecided = possible.map(({ include, exclude }) =>
      [...include, ...exclude].find((atom) => truthIn(known, atom) === undefined),
    );
    if (undecided.includes(undefined)) return true;
    const [atom] = undecided;
    if (!atom) return false;
    // The documents that have the atom and those that lack it must each be covered.
    return (
      isCovered({ ...known, include: [...known.include, atom] }, possible) &&
      isCovered({ ...known, exclude: [...known.exclude, atom] }, possible)
    );
  }
  return wanted.every((clause) => isCovered(clause, given));
}

/** Whether all that satisfies `narrow` also satisfies `wide`. No query stands for every document. */
export const implies = (narrow: Query | undefined, wide: Query | undefined): boolean =>
  isCoveredBy(clausesOf(narrow), clausesOf(wide));
