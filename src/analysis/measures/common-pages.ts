import { withoutTracking } from '../../model/url.js';
import type { Tally } from '../study.js';
import { share } from '../tables/table.js';

interface Matched {
  /** Whether it matches in its topic's last round. */
  readonly matchesNow: boolean;
}

/** A topic's pages that ever matched, under each address by which another topic may know them. */
export interface Addresses {
  readonly pages: number;
  readonly byAddress: ReadonlyMap<string, Matched>;
}

export function addressesTally(): Tally<Addresses> {
  const byAddress = new Map<string, Matched>();
  let pages = 0;
  return {
    add({ cohort, history, urls, address }) {
      if (cohort < 0) return;
      pages += 1;
      const page = { matchesNow: history.at(-1)?.outcome === 'match' };
      for (const url of [address, ...urls.map((each) => each.url)]) byAddress.set(withoutTracking(url), page);
    },
    result: () => ({ pages, byAddress }),
  };
}

export type CommonPages = { pages: number; share: number | null; otherShare: number | null; lastRound: number };

export function commonPagesOf(topic: Addresses, other: Addresses): CommonPages {
  const shared = [...topic.byAddress].flatMap(([address, page]) => {
    const theirs = other.byAddress.get(address);
    return theirs ? { page, theirs } : [];
  });
  // One topic may have joined two URLs that the other still counts as two pages.
  const pagesAmong = (pairs: typeof shared): number =>
    Math.min(new Set(pairs.map(({ page }) => page)).size, new Set(pairs.map(({ theirs }) => theirs)).size);
  const pages = pagesAmong(shared);
  const lastRound = pagesAmong(shared.filter(({ page, theirs }) => page.matchesNow && theirs.matchesNow));
  return { pages, share: share(pages, topic.pages), otherShare: share(pages, other.pages), lastRound };
}
