import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { VisitContext } from '../../fetch/fetcher.js';
import { Memo, type Remembered } from '../../fetch/memo.js';
import type { NoReply } from '../../fetch/no-reply.js';
import { headerOf } from '../../http/headers.js';
import { FAILURES } from '../../model/failures.js';
import { failed, type Verdict } from '../../model/outcome.js';
import { identify } from '../../model/url.js';
import type { Clock } from '../../system/clock.js';
import { HOUR } from '../../system/duration.js';
import { load, type Loaded, type Loader } from '../load.js';
import type { Served } from '../served.js';
import { siblingOf } from './addresses.js';
import { wordingOf, type Wording } from './likeness.js';

interface Success extends Wording {
  readonly kind: 'success';
  readonly asked: string;
  readonly canonical?: string;
  readonly etag?: string;
}

/** What another address on the site gave: an honest error, a success, or nothing to go by. */
export type SiteAnswer = { readonly at?: number } & (
  | Success
  | (Wording & { readonly kind: 'error'; readonly status?: number })
  | { readonly kind: 'unsettled'; readonly failure: NoReply }
);

interface SiteEvidenceOptions {
  /** For how long a failure that may pass is remembered. */
  readonly failureLifetime: number;
  /** On the Web each costs a request, in our own record they are `free`, and a web archive has `none`. */
  readonly madeUpAddresses: 'costly' | 'free' | 'none';
}

const MAX_BYTES = 2 * 1024 * 1024;
const REMEMBERED_PAGES = 10_000;
const MEMO_BYTES = 16 * 1024 * 1024;
const NOT_ASKED: SiteAnswer = { kind: 'unsettled', failure: { reason: 'not-checked', detail: 'it cannot be asked' } };

/** Whether a failure shows how the site treats an address. Silence is taken to, since it costs too much to repeat. */
function isSitesAnswer({ failure, reply }: Loaded & { kind: 'failure' }): boolean {
  const isPassing = failure.reason === 'reset' || failure.reason === 'refused' || reply?.status === 503;
  return FAILURES[failure.reason].outcome === 'inaccessible' && !isPassing;
}

/** An answer that could not be had just now leaves a suspect page unknown, to be tried again. */
export function doubtFrom(answer: SiteAnswer): Verdict | undefined {
  if (answer.kind !== 'unsettled' || !FAILURES[answer.failure.reason].transient) return undefined;
  const { reason, detail } = answer.failure;
  return failed(reason, `the page may be a stand-in, and the request to test that failed: ${detail}`);
}

/** Asks a site for made-up addresses and for its root, to compare a reply with them. Each is asked for once. */
export class SiteEvidence {
  private readonly byAddress: Memo<SiteAnswer>;
  private readonly byOrigin: Memo<SiteAnswer>;
  private readonly seen = new LRUCache<string, string>({ max: REMEMBERED_PAGES });
  private readonly loader: Loader;

  constructor(
    loader: Loader,
    clock: Clock,
    readonly options: SiteEvidenceOptions,
  ) {
    // Other visits wait for these answers while they hold memory, so the requests must not wait for memory in turn.
    this.loader = { ...loader, maxBytes: Math.min(loader.maxBytes, MAX_BYTES), allowance: undefined };
    this.byAddress = new Memo(MEMO_BYTES, clock);
    this.byOrigin = new Memo(MEMO_BYTES, clock);
  }

  async madeUp(address: string, context: VisitContext): Promise<SiteAnswer> {
    return this.options.madeUpAddresses === 'none' ? NOT_ASKED : this.answerAt(address, context);
  }

  /** The made-up address that stands for all of a URL's origin: the sibling of the first URL that needed one. */
  madeUpOfOrigin(url: string, context: VisitContext): Promise<SiteAnswer> {
    const ask = async (): Promise<Remembered<SiteAnswer>> =>
      this.remembered(await this.madeUp(siblingOf(url), context));
    return this.byOrigin.get(new URL(url).origin, ask);
  }

  /** The root of a URL's origin. It is asked for again if the answer that we have is from before `since`. */
  async root(url: string, context: VisitContext, since = -Infinity): Promise<SiteAnswer> {
    const address = new URL('/', url).href;
    const known = await this.answerAt(address, context);
    if (this.options.madeUpAddresses === 'none' || (known.at ?? Infinity) >= since) return known;
    this.byAddress.forget(address);
    return this.answerAt(address, context);
  }

  /** Whether another URL of the origin has lately given what seems the same page, as a folder's error page would. */
  hasTwin({ url, document }: Served): boolean {
    const key = `${new URL(url).origin} ${document.text.length} ${document.title?.slice(0, 100)}`;
    const digest = hash('sha1', key, 'base64');
    const twin = this.seen.get(digest);
    if (twin === undefined) this.seen.set(digest, url);
    return twin !== undefined && twin !== url;
  }

  private answerAt(address: string, context: VisitContext): Promise<SiteAnswer> {
    return this.byAddress.get(address, async () => this.remembered(await this.ask(address, context)));
  }

  private remembered(value: SiteAnswer): Remembered<SiteAnswer> {
    if (value.kind !== 'unsettled') return { value, bytes: 2 * value.text.length, lifetime: HOUR };
    return { value, lifetime: FAILURES[value.failure.reason].persistent ? HOUR : this.options.failureLifetime };
  }

  private async ask(asked: string, context: VisitContext): Promise<SiteAnswer> {
    const loaded = await load(this.loader, asked, context);
    if (loaded.kind === 'failure' && !isSitesAnswer(loaded)) return { kind: 'unsettled', failure: loaded.failure };
    const served = loaded.kind === 'unchanged' ? undefined : loaded.served;
    const wording = served ? wordingOf(served) : { url: asked, title: '', text: '' };
    const at = loaded.reply?.at;
    if (loaded.kind !== 'read') return { ...wording, kind: 'error', at, status: loaded.reply?.status };
    const written = loaded.served.document.canonical;
    const canonical = written && identify(written, loaded.finalUrl);
    return { ...wording, kind: 'success', at, asked, canonical, etag: headerOf(loaded.reply, 'etag') };
  }
}
