// A captive portal, a filter or a broken proxy answers in the Web's place, so its pages look like lapses. This file
// picks out the visits that it could have made, and then tests the network in two ways:
//   1. It visits a witness again: a page that was read earlier in this round. If witnesses now fail too, the fault is ours.
//   2. With no witness, it asks unrelated sites for a made-up address. If they all answer alike, the fault is ours.
// True mirrors pass both tests, since their pages stay readable and their made-up addresses are not found.
import { LRUCache } from 'lru-cache';
import type { QueuedAttempt } from '../../archive/stores/queue.js';
import { deservesSecondAttempt, failed, isLapse, isRead, type Reason, type Verdict } from '../../model/outcome.js';
import { siteOf } from '../../model/url.js';
import type { Visit, VisitRequest } from '../../model/visit.js';
import { siblingOf } from '../../visit/stand-ins/addresses.js';
import { AlikePagesIndex, signatureOf, type AlikePages } from './alike-pages.js';
import { SEVERAL, isNearby } from './outage-detector.js';

const REMEMBERED_SITES = 10_000;
const MOST_MADE_UP_ADDRESSES = 5;
/** A filter's notice is no longer than this many characters. */
const LONGEST_NOTICE = 600;

/** Portals and proxies seldom give these, and a round always has some. Only many at once are worth a test. */
const ORDINARY_ABSENCES: ReadonlySet<Reason | undefined> = new Set<Reason>(['not-found', 'gone', 'parked']);

export interface InterceptionOptions {
  /** Visits a URL in its host's turn, and stores nothing. */
  readonly visit: (url: string) => Promise<Visit>;
  /** Whether a URL, given by its id, has matched in any round. */
  readonly hasMatched: (id: number) => boolean;
  /** URLs that matched before this process took the round over. */
  readonly matchedEarlier: Iterable<string>;
  readonly hasQuery: boolean;
}

interface Witness {
  readonly url: string;
  readonly alike?: AlikePages;
  /** It was read by an earlier process, perhaps days ago, so its site may really have lost it since. */
  readonly isOld?: boolean;
}

/** A visit that something on our side could have answered. */
interface Suspect {
  readonly url: string;
  readonly site: string;
  readonly verdict: Verdict;
  readonly alike?: AlikePages;
}

/** What a witness gave at its second visit. `replaced` means the very text that other URLs gave. */
type Testimony = 'read' | 'replaced' | 'lapsed' | 'failed' | 'not-asked';

const sitesOf = (suspects: readonly Suspect[]): Set<string> => new Set(suspects.map(({ site }) => site));

/** A portal often redirects to a private address, or to one that robots.txt forbids, and we decline to go there. */
const isSuspectFailure = ({ url, finalUrl, verdict }: Visit): boolean =>
  deservesSecondAttempt(verdict.reason) || (verdict.outcome === 'unknown' && siteOf(finalUrl) !== siteOf(url));

export class InterceptionDetector {
  private readonly alikePages = new AlikePagesIndex();
  /** One for each site. */
  private readonly witnesses = new LRUCache<string, Witness>({ max: REMEMBERED_SITES });
  /** The texts that several URLs gave, by the attempts that are doubted for them. */
  private readonly sharedTexts = new Map<number, AlikePages>();
  /** Texts that were still being given after the network had passed a test. */
  private readonly genuineTexts = new WeakSet<AlikePages>();
  private suspects: Suspect[] = [];
  /** Many portals answer only for http sites, and leave the https ones silent. */
  private readonly silentSites = new Set<string>();

  constructor(private readonly options: InterceptionOptions) {
    for (const url of options.matchedEarlier) this.witnesses.set(siteOf(url), { url, isOld: true });
  }

  /** Returns the attempts to doubt: none, or this one and any earlier ones that now turn out to be like it. */
  observe(attempt: QueuedAttempt, { previous }: VisitRequest, visit: Visit): QueuedAttempt[] {
    const { url, verdict, document } = visit;
    // A document with no reply came from a source, as an abstract does.
    if (document && !visit.reply) return [];
    const site = siteOf(url);
    const alike = document instanceof Object ? this.alikePages.groupOf(document) : undefined;
    alike?.sites.add(site);
    alike?.urls.add(attempt.id);
    if (previous) alike?.earlierBodies.add(previous.payloadDigest);

    // A portal seldom satisfies a query, and one site often has several matching pages that differ only in a number.
    const isOwnSeries = this.options.hasQuery && verdict.outcome === 'match' && alike?.sites.size === 1;
    const isRepeated =
      alike !== undefined && alike.urls.size >= SEVERAL && !isOwnSeries && !this.genuineTexts.has(alike);
    const hasLostMatch =
      verdict.outcome === 'no-match' && document !== 'unchanged' && this.options.hasMatched(attempt.id);
    if (!isRepeated && !hasLostMatch && !isSuspectFailure(visit)) {
      alike?.undoubted.push(attempt);
      if (isRead(verdict.outcome) && !this.witnessAt(site)) this.witnesses.set(site, { url, alike });
      return [];
    }

    this.suspects.push({ url, site, verdict, alike });
    const earlier = isRepeated ? alike.undoubted.splice(0).map((each) => ({ ...each, pass: attempt.pass })) : [];
    const doubted = [attempt, ...earlier];
    if (alike) for (const each of doubted) this.sharedTexts.set(each.attempt, alike);
    return doubted;
  }

  unanswered(url: string): void {
    this.silentSites.add(siteOf(url));
  }

  /** Tests the network for the visits that were doubted since the last test. It sends no request without a cause. */
  async isIntercepted(): Promise<boolean> {
    const { suspects } = this;
    this.suspects = [];
    const silentSites = [...this.silentSites];
    this.silentSites.clear();
    if (!this.deservesTest(suspects, silentSites)) return false;
    const isOurs = (await this.askWitnesses(suspects)) ?? (await this.answerAlike(suspects, silentSites));
    if (isOurs) return true;
    for (const { alike, verdict } of suspects) if (alike && verdict.outcome === 'match') this.genuineTexts.add(alike);
    return false;
  }

  /**
   * What becomes of a doubted `no-match` once the network has passed its test, if other URLs gave the same text. A
   * portal may have come and gone before the test, so the URL is visited again. If several unrelated pages that used to
   * differ then still give one short text, it is the notice of a filter that blocks only some addresses.
   */
  review({ id, attempt, pass, outcome }: QueuedAttempt): Verdict | 'again' | undefined {
    const alike = this.sharedTexts.get(attempt);
    this.sharedTexts.delete(attempt);
    if (!alike || alike.urls.size < 2 || outcome === 'match') return undefined;
    const isOdd = alike.earlierBodies.size > 1 || (outcome === 'no-match' && alike.sites.size > 1);
    // Many sites share long documents, such as manuals. Fetching those twice is worth it only to avoid a false lapse.
    const isWorthIt = alike.textLength <= LONGEST_NOTICE || this.options.hasMatched(id);
    if (pass === 1) return isOdd && isWorthIt ? 'again' : undefined;
    const isNotice = alike.sites.size >= SEVERAL && alike.earlierBodies.size >= SEVERAL;
    return isNotice && outcome === 'no-match' && alike.textLength <= LONGEST_NOTICE ? failed('block-page') : undefined;
  }

  private witnessAt(site: string): Witness | undefined {
    const witness = this.witnesses.get(site);
    const alike = witness?.alike;
    // A text that other URLs gave too may be the portal's own.
    return alike && alike.urls.size > 1 && !this.genuineTexts.has(alike) ? undefined : witness;
  }

  private deservesTest(suspects: readonly Suspect[], silentSites: readonly string[]): boolean {
    const hasOnlyOrdinary = suspects.every(({ verdict }) => ORDINARY_ABSENCES.has(verdict.reason));
    const sites = new Set([...sitesOf(suspects), ...(hasOnlyOrdinary ? [] : silentSites)]);
    if (sites.size >= SEVERAL || suspects.some(({ alike }) => alike && alike.urls.size >= SEVERAL)) return true;
    const isUnusual = ({ verdict }: Suspect): boolean =>
      verdict.reason === 'stand-in' || (isLapse(verdict.outcome) && !ORDINARY_ABSENCES.has(verdict.reason));
    // With only one or two sites, a site that fails cannot be told from a network that does.
    return suspects.some(isUnusual) && new Set([...sites, ...this.witnesses.keys()]).size >= SEVERAL;
  }

  /** Whether the witnesses show that the fault is ours. Returns nothing if too few of them could be asked. */
  private async askWitnesses(suspects: readonly Suspect[]): Promise<boolean | undefined> {
    // A filter may block only some sites, so the sites that have just lapsed are asked first.
    const lapses = suspects.filter(({ verdict }) => isLapse(verdict.outcome));
    const unusual = lapses.filter(({ verdict }) => !ORDINARY_ABSENCES.has(verdict.reason));
    const lapsed = this.witnessesAt(sitesOf([...unusual, ...lapses]))
      .filter(({ isOld }) => !isOld)
      .slice(0, SEVERAL);
    // A portal does not stand between us and our own network, so a page from there shows nothing about the Internet.
    const isInternetInDoubt = suspects.some(({ url }) => !isNearby(url));
    const others = this.witnessesAt([...this.witnesses.keys()])
      .filter((witness) => !lapsed.includes(witness) && !(isInternetInDoubt && isNearby(witness.url)))
      .slice(0, SEVERAL);

    const [first, ...rest] = [...lapsed, ...others];
    if (!first) return undefined;
    const testimonies = [await this.ask(first)];
    if (testimonies[0] === 'read') return false;
    testimonies.push(...(await Promise.all(rest.map((witness) => this.ask(witness)))));

    const hasLapsed = (testimony: Testimony): boolean => testimony === 'lapsed' || testimony === 'replaced';
    if (testimonies.slice(0, lapsed.length).filter(hasLapsed).length >= SEVERAL) return true;
    if (testimonies.includes('read')) return false;
    const failures = testimonies.filter((testimony) => testimony !== 'not-asked');
    return failures.length >= 2 || failures.includes('replaced') ? true : undefined;
  }

  private witnessesAt(sites: Iterable<string>): Witness[] {
    return [...sites].flatMap((site) => this.witnessAt(site) ?? []);
  }

  private async ask(witness: Witness): Promise<Testimony> {
    const { verdict, document } = await this.options.visit(witness.url);
    if (document === 'unchanged') return 'read';
    const alike = document && this.alikePages.groupOf(document);
    if (alike && alike === witness.alike) return 'read';
    if (alike && alike.urls.size > 0 && !this.genuineTexts.has(alike)) return 'replaced';
    if (verdict.outcome === 'match') return 'read';
    if (verdict.reason === 'throttled') return 'not-asked';
    return isLapse(verdict.outcome) ? 'lapsed' : 'failed';
  }

  /** Whether several unrelated sites all give one answer, other than "not found", for an address that cannot exist. */
  private async answerAlike(suspects: readonly Suspect[], silentSites: readonly string[]): Promise<boolean> {
    // One text that satisfies the query, and that took the place of no different pages, is a mirror's.
    const isMirror = ({ verdict, alike }: Suspect): boolean =>
      this.options.hasQuery && verdict.outcome === 'match' && (alike?.earlierBodies.size ?? 0) <= 1;
    const unexplained = suspects.filter((each) => !ORDINARY_ABSENCES.has(each.verdict.reason) && !isMirror(each));
    const urls = [...new Map(unexplained.map(({ site, url }) => [site, url])).values()].slice(-MOST_MADE_UP_ADDRESSES);
    if (urls.length === 0 || new Set([...sitesOf(unexplained), ...silentSites]).size < SEVERAL) return false;

    const visits = await Promise.all(urls.map((url) => this.options.visit(siblingOf(url))));
    if (visits.some(({ verdict }) => ORDINARY_ABSENCES.has(verdict.reason))) return false;
    // A portal cannot answer for an https site without a false certificate, so that fits any page.
    const answers = visits.filter(({ verdict }) => verdict.reason !== 'tls');
    return new Set(await Promise.all(answers.map(signatureOf))).size <= 1;
  }
}
