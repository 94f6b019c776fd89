import { unescape } from 'node:querystring';
import type { Trip } from '../fetch/fetcher.js';
import { failed, type Verdict } from '../model/outcome.js';
import { withoutTracking } from '../model/url.js';
import type { Hop } from '../model/visit.js';
import { isRoot, keyIn, nameOf, siblingOf, withMadeUpQuery } from './addresses.js';
import { likeness, variesAlike } from './likeness.js';
import { isTitledNotFound, mentionsNotFound } from './not-found.js';
import { MAX_NOTICE, type Page } from './page.js';
import { portraitOf, type Probe, type Probes } from './probes.js';

/** A page this short, whose title says "not found", is believed without a probe. */
const BARE_NOTICE = 400;
/** So is a longer one under the name of an error page. */
const ERROR_PAGE = /^(?:error|(?:error[_-]?)?404|(?:page[_-]?)?not[_-]?found)$/;

/** A probe that was turned away for the moment leaves a suspect page unknown, to be tried again. */
function doubtFrom(probe: Probe): Verdict | undefined {
  if (probe.kind !== 'unsettled' || !/^(throttled|our-network)$/.test(probe.failure.reason)) return undefined;
  return failed(probe.failure.reason, `the page may be a stand-in, and its probe failed: ${probe.failure.detail}`);
}

const withoutQuery = (url: string): string => url.replace(/[?;].*/s, '');

/** Whether a redirect on the way to `finalUrl` is one that any made-up address gets too. */
export async function catchAllVerdict(
  { finalUrl, hops, page }: { readonly finalUrl: string; readonly hops: readonly Hop[]; readonly page?: Page },
  probes: Probes,
  trip: Trip,
): Promise<Verdict | undefined> {
  for (const { url } of hops) {
    const key = keyIn(url);
    // A redirect that keeps what names the document is a move.
    if (isRoot(url) || nameOf(url) === nameOf(finalUrl) || (key && withoutQuery(finalUrl).includes(key))) continue;
    const probe = await probes.at(siblingOf(url), trip);
    if (probe.kind !== 'page') {
      const doubt = isRoot(finalUrl) ? doubtFrom(probe) : undefined;
      if (doubt) return doubt;
    } else if (
      withoutTracking(probe.url) === withoutTracking(finalUrl) ||
      (page?.document.shortfall === undefined &&
        page &&
        withoutQuery(probe.url) === withoutQuery(finalUrl) &&
        likeness({ ...portraitOf(page), url: `${url} ${finalUrl}` }, probe) === 'same')
    ) {
      return failed('catch-all-redirect', `so does ${probe.asked}`);
    }
  }
  return undefined;
}

/** Whether a page repeats its own path, as error pages do. */
function echoesPath({ url, document }: Page): boolean {
  const { pathname } = new URL(url);
  return pathname.length > 3 && (document.text.includes(pathname) || document.text.includes(unescape(pathname)));
}

/** Whether a made-up address gives this very page. */
async function isAlike(page: Page, probe: Probe, probes: Probes, trip: Trip): Promise<boolean> {
  // A page to which made-up addresses are sent, or that they name as their original, exists.
  if (probe.kind !== 'page' || probe.url === page.url) return false;
  const isTitled = isTitledNotFound(page.document);
  if (!isTitled && (probe.canonical === page.url || nameOf(probe.url) !== nameOf(probe.asked))) return false;
  const portrait = portraitOf(page);
  const found = likeness(portrait, probe);
  if (found !== 'close') return found === 'same';
  const second = await probes.at(siblingOf(probe.asked, 1), trip);
  return second.kind === 'page' && variesAlike(portrait, probe, second);
}

/** Whether every path of a site, a made-up one included, gives this page. */
export async function isEverywhere(page: Page, probes: Probes, trip: Trip): Promise<boolean> {
  const probe = await probes.at(siblingOf(page.url), trip);
  return probe.kind === 'page' && likeness(portraitOf(page), probe) === 'same';
}

/**
 * Whether a page is its site's way of saying "not found". One probe stands for a whole origin, but only raises
 * suspicion: a verdict rests on a probe in the page's own folder. A record can be searched for that one at no cost.
 */
export async function soft404Verdict(
  page: Page,
  probes: Probes,
  trip: Trip,
  always: boolean,
): Promise<Verdict | undefined> {
  const { url, document } = page;
  const { length } = document.text;
  const isTitled = isTitledNotFound(document);
  const byTitle = failed('soft-404', 'its title says so');
  const isBelieved = length <= BARE_NOTICE || (length <= MAX_NOTICE && ERROR_PAGE.test(nameOf(url)));
  if (isTitled && isBelieved && !document.shortfall) return byTitle;
  // An empty shell looks the same at every address, real or not.
  if (document.shortfall) return undefined;

  const apologises = mentionsNotFound(document.text.slice(0, length <= MAX_NOTICE ? length : 200));
  const withQuery = apologises ? withMadeUpQuery(withoutTracking(url)) : undefined;
  if (withQuery && (isTitled || length <= BARE_NOTICE)) {
    const probe = await probes.at(withQuery, trip);
    // A page that ignores its query is alike too, so this counts only beside the wording.
    const alike = probe.kind === 'page' && likeness(portraitOf(page), probe) === 'same';
    if (alike) return failed('soft-404', `${withQuery} gives the same page`);
  }
  if (isRoot(url)) return undefined;

  const isSuspect = apologises || (length <= 4 * MAX_NOTICE && echoesPath(page));
  if (!isSuspect && !always) {
    const general = await probes.ofOrigin(url, trip);
    const isBlind = general.kind === 'unsettled' && general.failure.reason === 'robots';
    const resembles = general.kind !== 'unsettled' && likeness(portraitOf(page), general) !== 'different';
    if (!isBlind && !resembles && length > BARE_NOTICE && !probes.hasTwin(page)) return undefined;
  }
  const probe = await probes.at(siblingOf(url), trip);
  if (probe.kind === 'unsettled') {
    if (isTitled && length <= MAX_NOTICE) return byTitle;
    return isSuspect ? doubtFrom(probe) : undefined;
  }
  if (probe.kind !== 'page' || !(await isAlike(page, probe, probes, trip))) return undefined;
  // Where the folder picks the document, any name in it gives the real page. The site's top folder tells.
  if (keyIn(url) && !isTitled && !(isSuspect && length <= BARE_NOTICE)) {
    const top = await probes.at(siblingOf(new URL('/page', url).href), trip);
    if (!(await isAlike(page, top, probes, trip))) return undefined;
  }
  return failed('soft-404', `${probe.asked} gives the same page`);
}
