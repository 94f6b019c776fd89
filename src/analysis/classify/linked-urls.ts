import { NEARLY_THE_SAME, similarity } from '../../content/similarity.js';
import type { StoredContents } from '../../content/stored.js';
import type { Observation, UrlHistory } from '../../model/facts.js';
import { isRead } from '../../model/outcome.js';
import { plainAddress, withoutTracking } from '../../model/url.js';
import { entryOf } from '../../system/maps.js';
import { DisjointSets, type Key } from './disjoint-sets.js';

/** Main contents less alike than this are not even versions of one document. */
const RELATED = 0.5;
/** Where many documents name one canonical URL by mistake, each is compared with only so many of them. */
const MOST_COMPARED = 8;

/** The document that a URL gave in one round. */
interface Held {
  readonly url: UrlHistory;
  /** The id of the URL at the end of its redirects. */
  readonly address: number;
  /** None in a round that came from a table. */
  readonly text: number | undefined;
  /** Its address, or else the canonical URL that it rightly names. */
  readonly destination: Key;
}

/** An imported export names the page of each URL, and has no texts to show it by. Its word is taken. */
const declaresPage = (seen: Observation | undefined): boolean =>
  seen?.text === undefined && seen?.canonical !== undefined;

/**
 * URLs that are linked, and which of them are one page. They are one if their last documents were at one address, or
 * name one canonical URL and are nearly the same, or if they differ only in tracking parameters. But URLs that held
 * different documents in one round are never one page.
 */
export class LinkedUrls {
  /** For a URL's id, the rounds in which a redirect from many documents to one lost its own. */
  readonly mergedAway = new Map<number, Set<number>>();
  /** For each URL, in each round. A document that is merged away is none. */
  private readonly held = new Map<UrlHistory, (Held | undefined)[]>();
  private readonly declared = new Map<UrlHistory, number>();
  private readonly similarities = new Map<string, number>();
  /** For each address, the last text that was read there. */
  private readonly textAt = new Map<number, number>();
  /** For each canonical URL, the texts that named it without being like its own. */
  private readonly claimants = new Map<number, number[]>();

  constructor(
    readonly urls: readonly UrlHistory[],
    private readonly contents: StoredContents,
  ) {
    for (const url of urls) {
      this.held.set(url, []);
      this.declared.set(url, url.history.findLast(declaresPage)?.canonical ?? url.id);
    }
    /** Where each URL that is merged away now leads. It stays lost while it leads there, even if it does so alone. */
    const lostTo = new Map<UrlHistory, Key>();
    let examined = new Set<string>();
    for (const t of urls[0]?.history.keys() ?? []) {
      const examinedBefore = examined;
      examined = new Set();
      for (const [destination, arrivals] of this.arrivalsIn(t)) {
        // The same arrivals as in the round before lose nothing more, which spares a long study the search.
        const key = `${destination} ${arrivals.map(({ url }) => url.id).join()}`;
        examined.add(key);
        for (const url of examinedBefore.has(key) ? [] : this.lostBy(arrivals, t)) lostTo.set(url, destination);
        for (const arrival of arrivals) {
          const { url } = arrival;
          if (lostTo.get(url) !== destination) lostTo.delete(url);
          if (lostTo.has(url)) entryOf(this.mergedAway, url.id, () => new Set()).add(t);
          else this.historyOf(url)[t] = arrival;
        }
      }
    }
  }

  /** Whether all that they ever gave was at one place. Most linked URLs are as plain as that. */
  get hasOneDestination(): boolean {
    const all = [...this.held.values()];
    const destination = all.find((history) => history.some(Boolean))?.find(Boolean)?.destination;
    return all.every((history) => history.every((held) => !held || held.destination === destination));
  }

  /** The ids of each page's URLs, in order, as the first `roundCount` rounds show them. */
  pagesAfter(roundCount: number): number[][] {
    const sets = new DisjointSets();
    for (const url of this.urls) {
      const last = this.historyOf(url).findLast((held, t) => held && t < roundCount);
      const keys = [withoutTracking(url.url), this.declared.get(url), last?.address, last?.destination];
      for (const key of keys) sets.join(url.id, key ?? url.id);
    }
    const byId = new Map(this.urls.map((url) => [url.id, url]));
    const joined = sets.groups().map((ids) => ids.flatMap((id) => byId.get(id) ?? []));
    const pages = joined.flatMap((urls) => this.keptApart(urls, roundCount));
    return pages.map((urls) => urls.map(({ id }) => id).sort((a, b) => a - b));
  }

  /** Where a URL led in a round, if it gave a document. */
  destinationOf(url: UrlHistory, t: number): Key | undefined {
    return this.historyOf(url)[t]?.destination;
  }

  private historyOf(url: UrlHistory): (Held | undefined)[] {
    return this.held.get(url) ?? [];
  }

  /** The documents of one round, by where they are. */
  private arrivalsIn(t: number): Map<Key, Held[]> {
    const read: { url: UrlHistory; seen: Observation; address: number }[] = [];
    for (const url of this.urls) {
      const seen = url.history[t];
      if (seen && isRead(seen.outcome)) read.push({ url, seen, address: seen.final ?? url.id });
    }
    for (const { seen, address } of read) if (seen.text !== undefined) this.textAt.set(address, seen.text);
    const arrivals = new Map<Key, Held[]>();
    for (const { url, seen, address } of read) {
      const ownAddress = declaresPage(seen) ? url.id : address;
      const destination = this.canonicalOf(seen) ?? ownAddress;
      entryOf(arrivals, destination, () => []).push({ url, address: ownAddress, text: seen.text, destination });
    }
    return arrivals;
  }

  /** A site may name its home page as canonical on every page, so the link counts only between like documents. */
  private canonicalOf({ canonical, text }: Observation): Key | undefined {
    if (canonical === undefined || text === undefined) return undefined;
    const isLike = (other: number): boolean => this.similarity(text, other) >= NEARLY_THE_SAME;
    const own = this.textAt.get(canonical);
    if (own !== undefined && isLike(own)) return canonical;
    const claimants = entryOf(this.claimants, canonical, () => []);
    const like = claimants.find(isLike);
    if (like === undefined && claimants.length < MOST_COMPARED) claimants.push(text);
    return `${canonical} with ${like ?? text}`;
  }

  /** Of the URLs that led to one document in round `t`, those that had held different ones, and lost them by it. */
  private lostBy(arrivals: readonly Held[], t: number): UrlHistory[] {
    const urls = arrivals.map(({ url }) => url);
    if (!this.heldDifferent(urls, t, 1)) return [];
    const lost = arrivals.filter((now) => {
      if (now.destination === now.url.id) return false;
      const own = this.historyOf(now.url).findLast((held) => held && held.destination !== now.destination);
      return own !== undefined && this.areDifferent(own, now, RELATED);
    });
    return lost.map(({ url }) => url);
  }

  /** Divides URLs into pages, none of which has two that held different documents. */
  private keptApart(urls: readonly UrlHistory[], roundCount: number): (readonly UrlHistory[])[] {
    if (!this.heldDifferent(urls, roundCount, NEARLY_THE_SAME)) return [urls];
    const variants = new Map<string, UrlHistory[]>();
    // Ids depend on which download ended first, so the order is that of the addresses.
    for (const url of urls.toSorted((a, b) => (a.url < b.url ? -1 : 1))) {
      entryOf(variants, withoutTracking(url.url), () => []).push(url);
    }
    const pages: UrlHistory[][] = [];
    for (const same of variants.values()) {
      const fits = (page: UrlHistory[]): boolean =>
        !this.heldDifferent([...page, ...same], roundCount, NEARLY_THE_SAME);
      const page = pages.slice(-MOST_COMPARED).find(fits);
      if (page) page.push(...same);
      else pages.push(same);
    }
    return pages;
  }

  /** Whether, in one of the first rounds, two of these URLs held documents that were less alike than `alike`. */
  private heldDifferent(urls: readonly UrlHistory[], roundCount: number, alike: number): boolean {
    for (let t = 0; urls.length > 1 && t < roundCount; t += 1) {
      let first: Held | undefined;
      for (const url of urls) {
        const held = this.historyOf(url)[t];
        if (!held) continue;
        first ??= held;
        if (first.destination !== held.destination && this.areDifferent(first, held, alike)) return true;
      }
    }
    return false;
  }

  private areDifferent(a: Held, b: Held, alike: number): boolean {
    const { facts } = this.contents;
    const first = withoutTracking(facts.url(a.address));
    const second = withoutTracking(facts.url(b.address));
    if (first === second && a.url !== b.url) return false;
    const isOneAddress = plainAddress(first) === plainAddress(second);
    if (a.text === undefined || b.text === undefined) {
      const isDeclaredOne = a.url !== b.url && this.declared.get(a.url) === this.declared.get(b.url);
      return !isOneAddress && !isDeclaredOne;
    }
    // A busy home page may differ between its http and its https download.
    return this.similarity(a.text, b.text) < (isOneAddress ? RELATED : alike);
  }

  private similarity(a: number, b: number): number {
    if (a === b) return 1;
    const { contents } = this;
    return entryOf(this.similarities, `${a} ${b}`, () => similarity(contents.mainText(a), contents.mainText(b)));
  }
}
