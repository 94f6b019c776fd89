import { createExtractor, type ExtractorOptions } from '../extract/extractor.js';
import type { Fetcher } from '../fetch/fetcher.js';
import { headerOf } from '../http/headers.js';
import type { HttpExchange } from '../model/http.js';
import { failed } from '../model/outcome.js';
import type { Visit, VisitRequest, VisitSettings } from '../model/visit.js';
import { matcherFor } from '../query/match.js';
import { systemClock } from '../system/clock.js';
import { TopictrailError } from '../system/errors.js';
import { SiteEvidence } from './stand-ins/site-evidence.js';
import { visitUrl, type VisitParts } from './visit-url.js';

/** Gives the last exchange recorded for a URL, with the body that a revisit record stands for. */
export type Recorded = (url: string) => Promise<HttpExchange | undefined>;

export interface ReplayerOptions extends Omit<ExtractorOptions, 'ocr'> {
  /** A web archive has none, so it is asked only for real addresses: redirects' targets, and a suspect page's root. */
  readonly hasMadeUpAddresses?: boolean;
}

export interface Replayer {
  /** The visit is dated by its reply; one with no record is dated 0. Rejects if `recorded` throws an error of ours. */
  visit(request: VisitRequest): Promise<Visit>;
  close(): Promise<void>;
}

const setsCookie = (reply: HttpExchange): boolean => headerOf(reply, 'set-cookie') !== undefined;

/** Other tools do not always mark a body that ended early. An encoded or chunked one shows it by itself. */
const isShort = (reply: HttpExchange): boolean =>
  reply.body.length < Number(headerOf(reply, 'content-length')) &&
  ['content-encoding', 'x-crawler-transfer-encoding'].every((name) => !headerOf(reply, name));

function fetcherOf(recorded: Recorded): Fetcher {
  return {
    async get(url, context) {
      const found = await recorded(url);
      if (!found) return { reason: 'not-checked', detail: `no record of ${url}` };
      const reply: HttpExchange = !found.truncated && isShort(found) ? { ...found, truncated: 'disconnect' } : found;
      context.exchanges.push(reply);
      return reply;
    },
  };
}

/** Judges recorded exchanges as a live visit would, with no network, no robots.txt and no rendering. */
export function createReplayer(
  settings: VisitSettings,
  recorded: Recorded,
  { readers, env, hasMadeUpAddresses = true }: ReplayerOptions,
): Replayer {
  const matcher = matcherFor(settings);
  const extractor = createExtractor({ ocr: settings.ocr, readers, env });
  const loader = { fetcher: fetcherOf(recorded), extractor, maxBytes: settings.fetch.maxBytes };
  const parts: VisitParts = {
    loader,
    matcher,
    site: new SiteEvidence(loader, systemClock, {
      failureLifetime: Infinity,
      madeUpAddresses: hasMadeUpAddresses ? 'free' : 'none',
    }),
    isFatal: (error) => error instanceof TopictrailError,
  };
  return {
    async visit(request) {
      const visit = await visitUrl(parts, request);
      const at = (visit.reply ?? visit.others.at(-1))?.at ?? 0;
      // A record keeps one reply for each URL, so it cannot show how a cookie would have ended the loop.
      const isUnsure = visit.verdict.reason === 'redirect-loop' && visit.others.some(setsCookie);
      const verdict = isUnsure ? failed('not-checked', 'the redirects depend on a cookie') : visit.verdict;
      return { ...visit, verdict, at };
    },
    close: () => extractor.close(),
  };
}
