import type { Facts, Observation } from '../../model/facts.js';
import { isRead } from '../../model/outcome.js';
import { withoutTracking } from '../../model/url.js';

/** A URL's id, or the name of something that several URLs may share. */
type Key = number | string;

class DisjointSets {
  private readonly parents = new Map<Key, Key>();

  join(a: Key, b: Key): void {
    if (a === b) return;
    const root = this.root(b);
    this.parents.set(root, root).set(this.root(a), root);
  }

  /** The ids in each set. */
  groups(): number[][] {
    const groups = new Map<Key, number[]>();
    for (const key of this.parents.keys()) {
      if (typeof key !== 'number') continue;
      const root = this.root(key);
      const group = groups.get(root);
      if (group) group.push(key);
      else groups.set(root, [key]);
    }
    return [...groups.values()];
  }

  private root(key: Key): Key {
    for (let parent = this.parents.get(key) ?? key; parent !== key; parent = this.parents.get(key) ?? key) {
      const grandparent = this.parents.get(parent) ?? parent;
      this.parents.set(key, grandparent);
      key = grandparent;
    }
    return key;
  }
}

/**
 * For each URL that shares a page with another, the ids of all that page's URLs, in order. URLs are one page when they
 * redirect to the same readable document, name it as canonical with the same text, or differ only in tracking
 * parameters. Each URL is judged by its last reading in the first `roundCount` rounds.
 */
export function aliasesOf(facts: Facts, roundCount: number): Map<number, readonly number[]> {
  const sets = new DisjointSets();
  const observed = (id: number): Observation[] =>
    facts.history(id).history.flatMap((seen, round) => (seen && round < roundCount ? seen : []));
  const readings = (id: number): Observation[] => observed(id).filter(({ outcome }) => isRead(outcome));

  for (const { id, url } of facts.parameterised()) {
    const plain = withoutTracking(url);
    if (plain !== url) sets.join(id, facts.idOf(plain) ?? plain);
  }

  for (const id of facts.aliased()) {
    const all = observed(id);
    const reading = all.findLast(({ outcome }) => isRead(outcome));
    const { final, text } = reading ?? {};
    // An imported table may name the page of a URL that was never read.
    const { canonical } = reading ?? all.findLast((seen) => seen.text === undefined && seen.canonical) ?? {};
    if (final !== undefined) {
      sets.join(id, final);
      sets.join(id, `${final} with ${text}`);
    }
    if (canonical !== undefined) {
      sets.join(id, `${canonical} with ${text}`);
      // An imported table has no texts: its word that two URLs are one page is taken as it is.
      if (text === undefined || readings(canonical).some((seen) => seen.text === text)) sets.join(id, canonical);
    }
  }

  const pages = sets.groups().filter((group) => group.length > 1);
  return new Map(pages.flatMap((group) => group.sort((a, b) => a - b).map((id) => [id, group] as const)));
}
