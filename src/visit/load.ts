import { setImmediate } from 'node:timers/promises';
import type { Extractor } from '../extract/extractor.js';
import type { Allowance } from '../fetch/allowance.js';
import { Chain } from '../fetch/chain.js';
import type { Fetcher, VisitContext } from '../fetch/fetcher.js';
import type { NoReply } from '../fetch/no-reply.js';
import { MAX_ERROR_BYTES } from '../fetch/transfer.js';
import { decodeBody } from '../http/decode.js';
import { headerOf } from '../http/headers.js';
import { failureOfStatus } from '../model/failures.js';
import type { HttpExchange } from '../model/http.js';
import type { Hop, PreviousVersion } from '../model/visit.js';
import { digestOf } from '../system/digest.js';
import { endsEarly } from './completeness.js';
import { forwardingTarget } from './forwarding.js';
import { isWebPage, Served } from './served.js';
import { hasParkingCode } from './stand-ins/parking.js';
import { markShell } from './stand-ins/shells.js';
import { wallAt } from './stand-ins/walls.js';

/** What it takes to fetch and read a URL. */
export interface Loader {
  readonly fetcher: Fetcher;
  readonly extractor: Extractor;
  readonly maxBytes: number;
  readonly allowance?: () => Allowance;
  /** Gives a script-only page as its scripts leave it. */
  readonly renderer?: { render(served: Served, context: VisitContext): Promise<Served> };
}

/** What stands at the end of a URL's redirects, before it is judged. */
export type Loaded = { readonly finalUrl: string; readonly hops: readonly Hop[] } & (
  | { readonly kind: 'failure'; readonly failure: NoReply; readonly reply?: HttpExchange; readonly served?: Served }
  | { readonly kind: 'unchanged'; readonly reply: HttpExchange; readonly previous: PreviousVersion }
  | { readonly kind: 'read'; readonly reply: HttpExchange; readonly served: Served; readonly digest: string }
);

interface LoadOptions {
  /** A reply that is this version again is not read. */
  readonly previous?: PreviousVersion;
  /** Let the server answer 304 if it still has that version. */
  readonly conditional?: boolean;
}

const NO_DOCUMENT = { type: 'text', reader: 'none', text: '' } as const;

/** Follows every kind of redirect from `url`, and reads what is there. Walls and error statuses are failures. */
export async function load(
  loader: Loader,
  url: string,
  context: VisitContext,
  options: LoadOptions = {},
): Promise<Loaded> {
  const chain = new Chain(url);
  for (;;) {
    const loaded = await fetchAndRead(loader, chain, context, options);
    if (loaded.kind !== 'read') return loaded;
    const { served, reply, finalUrl, hops } = loaded;
    const failedWith = (failure: NoReply): Loaded => ({ kind: 'failure', failure, reply, finalUrl, hops });

    const target = forwardingTarget(served);
    const hasReloaded = target === chain.url && chain.cookie !== '';
    if (target && !hasReloaded && !hasParkingCode(served)) {
      const failure = await chain.advance(reply, target);
      if (failure) return failedWith(failure);
      continue;
    }
    if (served.document === NO_DOCUMENT) {
      return failedWith({ reason: served.cut ?? 'empty', detail: `HTTP ${reply.status}` });
    }
    if (!loader.renderer || served.document.shortfall !== 'script-only' || served.cut) return loaded;
    const rendered = await loader.renderer.render(served, context);
    const failure = failureOf(rendered);
    return failure ? failedWith(failure) : { ...loaded, served: rendered };
  }
}

/** Follows a chain to its next reply that is not a redirect by status, and reads that unless it is known already. */
async function fetchAndRead(
  loader: Loader,
  chain: Chain,
  context: VisitContext,
  { previous, conditional }: LoadOptions,
): Promise<Loaded> {
  const { fetcher, maxBytes } = loader;
  const allowance = loader.allowance?.();
  const conditions = previous && conditional ? conditionsOf(previous) : {};
  try {
    const reply = await chain.follow((url, cookie) => {
      // The next request may queue behind another to the same host, which may itself be waiting for memory. Holding
      // on to ours would then block both for ever.
      allowance?.release();
      const headers = url === previous?.finalUrl ? { ...cookie, ...conditions } : cookie;
      return fetcher.get(url, context, { headers, maxBytes, allowance });
    });
    const place = { finalUrl: chain.url, hops: chain.hops };
    if ('reason' in reply) return { kind: 'failure', failure: reply, ...place };
    await afterOtherReplies();

    const isKnown = chain.url === previous?.finalUrl;
    const isNotModified = reply.status === 304 && Object.keys(conditions).length > 0;
    const digest = digestOf(reply.body);
    const isSameBody = reply.status === 200 && !reply.truncated && digest === previous?.payloadDigest;
    if (isKnown && (isNotModified || (isSameBody && !headerOf(reply, 'refresh')))) {
      return { kind: 'unchanged', reply, previous, ...place };
    }
    const served = await read(loader, chain.url, reply, allowance);
    const failure = failureOf(served);
    if (failure) return { kind: 'failure', failure, reply, served, ...place };
    return { kind: 'read', reply, served, digest, ...place };
  } finally {
    allowance?.release();
  }
}

/** A validator that cannot be sent back as it came is left out. */
function conditionsOf({ etag, lastModified }: PreviousVersion): Record<string, string> {
  const isFit = (value: string | undefined): value is string => /^[ -~\x80-\xff]{1,1000}$/.test(value ?? '');
  return {
    ...(isFit(etag) && { 'If-None-Match': etag }),
    ...(isFit(lastModified) && { 'If-Modified-Since': lastModified }),
  };
}

let turnEnd: Promise<void> | undefined;

/**
 * Resolves for all its callers at once, when the event loop has taken in every reply that is ready. Those replies then
 * go through each step side by side, while its code is in the processor's cache. A busy round needs a fifth less CPU.
 */
function afterOtherReplies(): Promise<void> {
  return (turnEnd ??= setImmediate().then(() => (turnEnd = undefined)));
}

async function read(loader: Loader, url: string, reply: HttpExchange, allowance?: Allowance): Promise<Served> {
  const isError = reply.status >= 300;
  const decoded = await decodeBody(reply, isError ? MAX_ERROR_BYTES : loader.maxBytes, allowance);
  const { bytes } = decoded;
  if (bytes.length === 0) return new Served({ url, reply, cut: decoded.cut }, { bytes }, NO_DOCUMENT);
  const body = { bytes, contentType: headerOf(reply, 'content-type'), name: url.replace(/\?.*/s, '') };
  const document = await loader.extractor.extract(body);
  const cut = decoded.cut ?? (endsEarly(reply, bytes, document.type) ? 'cut-off' : undefined);
  const served = new Served({ url, reply, cut }, body, document);
  if (!isError) served.document = markShell(served);
  return served;
}

function failureOf(served: Served): NoReply | undefined {
  const wall = isWebPage(served.document) ? wallAt(served) : undefined;
  if (wall) return { reason: 'bot-wall', detail: wall };
  const reason = failureOfStatus(served.reply.status);
  return reason && { reason, detail: `HTTP ${served.reply.status}` };
}
