// A visit fetches, reads and judges one URL once, and its result is a `Visit`. The archive stores that as an attempt.
//
// A `Visitor` (this file) visits the Web, and a `Replayer` (replayer.ts) a record of it. Both call visit-url.ts, which
// has two steps. First load.ts follows the redirects and reads the reply, and gives a `Loaded`. Then that is judged:
// stand-ins/ tells whether it is the document at all, and judge.ts tests it against the query. render/ runs a page's
// scripts if the topic asks for that, and check.ts judges single documents outside any round.
import { setMaxListeners } from 'node:events';
import { createExtractor } from '../extract/extractor.js';
import type { Reader } from '../model/reader.js';
import { shareMemory } from '../fetch/allowance.js';
import { Chain } from '../fetch/chain.js';
import { createHttpClient, type HttpClientOptions } from '../fetch/client.js';
import { decodeBody } from '../http/decode.js';
import type { VisitContext } from '../fetch/fetcher.js';
import { failureLifetime, type Pace } from '../fetch/pace.js';
import { PoliteFetcher } from '../fetch/polite.js';
import { SECOND } from '../system/duration.js';
import type { HttpExchange } from '../model/http.js';
import { identify } from '../model/url.js';
import type { Visit, VisitRequest, VisitSettings } from '../model/visit.js';
import { matcherFor } from '../query/match.js';
import { visitUrl, type VisitParts } from './visit-url.js';
import { SiteEvidence } from './stand-ins/site-evidence.js';
import { Renderer } from './render/renderer.js';

export interface VisitorOptions extends HttpClientOptions {
  readonly readers?: readonly Reader[];
  readonly signal?: AbortSignal;
}

export type HostPace = Pick<Pace, 'readyAt' | 'pause' | 'adopt'>;

export interface Download {
  /** Present if the file came whole. A file that is itself compressed, such as `sitemap.xml.gz`, may still be so. */
  readonly bytes?: Uint8Array;
  /** The server has no such file, or none for us. */
  readonly absent?: boolean;
  readonly exchanges: HttpExchange[];
}

/**
 * Visits URLs on the Web. It remembers each host's robots.txt, pace and made-up addresses, so make one for each round.
 */
export interface Visitor {
  /** Rejects only on abort. */
  visit(request: VisitRequest, onRequest?: VisitContext['onRequest']): Promise<Visit>;
  /** The one place where a host's pause is kept. */
  paceOf(host: string): HostPace;
  /** Whether anything answers at an origin right now. It sends one HEAD request, and remembers nothing. */
  reach(origin: string, options?: { readonly allowPrivate?: boolean }): Promise<boolean>;
  /**
   * A file that is not to be judged, such as a sitemap, fetched with the same politeness as a page unless it was
   * `kept`.
   */
  download(url: string, kept?: (url: string) => HttpExchange | undefined): Promise<Download>;
  close(): Promise<void>;
}

const BYTES_IN_FLIGHT = 16 * 1024 * 1024;
const REACH_TIMEOUT = 10 * SECOND;

/** Whether asking again would give the same reply. */
const isSettled = ({ status, truncated }: HttpExchange): boolean =>
  !truncated && status < 500 && status !== 408 && status !== 429;

/** Throws an `InputError` if the query or a proxy setting is bad, or if rendering is on and Chromium is missing. */
export function createVisitor(settings: VisitSettings, options: VisitorOptions): Visitor {
  const { clock, readers } = options;
  const { maxBytes, timeout } = settings.fetch;
  const matcher = matcherFor(settings);
  const client = createHttpClient(options);
  const closing = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, closing.signal]) : closing.signal;
  setMaxListeners(0, signal);
  const fetcher = new PoliteFetcher(client, settings.fetch, clock, signal);
  const extractor = createExtractor({ ocr: settings.ocr, readers, env: options.env });
  const renderer = settings.render ? new Renderer(fetcher, extractor, settings.fetch, options.env) : undefined;
  const loader = { fetcher, extractor, maxBytes, allowance: shareMemory(BYTES_IN_FLIGHT), renderer };
  const site = new SiteEvidence(loader, clock, {
    failureLifetime: failureLifetime(settings.fetch),
    madeUpAddresses: 'costly',
  });
  const parts: VisitParts = { loader, site, matcher, isFatal: () => signal.aborted };

  return {
    async visit(request, onRequest) {
      const visit = await visitUrl(parts, request, onRequest);
      // A reader that was stopped midway gives a shortfall, which is no fact about the page.
      signal.throwIfAborted();
      return { ...visit, at: clock.now() };
    },

    paceOf: (host) => fetcher.paceOf(host),

    async reach(origin, { allowPrivate = true } = {}) {
      const url = identify('/robots.txt', origin) ?? origin;
      const request = { url, method: 'HEAD', timeout: Math.min(timeout, REACH_TIMEOUT), maxBytes: 0, allowPrivate };
      const limit = AbortSignal.timeout(REACH_TIMEOUT + SECOND);
      const result = await client.send({ ...request, signal: AbortSignal.any([signal, limit]) }).catch(() => undefined);
      signal.throwIfAborted();
      if (!result) return false;
      // A bad certificate is no sign of the Web: a captive portal shows one for every host.
      if ('reason' in result) return result.reason === 'malformed-reply';
      const isProxied = result.address === undefined;
      return !(isProxied && result.status >= 502 && result.status <= 504);
    },

    async download(address, kept) {
      const context: VisitContext = { exchanges: [] };
      const start = identify(address);
      if (!start) return context;
      const reply = await new Chain(start).follow(async (url, headers) => {
        const earlier = headers.Cookie ? undefined : kept?.(url);
        return earlier && isSettled(earlier) ? earlier : fetcher.get(url, context, { headers, maxBytes });
      });
      if ('reason' in reply)
        return { ...context, absent: reply.reason === 'robots' || reply.reason === 'redirect-loop' };
      if (reply.status !== 200) return { ...context, absent: isSettled(reply) };
      const { bytes, cut } = await decodeBody(reply, maxBytes);
      return cut ? context : { ...context, bytes };
    },

    async close() {
      closing.abort(new Error('The visitor was closed.'));
      client.close();
      await Promise.all([extractor.close(), renderer?.close()]);
    },
  };
}
