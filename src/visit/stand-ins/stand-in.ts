// Decides whether a reply is the document, or something that stands in its place. A lapse needs evidence, and the
// lack of a known sign is none. So there are three steps, and only the first two can call a document gone.
//
// 1. Its own signs: a sign-in page (sign-in.ts), a parked domain (parking.ts), a default page (placeholders.ts) or a
//    notice of removal (notices.ts). Bot checks (walls.ts) and script shells (shells.ts) were found while loading.
// 2. What the site does elsewhere (site-evidence.ts): made-up addresses show its "not found" page (soft-404.ts) and its
//    catch-all redirect (redirects.ts), and its root shows whether the site is working at all.
// 3. What is left: if the earlier version (earlier.ts) was a document and this is next to nothing, it is no evidence.
import type { VisitContext } from '../../fetch/fetcher.js';
import { failed, type Reason, type Verdict } from '../../model/outcome.js';
import { siteOf } from '../../model/url.js';
import type { EarlierVersion } from '../../model/visit.js';
import type { Loaded } from '../load.js';
import { isWebPage, mainContentFrom, MAX_NOTICE, type MainContent, type Served } from '../served.js';
import { carriesAddress, isHome, isRoot, nameOf, siblingOf, withoutEcho, withoutQuery } from './addresses.js';
import { changeFrom, type Change } from './earlier.js';
import { likeness, variesAlike, wordingOf } from './likeness.js';
import { isTitledNotFound } from './not-found.js';
import { goneNoticeIn, hintsAtAbsence, namesBarrier, readsAsNotice } from './notices.js';
import { isTitledAsParked, parkingAt } from './parking.js';
import { isTitledAsDefault, placeholderVerdict } from './placeholders.js';
import { catchAllVerdict, homeOrListingVerdict } from './redirects.js';
import { isGate, mayBeGate } from './sign-in.js';
import { doubtFrom, type SiteAnswer, type SiteEvidence } from './site-evidence.js';
import { isEverywhere, soft404Verdict } from './soft-404.js';
import { mayBeWall, wallAt } from './walls.js';

export interface Circumstances {
  /** The URL that was asked for. */
  readonly asked: string;
  readonly earlier: EarlierVersion | undefined;
  readonly site: SiteEvidence;
  readonly context: VisitContext;
  /** Whether a part of a document's text proves a match. In a topic with no query, no part does. */
  provesMatch(text: string): boolean;
}

/** Sizes of main content, in letters. */
const SIZE = {
  /** Less than this is next to nothing. It is about two sentences. */
  nextToNothing: 200,
  /** Up to this, a page that opens like a notice is taken for one. */
  notice: 400,
  /** And up to this, where a document stood before. */
  noticeWhereReplaced: 1500,
  /** Less than this was no document. */
  document: 200,
};
/** What was lost must be this many times what is left. */
const LOSS_RATIO = 3;
/** A page that has lost less than this share of its main content has merely been edited. */
const EDIT_SHARE = 0.2;
/** A small page is still the same page if this share of it is as it was. */
const SAME_SHARE = 0.7;
/** A home page has at least a menu. */
const HOME_LINKS = 8;

/** These rest on what a page lacks, and a body that was cut may have had it further on. */
const BY_WHAT_IS_MISSING: ReadonlySet<Reason | undefined> = new Set<Reason>([
  'stand-in',
  'soft-404',
  'redirect-to-home',
  'redirect-to-listing',
]);

const standIn = (detail: string): Verdict => failed('stand-in', detail);
const GATE = failed('sign-in', 'a page that asks for a sign-in or for consent');
const SITE_WIDE = standIn('the whole site gives this page, its root included');

/** The verdict on a stand-in for a document. A real document gets none. */
export function standInVerdict(loaded: Loaded & { kind: 'read' }, given: Circumstances): Promise<Verdict | undefined> {
  if (!isWebPage(loaded.served.document)) return catchAllVerdict(loaded, given.site, given.context);
  return new StandInTest(loaded, given).verdict();
}

class StandInTest {
  private readonly served: Served;
  private knownChange: Change | undefined;

  constructor(
    private readonly loaded: Loaded & { kind: 'read' },
    private readonly given: Circumstances,
  ) {
    this.served = loaded.served;
  }

  async verdict(): Promise<Verdict | undefined> {
    const isSuspect = this.isSuspect();
    const isShort = this.served.document.text.length <= MAX_NOTICE;
    let verdict = isSuspect || isShort ? await this.byWallsAndParking() : undefined;
    if (isSuspect) verdict ??= this.byNotices();
    verdict ??= await this.bySite();
    if (isSuspect) verdict ??= await this.byWhatIsLeft();
    const { cut } = this.served;
    const isInDoubt = cut && BY_WHAT_IS_MISSING.has(verdict?.reason) && !hintsAtAbsence(this.served);
    return isInDoubt ? failed(cut) : verdict;
  }

  private get change(): Change | undefined {
    const { earlier } = this.given;
    return earlier && (this.knownChange ??= changeFrom(earlier, this.served));
  }

  /** Whether a document was there, and other text now stands in its place. */
  private get isReplaced(): boolean {
    const { change } = this;
    return change !== undefined && change.isReplaced && change.lost >= SIZE.document;
  }

  private get isAsBefore(): boolean {
    const { change } = this;
    return change !== undefined && Math.min(change.known, change.kept) >= SAME_SHARE;
  }

  /** Most pages are plainly documents, and are spared the search for their main content. */
  private isSuspect(): boolean {
    const { served, given } = this;
    const { document } = served;
    const { asked, earlier } = given;
    if (!served.hasPlentyOfText || isTitledAsDefault(served)) return true;
    if (served.url !== asked && (nameOf(served.url) !== nameOf(asked) || siteOf(served.url) !== siteOf(asked)))
      return true;
    if (!earlier) return isTitledNotFound(document) || isTitledAsParked(served);
    if (document.title !== earlier.title) return true;
    return !given.provesMatch(document.text) && document.text.length + SIZE.document <= earlier.text.length;
  }

  private async byWallsAndParking(): Promise<Verdict | undefined> {
    const { served } = this;
    const { asked, site, context } = this.given;
    if (isGate(served, asked) && !isTitledNotFound(served.document)) return GATE;
    const wall = served.document.text.length > MAX_NOTICE ? wallAt(served, { closely: true }) : undefined;
    if (wall) return failed('bot-wall', wall);
    const parking = parkingAt(served, asked);
    if (parking && (parking.certain || (await isEverywhere(served, site, context)))) {
      return failed('parked', parking.detail);
    }
    return undefined;
  }

  private byNotices(): Verdict | undefined {
    const { served } = this;
    const placeholder = placeholderVerdict(served);
    // A shell may hold a notice that its scripts show only when they need it.
    if (placeholder || served.document.shortfall) return placeholder;
    const notice = goneNoticeIn(served, served.main.size <= MAX_NOTICE && this.isReplaced);
    // A document that is still there is not gone, whatever it says.
    return notice && !this.isAsBefore ? notice : undefined;
  }

  private async bySite(): Promise<Verdict | undefined> {
    const { served, loaded } = this;
    const { asked, earlier, site, context } = this.given;
    const asMadeUp = (await catchAllVerdict(loaded, site, context)) ?? (await soft404Verdict(served, site, context));
    if (asMadeUp?.outcome === 'unknown') return asMadeUp;
    const absence = asMadeUp ?? homeOrListingVerdict(asked, served, earlier, () => this.change);
    if (!absence || hintsAtAbsence(served)) return absence;

    // What does not say "not found" may only be in the way.
    if (mayBeWall(served)) return failed('bot-wall', 'a check for robots');
    if (mayBeGate(served)) return GATE;
    const isNotice = served.main.size <= MAX_NOTICE && namesBarrier(served);
    if (isNotice && !(isHome(served.url) && this.hasMenu)) return standIn('a notice is in the way');
    // An app may keep the document's address after a `#`, where only its scripts see it.
    const isApp = served.document.shortfall === 'script-only';
    if (!asMadeUp) return isApp ? standIn('it leads to a page that scripts fill') : absence;
    return asMadeUp.reason === 'soft-404' ? this.ifSiteWorks(asMadeUp) : this.ifNotSiteWide(asMadeUp);
  }

  private get hasMenu(): boolean {
    return (this.served.document.links?.length ?? 0) >= HOME_LINKS;
  }

  /** A page that made-up addresses give too means "not found" only on a site that has other pages. */
  private async ifSiteWorks(absence: Verdict): Promise<Verdict> {
    const { served } = this;
    const { site, context } = this.given;
    const root = await site.root(served.url, context);
    if (root.kind === 'unsettled') {
      if (this.change?.hasSameTemplate) return absence;
      return doubtFrom(root) ?? standIn('made-up addresses give this page too, and the root could not be compared');
    }
    if (root.kind === 'error') return absence;
    // Only the made-up address's page shows whether the page repeats its address.
    const madeUp = await site.madeUp(siblingOf(served.url), context);
    const first = madeUp.kind === 'success' ? madeUp : wordingOf(served);
    const found = likeness(root, first);
    if (found !== 'close') return found === 'same' ? SITE_WIDE : absence;
    // The root is either a short home page in the same template, or this page with a part that changes each time.
    const second = await site.madeUp(siblingOf(served.url, 1), context);
    return second.kind !== 'success' || variesAlike(root, first, second) ? SITE_WIDE : absence;
  }

  /** Where every address leads to one page, that is the home page, or else a notice in front of the whole site. */
  private async ifNotSiteWide(absence: Verdict): Promise<Verdict> {
    const { url, main } = this.served;
    const { asked, site, context } = this.given;
    if (isHome(url) && siteOf(url) === siteOf(asked)) return absence;
    const looksLikeHome = (this.hasMenu || main.size > MAX_NOTICE) && !carriesAddress(url, asked);
    if (looksLikeHome) return absence;
    const root = await site.root(asked, context);
    if (root.kind === 'unsettled') return doubtFrom(root) ?? standIn('made-up addresses lead to this notice too');
    return root.kind === 'success' && withoutQuery(root.url) === withoutQuery(url) ? SITE_WIDE : absence;
  }

  private async byWhatIsLeft(): Promise<Verdict | undefined> {
    const { served, given } = this;
    const { url, main, document } = served;
    // A new title may be that of the site, or of the notice.
    const title = !given.earlier || given.earlier.title === document.title ? (document.title ?? '') : '';
    if (given.provesMatch(withoutEcho(`${title}\n${main.text}`, [given.asked, url]))) return undefined;
    // Any other shortfall gives `unknown` by itself, and is the better reason.
    if (document.shortfall && !given.provesMatch(document.text) && !this.isReplaced) return undefined;
    const verdict = await this.lackOfDocument();
    if (!document.shortfall) return verdict;
    const isShell = document.shortfall === 'script-only';
    if (!verdict && !isShell) return undefined;
    return { outcome: 'unknown', reason: document.shortfall, detail: document.shortfallDetail };
  }

  private async lackOfDocument(): Promise<Verdict | undefined> {
    const { served, change } = this;
    const { main } = served;
    if (!/[\p{L}\p{N}]/u.test(served.document.text)) return standIn('a blank page');
    const isShort = main.size <= (this.isReplaced ? SIZE.noticeWhereReplaced : SIZE.notice);
    if (change && this.isAsBefore && change.lost < SIZE.document) return undefined;
    if (isShort && readsAsNotice(served)) return standIn('a notice');
    if (!change || change.lost < SIZE.document) return undefined;

    const isNextToNothing = ({ size }: MainContent): boolean =>
      size < SIZE.nextToNothing && change.lost >= LOSS_RATIO * size;
    const nothingLeft = standIn('next to no main content where there was a document');
    if (isNextToNothing(main)) return nothingLeft;
    const isEmptied = change.gained < SIZE.nextToNothing && change.lost >= EDIT_SHARE * main.size;
    if ((!change.isReplaced && !isEmptied) || served.document.shortfall) return undefined;

    // What seems to be main content may be a template that nothing marks, or one page that the whole site gives.
    const other = await this.otherPageOfSite();
    if (other?.kind === 'unsettled') return doubtFrom(other);
    if (!other || !isNextToNothing(withoutLinesOf(other.text, main))) return undefined;
    return change.isReplaced ? SITE_WIDE : nothingLeft;
  }

  /** The site's root, or for the root itself a made-up address. */
  private async otherPageOfSite(): Promise<SiteAnswer | undefined> {
    const { served } = this;
    const { asked, site, context } = this.given;
    const isShort = served.main.size <= MAX_NOTICE;
    if (!isHome(asked) && !isHome(served.url)) {
      const root = await site.root(asked, context);
      const isKnownSame = root.kind !== 'unsettled' && likeness(wordingOf(served), root) !== 'different';
      // A site may start to block us in the middle of a round, so an older answer cannot clear a short page.
      return isKnownSame || !isShort || !this.isReplaced ? root : site.root(asked, context, served.reply.at);
    }
    // Many a site gives its real home page at every address.
    if (!isShort || (this.change?.hasSameTemplate && !namesBarrier(served))) return undefined;
    const madeUp = await site.madeUp(siblingOf(new URL('/page', asked).href), context);
    return madeUp.kind === 'success' && isRoot(madeUp.url) ? undefined : madeUp;
  }
}

function withoutLinesOf(text: string, { statements, links }: MainContent): MainContent {
  const withoutNumbers = (line: string): string => line.replace(/\d+/g, '');
  const theirs = new Set(text.split('\n').map(withoutNumbers));
  const isOwn = (line: string): boolean => !theirs.has(withoutNumbers(line));
  return mainContentFrom(statements.filter(isOwn), links.filter(isOwn));
}

/** A better verdict than a failure's own, where its page or the site's other answers give one. */
export async function standInVerdictOnFailure(
  { failure, finalUrl, reply, served }: Loaded & { kind: 'failure' },
  site: SiteEvidence,
  context: VisitContext,
): Promise<Verdict | undefined> {
  // Some default pages come with a 403, and some notices of suspension are titled as a bot check is.
  const mayBePlaceholder = failure.reason === 'forbidden' || failure.reason === 'bot-wall';
  if (mayBePlaceholder) return served && isWebPage(served.document) ? placeholderVerdict(served) : undefined;
  if (failure.reason !== 'client-error') return undefined;
  // A 4xx with no meaning of its own says nothing of one page if made-up addresses get it too.
  const answer = await site.madeUp(siblingOf(finalUrl), context);
  if (answer.kind !== 'error' || answer.status !== reply?.status) return doubtFrom(answer);
  return standIn(`HTTP ${answer.status}, which made-up addresses get too`);
}
