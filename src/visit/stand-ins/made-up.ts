import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { VisitContext } from '../../fetch/fetcher.js';
import { Memo, type Remembered } from '../../fetch/memo.js';
import type { NoReply } from '../../fetch/no-reply.js';
import { headerOf } from '../../http/headers.js';
import { FAILURES } from '../../model/failures.js';
import { identify } from '../../model/url.js';
import type { Clock } from '../../system/clock.js';
import { HOUR } from '../../system/duration.js';
import { load, type Loaded, type Loader } from '../load.js';
import type { Served } from '../served.js';
import { siblingOf } from './addresses.js';
import { wordingOf, type Wording } from './likeness.js';

/** What a made-up address gave: an honest error, a success as if it existed, or nothing to go by. */
export type MadeUpAnswer =
  | (Wording & { readonly kind: 'error' })
  | (Wording & {
      readonly kind: 'success';
      readonly asked: string;
      readonly canonical?: string;
      readonly etag?: string;
    })
  | { readonly kind: 'unsettled'; readonly failure: NoReply };

const MAX_BYTES = 2 * 1024 * 1024;
const REMEMBERED_PAGES = 10_000;
const MEMO_BYTES = 16 * 1024 * 1024;

/** Whether a failure shows how the site treats a missing page. Silence is taken to, since it costs too much to repeat. */
function isSitesAnswer({ failure, reply }: Loaded & { kind: 'failure' }): boolean {
  const isPassing = failure.reason === 'reset' || failure.reason === 'refused' || reply?.status === 503;
  return FAILURES[failure.reason].outcome === 'inaccessible' && !isPassing;
}

/** Asks for addresses that cannot exist, to learn what a site does when a page is missing. */
export class MadeUpAddresses {
  private readonly byAddress: Memo<MadeUpAnswer>;
  private readonly byOrigin: Memo<MadeUpAnswer>;
  private readonly seen = new LRUCache<string, string>({ max: REMEMBERED_PAGES });
  private readonly loader: Loader;
  private readonly failureLifetime: number;
  /** Whether asking costs no request, as in a record. */
  readonly isFree: boolean;

  constructor(loader: Loader, clock: Clock, options: { readonly failureLifetime: number; readonly isFree: boolean }) {
    // Other visits wait for these answers while they hold memory, so the requests must not wait for memory in turn.
    this.loader = { ...loader, maxBytes: Math.min(loader.maxBytes, MAX_BYTES), allowance: undefined };
    this.byAddress = new Memo(MEMO_BYTES, clock);
    this.byOrigin = new Memo(MEMO_BYTES, clock);
    this.failureLifetime = options.failureLifetime;
    this.isFree = options.isFree;
  }

  at(address: string, context: VisitContext): Promise<MadeUpAnswer> {
    return this.byAddress.get(address, async () => this.remembered(await this.ask(address, context)));
  }

  /** The answer that stands for all of a URL's origin: that of the sibling of the first URL that needed one. */
  ofOrigin(url: string, context: VisitContext): Promise<MadeUpAnswer> {
    return this.byOrigin.get(new URL(url).origin, async () => this.remembered(await this.at(siblingOf(url), context)));
  }

  /** Whether another URL of the origin has lately given what seems the same page, as a folder's error page would. */
  hasTwin({ url, document }: Served): boolean {
    const key = `${new URL(url).origin} ${document.text.length} ${document.title?.slice(0, 100)}`;
    const digest = hash('sha1', key, 'base64');
    const twin = this.seen.get(digest);
    if (twin === undefined) this.seen.set(digest, url);
    return twin !== undefined && twin !== url;
  }

  private remembered(value: MadeUpAnswer): Remembered<MadeUpAnswer> {
    if (value.kind !== 'unsettled') return { value, bytes: 2 * value.text.length, lifetime: HOUR };
    return { value, lifetime: FAILURES[value.failure.reason].persistent ? HOUR : this.failureLifetime };
  }

  private async ask(asked: string, context: VisitContext): Promise<MadeUpAnswer> {
    const loaded = await load(this.loader, asked, context);
    if (loaded.kind === 'failure' && !isSitesAnswer(loaded)) return { kind: 'unsettled', failure: loaded.failure };
    const served = loaded.kind === 'unchanged' ? undefined : loaded.served;
    const wording = served ? wordingOf(served) : { url: asked, title: '', text: '' };
    if (loaded.kind !== 'read') return { ...wording, kind: 'error' };
    const written = loaded.served.document.canonical;
    const canonical = written && identify(written, loaded.finalUrl);
    return { ...wording, kind: 'success', asked, canonical, etag: headerOf(loaded.reply, 'etag') };
  }
}
