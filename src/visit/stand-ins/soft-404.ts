import { unescape } from 'node:querystring';
import type { VisitContext } from '../../fetch/fetcher.js';
import { failed, type Verdict } from '../../model/outcome.js';
import { withoutTracking } from '../../model/url.js';
import { MAX_NOTICE, type Served } from '../served.js';
import { isRoot, keyIn, nameOf, siblingOf, withMadeUpQuery } from './addresses.js';
import { likeness, variesAlike, wordingOf } from './likeness.js';
import { isTitledNotFound, mentionsNotFound } from './not-found.js';
import { doubtFrom, type SiteAnswer, type SiteEvidence } from './site-evidence.js';

/** A page this short may be a notice, whatever it says. */
const BARE_NOTICE = 400;
/** A title that says "not found" is believed on a longer page too, under the name of an error page. */
const ERROR_PAGE = /^(?:error|(?:error[_-]?)?404|(?:page[_-]?)?not[_-]?found)$/;

/** Whether a page repeats its own path, as error pages do. */
function echoesPath({ url, document }: Served): boolean {
  const { pathname } = new URL(url);
  return pathname.length > 3 && (document.text.includes(pathname) || document.text.includes(unescape(pathname)));
}

/** Whether a made-up address gives this very page. */
async function isAlike(
  served: Served,
  answer: SiteAnswer,
  site: SiteEvidence,
  context: VisitContext,
): Promise<boolean> {
  // A page to which made-up addresses are sent, or that they name as their original, exists.
  if (answer.kind !== 'success' || answer.url === served.url) return false;
  const isTitled = isTitledNotFound(served.document);
  if (!isTitled && (answer.canonical === served.url || nameOf(answer.url) !== nameOf(answer.asked))) return false;
  const wording = wordingOf(served);
  const found = likeness(wording, answer);
  if (found !== 'close') return found === 'same';
  const second = await site.madeUp(siblingOf(answer.asked, 1), context);
  return second.kind === 'success' && variesAlike(wording, answer, second);
}

/** Whether every path of a site, a made-up one included, gives this page. */
export async function isEverywhere(served: Served, site: SiteEvidence, context: VisitContext): Promise<boolean> {
  const answer = await site.madeUp(siblingOf(served.url), context);
  return answer.kind === 'success' && likeness(wordingOf(served), answer) === 'same';
}

/**
 * Whether a page is its site's way of saying "not found". One made-up address stands for a whole origin, but only
 * raises suspicion: a verdict rests on one in the page's own folder. A record can be searched for that one at no cost.
 */
export async function soft404Verdict(
  served: Served,
  site: SiteEvidence,
  context: VisitContext,
): Promise<Verdict | undefined> {
  const { url, document } = served;
  const { length } = document.text;
  const isTitled = isTitledNotFound(document);
  const byTitle = failed('soft-404', 'its title says so');
  if (isTitled && length <= MAX_NOTICE && ERROR_PAGE.test(nameOf(url)) && !document.shortfall) return byTitle;
  // An empty shell looks the same at every address, real or not.
  if (document.shortfall) return undefined;

  const apologises = mentionsNotFound(document.text.slice(0, length <= MAX_NOTICE ? length : 200));
  const withQuery = apologises ? withMadeUpQuery(withoutTracking(url)) : undefined;
  if (withQuery && (isTitled || length <= BARE_NOTICE)) {
    const answer = await site.madeUp(withQuery, context);
    // A page that ignores its query is alike too, so this counts only beside the wording.
    const alike = answer.kind === 'success' && likeness(wordingOf(served), answer) === 'same';
    if (alike) return failed('soft-404', `${withQuery} gives the same page`);
  }
  if (isRoot(url)) return undefined;

  const isSuspect = apologises || (length <= 4 * MAX_NOTICE && echoesPath(served));
  if (!isSuspect && site.options.madeUpAddresses === 'costly') {
    const general = await site.madeUpOfOrigin(url, context);
    const isBlind = general.kind === 'unsettled' && general.failure.reason === 'robots';
    const resembles = general.kind !== 'unsettled' && likeness(wordingOf(served), general) !== 'different';
    if (!isBlind && !resembles && length > BARE_NOTICE && !site.hasTwin(served)) return undefined;
  }
  const answer = await site.madeUp(siblingOf(url), context);
  if (answer.kind === 'unsettled') {
    if (isTitled && length <= MAX_NOTICE) return byTitle;
    return isSuspect ? doubtFrom(answer) : undefined;
  }
  if (answer.kind !== 'success' || !(await isAlike(served, answer, site, context))) return undefined;
  // Where the folder picks the document, any name in it gives the real page. The site's top folder tells.
  if (keyIn(url) && !isTitled && !(isSuspect && length <= BARE_NOTICE)) {
    const top = await site.madeUp(siblingOf(new URL('/page', url).href), context);
    if (!(await isAlike(served, top, site, context))) return undefined;
  }
  return failed('soft-404', `${answer.asked} gives the same page`);
}
