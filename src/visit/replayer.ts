import { createExtractor, type ExtractorOptions } from '../extract/extractor.js';
import { headerOf } from '../http/headers.js';
import { createReplayFetcher, type Recorded } from '../fetch/replay.js';
import { systemClock } from '../system/clock.js';
import { TopictrailError } from '../system/errors.js';
import type { HttpExchange } from '../model/http.js';
import { failed } from '../model/outcome.js';
import type { Visit, VisitRequest, VisitSettings } from '../model/visit.js';
import { matcherFor } from '../query/match.js';
import { attempt } from './attempt.js';
import { Probes } from './probes.js';

export type { Recorded };

const setsCookie = (reply: HttpExchange): boolean => headerOf(reply, 'set-cookie') !== undefined;

export interface Replayer {
  /** The visit is dated by its reply; one with no record is dated 0. Rejects if `recorded` throws an error of ours. */
  visit(request: VisitRequest): Promise<Visit>;
  close(): Promise<void>;
}

/** Judges recorded exchanges as a live visit would, with no network, no robots.txt and no rendering. */
export function createReplayer(
  settings: VisitSettings,
  recorded: Recorded,
  { readers, env }: Omit<ExtractorOptions, 'ocr'>,
): Replayer {
  const matcher = matcherFor(settings);
  const extractor = createExtractor({ ocr: settings.ocr, readers, env });
  const loader = { fetcher: createReplayFetcher(recorded), extractor, maxBytes: settings.fetch.maxBytes };
  const examiner = { loader, matcher, probes: new Probes(loader, systemClock, Infinity), offline: true };
  return {
    async visit(request) {
      const visit = await attempt(examiner, request, (error) => error instanceof TopictrailError);
      const at = (visit.reply ?? visit.others.at(-1))?.at ?? 0;
      // A record keeps one reply for each URL, so it cannot show how a cookie would have ended the loop.
      const isUnsure = visit.verdict.reason === 'redirect-loop' && visit.others.some(setsCookie);
      const verdict = isUnsure ? failed('not-checked', 'the redirects depend on a cookie') : visit.verdict;
      return { ...visit, verdict, at };
    },
    close: () => extractor.close(),
  };
}
