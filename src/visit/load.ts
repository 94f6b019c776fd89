import type { Extractor } from '../extract/extractor.js';
import type { Allowance } from '../fetch/allowance.js';
import { Chain } from '../fetch/chain.js';
import { decodeBody } from '../http/decode.js';
import type { Fetcher, Trip } from '../fetch/fetcher.js';
import { headerOf } from '../http/headers.js';
import type { NoReply } from '../fetch/no-reply.js';
import { MAX_ERROR_BYTES } from '../fetch/transfer.js';
import { digestOf } from '../system/digest.js';
import type { HttpExchange } from '../model/http.js';
import type { Hop, VisitRequest } from '../model/visit.js';
import { endsEarly } from './completeness.js';
import { isWebPage, markupOf, type Page } from './page.js';
import { refreshTarget } from './refresh.js';
import { failureOfStatus } from './status.js';
import { together } from './together.js';
import { wallAt } from './walls.js';

/** What it takes to turn a URL into a page. */
export interface Loader {
  readonly fetcher: Fetcher;
  readonly extractor: Extractor;
  readonly maxBytes: number;
  readonly allowance?: () => Allowance;
  /** Gives a script-only page as its scripts leave it. */
  readonly renderer?: { render(page: Page, trip: Trip): Promise<Page> };
}

type Ending =
  | { readonly kind: 'failure'; readonly failure: NoReply; readonly reply?: HttpExchange; readonly page?: Page }
  | { readonly kind: 'unchanged'; readonly reply: HttpExchange; readonly previous: NonNullable<Previous> }
  | { readonly kind: 'page'; readonly reply: HttpExchange; readonly page: Page; readonly digest: string };

/** What stands at the end of a URL's redirects. */
export type Arrival = Ending & { readonly finalUrl: string; readonly hops: readonly Hop[] };

type Previous = VisitRequest['previous'];

const NO_DOCUMENT = { type: 'text', reader: 'none', text: '' } as const;

/** A validator that cannot be sent back as it came is left out. */
function conditionsOf({ etag, lastModified }: NonNullable<Previous>): Record<string, string> {
  const isFit = (value: string | undefined): value is string => /^[ -~\x80-\xff]{1,1000}$/.test(value ?? '');
  return {
    ...(isFit(etag) && { 'If-None-Match': etag }),
    ...(isFit(lastModified) && { 'If-Modified-Since': lastModified }),
  };
}

async function read(loader: Loader, url: string, reply: HttpExchange, allowance?: Allowance): Promise<Page> {
  const isError = reply.status >= 300;
  const { bytes, cut } = await decodeBody(reply, isError ? MAX_ERROR_BYTES : loader.maxBytes, allowance);
  if (bytes.length === 0) return { url, reply, document: NO_DOCUMENT, cut, markup: '' };
  const contentType = headerOf(reply, 'content-type');
  const document = await loader.extractor.extract({ bytes, contentType, name: url.replace(/\?.*/s, '') });
  const markup = markupOf(bytes, document);
  return { url, reply, document, markup, cut: cut ?? (endsEarly(reply, bytes, document.type) ? 'cut-off' : undefined) };
}

function failureOf(page: Page): NoReply | undefined {
  const wall = isWebPage(page.document) ? wallAt(page) : undefined;
  if (wall) return { reason: 'bot-wall', detail: wall };
  const reason = failureOfStatus(page.reply.status);
  return reason && { reason, detail: `HTTP ${page.reply.status}` };
}

/** Follows a chain to its next reply that is not a redirect by status, and reads that unless it is known already. */
async function step(
  loader: Loader,
  chain: Chain,
  trip: Trip,
  previous: Previous,
  conditional: boolean,
): Promise<Ending> {
  const { fetcher, maxBytes } = loader;
  const allowance = loader.allowance?.();
  const conditions = previous && conditional ? conditionsOf(previous) : {};
  try {
    const reply = await chain.follow((url, cookie) => {
      // Whoever holds memory must not wait for a host's turn, since the turn may be waiting for memory.
      allowance?.release();
      const headers = url === previous?.finalUrl ? { ...cookie, ...conditions } : cookie;
      return fetcher.get(url, trip, { headers, maxBytes, allowance });
    });
    if ('reason' in reply) return { kind: 'failure', failure: reply };
    await together();
    const isKnown = chain.url === previous?.finalUrl;
    if (isKnown && reply.status === 304 && Object.keys(conditions).length > 0)
      return { kind: 'unchanged', reply, previous };
    const digest = digestOf(reply.body);
    const isSame = isKnown && reply.status === 200 && !reply.truncated && digest === previous.payloadDigest;
    if (isSame && !headerOf(reply, 'refresh')) return { kind: 'unchanged', reply, previous };
    const page = await read(loader, chain.url, reply, allowance);
    const failure = failureOf(page);
    return failure ? { kind: 'failure', failure, reply, page } : { kind: 'page', reply, page, digest };
  } finally {
    allowance?.release();
  }
}

/** Follows every kind of redirect from `url`, and reads what is there. Walls and error statuses are failures. */
export async function load(
  loader: Loader,
  url: string,
  trip: Trip,
  previous?: Previous,
  conditional = true,
): Promise<Arrival> {
  const chain = new Chain(url);
  const arrive = (ending: Ending): Arrival => ({ ...ending, finalUrl: chain.url, hops: chain.hops });
  for (;;) {
    const ending = await step(loader, chain, trip, previous, conditional);
    if (ending.kind !== 'page') return arrive(ending);
    const { page, reply } = ending;
    const target = refreshTarget(page);
    if (target && !(target === chain.url && chain.cookie)) {
      const failure = await chain.advance(reply, target);
      if (failure) return arrive({ kind: 'failure', failure, reply });
      continue;
    }
    if (page.document === NO_DOCUMENT) {
      return arrive({
        kind: 'failure',
        failure: { reason: page.cut ?? 'empty', detail: `HTTP ${reply.status}` },
        reply,
      });
    }
    if (!loader.renderer || page.document.shortfall !== 'script-only' || page.cut) return arrive(ending);
    const rendered = await loader.renderer.render(page, trip);
    const failure = failureOf(rendered);
    return arrive(failure ? { kind: 'failure', failure, reply } : { ...ending, page: rendered });
  }
}
