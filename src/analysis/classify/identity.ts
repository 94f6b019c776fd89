// Which URLs are one page. Most URLs have nothing to do with any other, so this first gathers the few that are linked
// by a redirect, a canonical link or a tracking parameter. linked-urls.ts then decides within each such group.
import type { StoredContents } from '../../content/stored.js';
import type { Facts, History } from '../../model/facts.js';
import { withoutTracking } from '../../model/url.js';
import { DisjointSets } from './disjoint-sets.js';
import { LinkedUrls } from './linked-urls.js';

/** The ids in each group of URLs that were ever linked in the first rounds. */
function groupsOfLinkedUrls(facts: Facts, roundCount: number): number[][] {
  const sets = new DisjointSets();
  for (const { id, url } of facts.parameterised()) {
    const plain = withoutTracking(url);
    if (plain !== url) sets.join(id, facts.idOf(plain) ?? plain);
  }
  for (const { id, final, canonical } of facts.aliases(roundCount)) {
    if (final !== null) sets.join(id, final);
    if (canonical !== null) sets.join(id, canonical);
  }
  return sets.groups();
}

/** Each of these groups that has two or more URLs which were observed in the first rounds. */
export function* linkedUrlsOf(
  groups: Iterable<readonly number[]>,
  contents: StoredContents,
  roundCount: number,
): Iterable<LinkedUrls> {
  for (const ids of groups) {
    const urls = ids
      .map((id) => contents.facts.history(id))
      .map(({ id, url, history }) => ({ id, url, history: history.slice(0, roundCount) }))
      .filter(({ history }) => history.some(Boolean));
    if (urls.length > 1) yield new LinkedUrls(urls, contents);
  }
}

export interface Identity {
  /** For each URL that shares a page with another, the ids of all that page's URLs, in order. */
  readonly pages: ReadonlyMap<number, readonly number[]>;
  /** For a URL's id, the rounds in which it led to one document together with URLs that had held others. */
  readonly mergedAway: ReadonlyMap<number, ReadonlySet<number>>;
  /** The ids in each group of linked URLs, whether or not they are one page. */
  readonly groups: readonly { readonly ids: readonly number[]; readonly hasOneDestination: boolean }[];
}

export const BY_URL: Identity = { pages: new Map(), mergedAway: new Map(), groups: [] };

/** The pages as they are known after the first `roundCount` rounds. */
export function identityOf(contents: StoredContents, roundCount: number): Identity {
  const pages = new Map<number, readonly number[]>();
  const mergedAway = new Map<number, ReadonlySet<number>>();
  const groups = [];
  for (const linked of linkedUrlsOf(groupsOfLinkedUrls(contents.facts, roundCount), contents, roundCount)) {
    groups.push({ ids: linked.urls.map(({ id }) => id), hasOneDestination: linked.hasOneDestination });
    for (const [id, rounds] of linked.mergedAway) mergedAway.set(id, rounds);
    for (const ids of linked.pagesAfter(roundCount).filter(({ length }) => length > 1)) {
      for (const id of ids) pages.set(id, ids);
    }
  }
  return { pages, mergedAway, groups };
}

/** A URL's history, in which it is gone in each round in which it was merged away. */
export function withLossesByMerging(history: History, rounds: ReadonlySet<number> | undefined): History {
  if (!rounds) return history;
  return history.map((seen, t) => {
    if (!seen || !rounds.has(t)) return seen;
    return { ...seen, outcome: 'inaccessible', reason: 'many-to-one', document: undefined, text: undefined };
  });
}
