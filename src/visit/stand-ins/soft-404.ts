import { unescape } from 'node:querystring';
import type { VisitContext } from '../../fetch/fetcher.js';
import { FAILURES } from '../../model/failures.js';
import { failed, type Verdict } from '../../model/outcome.js';
import { withoutTracking } from '../../model/url.js';
import type { Hop } from '../../model/visit.js';
import { isRoot, keyIn, nameOf, siblingOf, withMadeUpQuery } from './addresses.js';
import { likeness, variesAlike, wordingOf } from './likeness.js';
import { isTitledNotFound, mentionsNotFound } from './not-found.js';
import { MAX_NOTICE, type Served } from '../served.js';
import { type MadeUpAnswer, type MadeUpAddresses } from './made-up.js';

/** A page this short, whose title says "not found", is believed without a made-up address. */
const BARE_NOTICE = 400;
/** So is a longer one under the name of an error page. */
const ERROR_PAGE = /^(?:error|(?:error[_-]?)?404|(?:served[_-]?)?not[_-]?found)$/;

/** A made-up address that was turned away for the moment leaves a suspect page unknown, to be tried again. */
function doubtFrom(answer: MadeUpAnswer): Verdict | undefined {
  if (answer.kind !== 'unsettled' || !FAILURES[answer.failure.reason].transient) return undefined;
  return failed(
    answer.failure.reason,
    `the page may be a stand-in, and a made-up address failed: ${answer.failure.detail}`,
  );
}

const withoutQuery = (url: string): string => url.replace(/[?;].*/s, '');

/** Whether a redirect on the way to `finalUrl` is one that any made-up address gets too. */
export async function catchAllVerdict(
  { finalUrl, hops, served }: { readonly finalUrl: string; readonly hops: readonly Hop[]; readonly served?: Served },
  madeUp: MadeUpAddresses,
  context: VisitContext,
): Promise<Verdict | undefined> {
  for (const { url } of hops) {
    const key = keyIn(url);
    // A redirect that keeps what names the document is a move.
    if (isRoot(url) || nameOf(url) === nameOf(finalUrl) || (key && withoutQuery(finalUrl).includes(key))) continue;
    const answer = await madeUp.at(siblingOf(url), context);
    if (answer.kind !== 'success') {
      const doubt = isRoot(finalUrl) ? doubtFrom(answer) : undefined;
      if (doubt) return doubt;
    } else if (
      withoutTracking(answer.url) === withoutTracking(finalUrl) ||
      (served?.document.shortfall === undefined &&
        served &&
        withoutQuery(answer.url) === withoutQuery(finalUrl) &&
        likeness({ ...wordingOf(served), url: `${url} ${finalUrl}` }, answer) === 'same')
    ) {
      return failed('catch-all-redirect', `so does ${answer.asked}`);
    }
  }
  return undefined;
}

/** Whether a page repeats its own path, as error pages do. */
function echoesPath({ url, document }: Served): boolean {
  const { pathname } = new URL(url);
  return pathname.length > 3 && (document.text.includes(pathname) || document.text.includes(unescape(pathname)));
}

/** Whether a made-up address gives this very page. */
async function isAlike(
  served: Served,
  answer: MadeUpAnswer,
  madeUp: MadeUpAddresses,
  context: VisitContext,
): Promise<boolean> {
  // A page to which made-up addresses are sent, or that they name as their original, exists.
  if (answer.kind !== 'success' || answer.url === served.url) return false;
  const isTitled = isTitledNotFound(served.document);
  if (!isTitled && (answer.canonical === served.url || nameOf(answer.url) !== nameOf(answer.asked))) return false;
  const wording = wordingOf(served);
  const found = likeness(wording, answer);
  if (found !== 'close') return found === 'same';
  const second = await madeUp.at(siblingOf(answer.asked, 1), context);
  return second.kind === 'success' && variesAlike(wording, answer, second);
}

/** Whether every path of a site, a made-up one included, gives this page. */
export async function isEverywhere(served: Served, madeUp: MadeUpAddresses, context: VisitContext): Promise<boolean> {
  const answer = await madeUp.at(siblingOf(served.url), context);
  return answer.kind === 'success' && likeness(wordingOf(served), answer) === 'same';
}

/**
 * Whether a page is its site's way of saying "not found". One made-up address stands for a whole origin, but only raises
 * suspicion: a verdict rests on one in the page's own folder. A record can be searched for that one at no cost.
 */
export async function soft404Verdict(
  served: Served,
  madeUp: MadeUpAddresses,
  context: VisitContext,
): Promise<Verdict | undefined> {
  const { url, document } = served;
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
    const answer = await madeUp.at(withQuery, context);
    // A page that ignores its query is alike too, so this counts only beside the wording.
    const alike = answer.kind === 'success' && likeness(wordingOf(served), answer) === 'same';
    if (alike) return failed('soft-404', `${withQuery} gives the same page`);
  }
  if (isRoot(url)) return undefined;

  const isSuspect = apologises || (length <= 4 * MAX_NOTICE && echoesPath(served));
  if (!isSuspect && !madeUp.isFree) {
    const general = await madeUp.ofOrigin(url, context);
    const isBlind = general.kind === 'unsettled' && general.failure.reason === 'robots';
    const resembles = general.kind !== 'unsettled' && likeness(wordingOf(served), general) !== 'different';
    if (!isBlind && !resembles && length > BARE_NOTICE && !madeUp.hasTwin(served)) return undefined;
  }
  const answer = await madeUp.at(siblingOf(url), context);
  if (answer.kind === 'unsettled') {
    if (isTitled && length <= MAX_NOTICE) return byTitle;
    return isSuspect ? doubtFrom(answer) : undefined;
  }
  if (answer.kind !== 'success' || !(await isAlike(served, answer, madeUp, context))) return undefined;
  // Where the folder picks the document, any name in it gives the real page. The site's top folder tells.
  if (keyIn(url) && !isTitled && !(isSuspect && length <= BARE_NOTICE)) {
    const top = await madeUp.at(siblingOf(new URL('/page', url).href), context);
    if (!(await isAlike(served, top, madeUp, context))) return undefined;
  }
  return failed('soft-404', `${answer.asked} gives the same page`);
}
