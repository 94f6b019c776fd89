import { groupedBy } from '../../system/maps.js';

/** A URL's id, or the name of something that several URLs may share. */
export type Key = number | string;

/** Keys that are joined into sets, two at a time (union-find). */
export class DisjointSets {
  private readonly parents = new Map<Key, Key>();

  join(a: Key, b: Key): void {
    const root = this.root(b);
    this.parents.set(root, root).set(this.root(a), root);
  }

  /** The ids in each set. */
  groups(): number[][] {
    const ids = [...this.parents.keys()].filter((key) => typeof key === 'number');
    return [...groupedBy(ids, (id) => this.root(id)).values()];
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
