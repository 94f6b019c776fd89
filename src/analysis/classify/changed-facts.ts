import type { Facts, UrlHistory } from '../../model/facts.js';

/** The facts as a view shows them: with each history changed, and some other parts replaced. */
export function changedFacts(facts: Facts, change: (url: UrlHistory) => UrlHistory, replaced: Partial<Facts>): Facts {
  function* changeAll(histories: Iterable<UrlHistory>): Iterable<UrlHistory> {
    for (const each of histories) yield change(each);
  }
  const changed: Partial<Facts> = {
    ...replaced,
    history: (id) => change(facts.history(id)),
    histories: () => changeAll(facts.histories()),
    async *historiesWithDigest(roundCount) {
      for await (const { histories, digest } of facts.historiesWithDigest(roundCount)) {
        yield { histories: changeAll(histories), digest };
      }
    },
    // The digest names what was recorded, whatever the view.
    digest: (roundCount) => facts.digest(roundCount),
  };
  // `facts` is an instance of a class, so spreading it would lose its methods.
  return Object.assign(Object.create(facts) as Facts, changed);
}
