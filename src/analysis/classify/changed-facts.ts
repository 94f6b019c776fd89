import type { Facts, UrlHistory } from '../../model/facts.js';

/** The facts as a view shows them: with each history changed, and some other parts replaced. */
export function changedFacts(facts: Facts, change: (url: UrlHistory) => UrlHistory, replaced: Partial<Facts>): Facts {
  const changed: Partial<Facts> = {
    ...replaced,
    history: (id) => change(facts.history(id)),
    *histories() {
      for (const each of facts.histories()) yield change(each);
    },
    // The digest names what was recorded, whatever the view.
    digest: (roundCount) => facts.digest(roundCount),
  };
  // `facts` is an instance of a class, so spreading it would lose its methods.
  return Object.assign(Object.create(facts) as Facts, changed);
}
