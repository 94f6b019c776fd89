import { captureKeyOf } from '../../model/capture.js';
import { siteOf, withoutTracking } from '../../model/url.js';
import { addTo } from '../../system/maps.js';

export interface Bounds {
  readonly seeds: readonly string[];
  readonly maxPages: number;
  readonly include: readonly string[];
  readonly exclude: readonly string[];
}

/** Longer addresses come from relative links that add to the path at every step. */
const LONGEST_URL = 2000;
/** Files that are neither pages nor documents. */
const MEDIA =
  /\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|mp[34]|m4[av]|ogg|wav|flac|webm|avi|mov|mkv|wmv|mpe?g|css|js|woff2?|ttf|exe|msi|dmg|apk|iso|deb|rpm)$/i;

/** Crawlers fetch these on every site, though no link leads to them. */
const FOR_ROBOTS =
  /^https?:\/\/[^/]+\/(?:(?:robots|ads|app-ads|humans)\.txt$|sitemap[^/]*\.xml|\.well-known\/|cdn-cgi\/)/i;

const hostKey = ({ host }: URL): string => host.replace(/^www\./, '');

/** Decides which URLs belong to a crawl, and takes each once. It holds no more than the limit allows. */
export class Frontier {
  /** The hosts on which a URL was left out because `maxPages` was reached. */
  readonly overflowing = new Set<string>();
  /** The URLs taken on each host of the crawl. */
  private readonly counts = new Map<string, number>();
  private readonly taken = new Set<string>();
  private readonly loggedOn = new Map<string, number>();

  /** `logged` are the URLs that this round's crawl took before it was interrupted. They keep their places. */
  constructor(
    private readonly bounds: Bounds,
    private readonly logged: ReadonlySet<string>,
  ) {
    for (const url of logged) {
      const host = hostKey(new URL(url));
      addTo(this.loggedOn, host);
    }
    for (const seed of bounds.seeds) this.addHost(seed);
  }

  get isFull(): boolean {
    return this.overflowing.size === this.counts.size;
  }

  isWithin(url: string): boolean {
    return this.counts.has(hostKey(new URL(url)));
  }

  /**
   * Follows a seed's redirect within its own site. A seed that has moved to a blog platform must not add all of that.
   */
  follow(seed: string, finalUrl: string): void {
    if (siteOf(seed) === siteOf(finalUrl)) this.addHost(finalUrl);
  }

  /** Takes a seed, whatever the rules say. */
  addSeed(seed: string): void {
    const host = hostKey(new URL(seed));
    if (!this.logged.has(seed)) addTo(this.counts, host);
    this.taken.add(seed);
  }

  /** The address at which to visit a link's target, if it belongs to the crawl and is not yet taken. */
  wanted(link: string): string | undefined {
    if (this.taken.has(link)) return undefined;
    // With a session's id in its links, a site would seem to have new pages at every visit.
    const url = withoutTracking(link);
    const { include, exclude } = this.bounds;
    const has = (part: string): boolean => url.includes(part);
    if (this.taken.has(url) || url.length > LONGEST_URL) return undefined;
    if (exclude.some(has) || (include.length > 0 && !include.some(has))) return undefined;
    const parsed = new URL(url);
    return this.counts.has(hostKey(parsed)) && !MEDIA.test(parsed.pathname) ? url : undefined;
  }

  /** Those of these links that are wanted and have room. */
  take(links: Iterable<string>): string[] {
    const urls: string[] = [];
    for (const link of links) {
      const url = this.wanted(link);
      if (url === undefined || !(this.logged.has(url) || this.makeRoom(url))) continue;
      this.taken.add(url);
      urls.push(url);
    }
    return urls;
  }

  private makeRoom(url: string): boolean {
    const host = hostKey(new URL(url));
    const count = this.counts.get(host) ?? 0;
    if (count < this.bounds.maxPages) this.counts.set(host, count + 1);
    else this.overflowing.add(host);
    return count < this.bounds.maxPages;
  }

  private addHost(url: string): void {
    const host = hostKey(new URL(url));
    if (!this.counts.has(host)) this.counts.set(host, this.loggedOn.get(host) ?? 0);
  }
}

/** Whether a URL that a web archive lists is one that the crawl would take, if a link led to it. */
export function pageTestFor(bounds: Bounds): (url: string) => boolean {
  const frontier = new Frontier(bounds, new Set());
  const seeds = new Set(bounds.seeds.map(captureKeyOf));
  return (url) => seeds.has(captureKeyOf(url)) || (frontier.wanted(url) !== undefined && !FOR_ROBOTS.test(url));
}
