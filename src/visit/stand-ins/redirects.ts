// A redirect is a move if it leads to the document, and a loss if it leads to a page that stands for many.
import type { VisitContext } from '../../fetch/fetcher.js';
import { failed, type Verdict } from '../../model/outcome.js';
import { hostOf, withoutTracking } from '../../model/url.js';
import type { EarlierVersion, Hop } from '../../model/visit.js';
import type { Served } from '../served.js';
import { isAbove, isHome, isListingAddress, isRoot, keyIn, nameOf, siblingOf, withoutQuery } from './addresses.js';
import type { Change } from './earlier.js';
import { likeness, wordingOf } from './likeness.js';
import { doubtFrom, type SiteEvidence } from './site-evidence.js';

/** Whether a redirect keeps what names the document: its last step, or a number in its folder. */
function keepsName(from: string, to: string): boolean {
  const key = keyIn(from);
  return nameOf(from) === nameOf(to) || (key !== undefined && withoutQuery(to).includes(key));
}

/** Whether a redirect on the way to `finalUrl` is one that any made-up address gets too. */
export async function catchAllVerdict(
  { finalUrl, hops, served }: { readonly finalUrl: string; readonly hops: readonly Hop[]; readonly served?: Served },
  site: SiteEvidence,
  context: VisitContext,
): Promise<Verdict | undefined> {
  for (const { url } of hops) {
    if (isRoot(url) || keepsName(url, finalUrl)) continue;
    const answer = await site.madeUp(siblingOf(url), context);
    if (answer.kind !== 'success') {
      const doubt = isRoot(finalUrl) ? doubtFrom(answer) : undefined;
      if (doubt) return doubt;
      continue;
    }
    const hasSameTarget = withoutTracking(answer.url) === withoutTracking(finalUrl);
    // The target's query may hold the address that was asked for.
    const isComparable = served && !served.document.shortfall && withoutQuery(answer.url) === withoutQuery(finalUrl);
    const hasSameText =
      isComparable && likeness({ ...wordingOf(served), url: `${url} ${finalUrl}` }, answer) === 'same';
    if (hasSameTarget || hasSameText) return failed('catch-all-redirect', `so does ${answer.asked}`);
  }
  return undefined;
}

const LISTED = { underListingAddress: 3, anywhere: 8 };
/** The share of the main content that is links, in a listing at an address that does not say what it is. */
const LISTING_LINK_SHARE = 0.5;
/** The document has moved if this much of it is still there, and it is this much of the target's main content. */
const LEAST_SHARE_IF_MOVED = 0.3;
const SHORTEST_NAME = 3;

function isListing({ url, main }: Served, asked: string): boolean {
  if (isAbove(url, asked) || isListingAddress(url)) return main.links.length >= LISTED.underListingAddress;
  return main.links.length >= LISTED.anywhere && main.links.join('').length >= LISTING_LINK_SHARE * main.text.length;
}

const bareHostOf = (url: string): string => hostOf(url).replace(/^www\d?\./, '');

/** Whether a part of a site has got a host of its own, as when `uni.example/~lab` leads to `lab.example`. */
function hasOwnHost(asked: string, target: string): boolean {
  const name = nameOf(asked).replace(/\W/g, '');
  const holdsName = (url: string): boolean => hostOf(url).replace(/\W/g, '').includes(name);
  return name.length >= SHORTEST_NAME && holdsName(target) && !holdsName(asked);
}

/**
 * The verdict on a redirect to the home page or to a listing, where only this document is sent there. With no earlier
 * version, a redirect to another host or to a listing may be what the address has always meant, as with a short link.
 */
export function homeOrListingVerdict(
  asked: string,
  served: Served,
  earlier: EarlierVersion | undefined,
  changeOf: () => Change | undefined,
): Verdict | undefined {
  const { url, document } = served;
  const from = earlier?.finalUrl ?? asked;
  if (url === asked || isHome(from) || keepsName(from, url)) return undefined;
  const toHome = isHome(url);
  const home = failed('redirect-to-home', `it leads to ${url}`);
  if (!earlier) return toHome && bareHostOf(url) === bareHostOf(asked) ? home : undefined;

  const change = changeOf();
  if (change && Math.min(change.known, change.kept) >= LEAST_SHARE_IF_MOVED) return undefined;
  if (toHome) return hasOwnHost(from, url) ? undefined : home;
  // A document that is itself a list may move and change all its entries.
  const hasSameTitle = Boolean(document.title) && document.title === earlier.title && !isAbove(url, from);
  return isListing(served, from) && !hasSameTitle ? failed('redirect-to-listing', `it leads to ${url}`) : undefined;
}
