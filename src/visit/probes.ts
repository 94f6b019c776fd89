import { hash } from 'node:crypto';
import { Cache } from '../fetch/cache.js';
import type { Trip } from '../fetch/fetcher.js';
import { headerOf } from '../http/headers.js';
import { Memo, type Remembered } from '../fetch/memo.js';
import type { NoReply } from '../fetch/no-reply.js';
import type { Clock } from '../system/clock.js';
import { HOUR } from '../system/duration.js';
import { FAILURES } from '../model/failures.js';
import { identify } from '../model/url.js';
import { siblingOf } from './addresses.js';
import type { Portrait } from './likeness.js';
import { load, type Arrival, type Loader } from './load.js';
import type { Page } from './page.js';

/** What a made-up address gave: an honest error, a page as if it existed, or nothing to go by. */
export type Probe =
  | (Portrait & { readonly kind: 'error' })
  | { readonly kind: 'unsettled'; readonly failure: NoReply }
  | (Portrait & { readonly kind: 'page'; readonly asked: string; readonly canonical?: string; readonly etag?: string });

const MAX_PROBE_BYTES = 2 * 1024 * 1024;
const REMEMBERED_PAGES = 10_000;
const MEMO_BYTES = 16 * 1024 * 1024;

/** Failures that say nothing of how a site treats a missing page. Silence is not one, since it costs too much to repeat. */
const isPassing = ({ failure, reply }: Arrival & { kind: 'failure' }): boolean =>
  failure.reason === 'reset' || failure.reason === 'refused' || reply?.status === 503;

export const portraitOf = ({ url, document }: Page): Portrait => ({
  url,
  title: document.title ?? '',
  text: document.text,
});

/** Asks for addresses that cannot exist, to learn what a site does when a page is missing. */
export class Probes {
  private readonly byAddress: Memo<Probe>;
  private readonly byOrigin: Memo<Probe>;
  private readonly seen = new Cache<string>(REMEMBERED_PAGES);
  private readonly loader: Loader;
  private readonly failureLifetime: number;

  constructor(loader: Loader, clock: Clock, failureLifetime: number) {
    // Other visits wait for a probe, so it must never wait for their memory.
    this.loader = { ...loader, maxBytes: Math.min(loader.maxBytes, MAX_PROBE_BYTES), allowance: undefined };
    this.byAddress = new Memo(MEMO_BYTES, clock);
    this.byOrigin = new Memo(MEMO_BYTES, clock);
    this.failureLifetime = failureLifetime;
  }

  async at(madeUp: string, trip: Trip): Promise<Probe> {
    return this.byAddress.get(madeUp, async () => this.remembered(await this.ask(madeUp, trip)));
  }

  /** The probe that stands for all of a URL's origin: the sibling of the first URL that needed one. */
  async ofOrigin(url: string, trip: Trip): Promise<Probe> {
    return this.byOrigin.get(new URL(url).origin, async () => this.remembered(await this.at(siblingOf(url), trip)));
  }

  /** Whether another URL of the origin has lately given what seems the same page, as a folder's error page would. */
  hasTwin({ url, document }: Page): boolean {
    const key = `${new URL(url).origin} ${document.text.length} ${document.title?.slice(0, 100)}`;
    const digest = hash('sha1', key, 'base64');
    const twin = this.seen.get(digest);
    if (twin === undefined) this.seen.set(digest, url);
    return twin !== undefined && twin !== url;
  }

  private remembered(value: Probe): Remembered<Probe> {
    // A 403 or a wall for made-up addresses is a habit, and not worth meeting twice.
    const mayPass =
      value.kind === 'unsettled' && !/^(forbidden|sign-in|bot-wall|robots|empty)$/.test(value.failure.reason);
    const bytes = value.kind === 'unsettled' ? 0 : 2 * value.text.length;
    return { value, bytes, lifetime: mayPass ? this.failureLifetime : HOUR };
  }

  private async ask(asked: string, trip: Trip): Promise<Probe> {
    const arrival = await load(this.loader, asked, trip);
    if (arrival.kind === 'failure' && (FAILURES[arrival.failure.reason].outcome === 'unknown' || isPassing(arrival))) {
      return { kind: 'unsettled', failure: arrival.failure };
    }
    const page = arrival.kind === 'unchanged' ? undefined : arrival.page;
    const portrait = page ? portraitOf(page) : { url: asked, title: '', text: '' };
    if (arrival.kind !== 'page') return { ...portrait, kind: 'error' };
    const { canonical } = arrival.page.document;
    const etag = headerOf(arrival.reply, 'etag');
    return { ...portrait, kind: 'page', asked, etag, canonical: canonical && identify(canonical, arrival.finalUrl) };
  }
}
