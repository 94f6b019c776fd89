import { setMaxListeners } from 'node:events';
import type { ArchiveWriter } from '../../archive/writer.js';
import type { RoundWriter } from '../../archive/round-writer.js';
import type { Judgements } from '../../model/judgements.js';
import { capabilitiesOf } from '../../model/search.js';
import type { Queue } from '../../archive/stores/queue.js';
import type { VisitSettings } from '../../model/visit.js';
import { matcherFor } from '../../query/match.js';
import { queryOf } from '../../query/parse.js';
import type { Source } from '../../sources/source.js';
import type { Topic } from '../../workspace/topic.js';
import type { Workspace } from '../../workspace/workspace.js';
import { createVisitor, type Visitor } from '../../visit/visitor.js';
import { AbstractJudge } from './abstracts.js';
import { localDispatcher, type Dispatcher, type LocalDispatcher } from './dispatcher.js';
import { Downloads } from './downloads.js';
import { InterceptionDetector, type InterceptionOptions } from './interception-detector.js';
import { searchForMoves } from './move-search.js';
import { OutageDetector } from './outage-detector.js';
import type { Progress } from '../progress.js';
import { Recorder } from './recorder.js';
import { Searching } from './searching.js';

/** How often work is committed and counts are reported. */
const TICK_INTERVAL = 500;
/** A resumed round looks among this many of its matches for pages with which to test the network. */
const MOST_EARLIER_MATCHES = 2000;

/** What a dispatcher is given for one round. The signal aborts when the round ends, for whatever reason. */
export interface DispatchContext {
  readonly workspace: Workspace;
  readonly settings: VisitSettings;
  readonly signal: AbortSignal;
  readonly report: (progress: Progress) => void;
  /** Makes visits in this process, whose network the round watches for outages. */
  readonly local: LocalDispatcher;
}

export interface CollectOptions {
  /** Stops the work. What was done is kept, and the next call goes on from there. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  /** Believe every failure, even when all hosts fail together. */
  readonly assumeOnline?: boolean;
  /** Has the visits made elsewhere. */
  readonly dispatcher?: (context: DispatchContext) => Promise<Dispatcher>;
}

/** A round that is ready to be collected: its first URLs are in the queue. */
export interface Collection {
  readonly workspace: Workspace;
  readonly archive: ArchiveWriter;
  readonly queue: Queue;
  readonly round: RoundWriter;
  readonly settings: VisitSettings;
  readonly sources: readonly Source[];
  readonly topic: Topic;
  readonly judgements: Judgements;
}

function outageDetectorFor(collection: Collection, visitor: Visitor, { assumeOnline }: CollectOptions): OutageDetector {
  const { workspace, archive, round, sources, settings } = collection;
  const engines = [...new Set(sources.flatMap(({ origin }) => origin ?? []))];
  const reach = (origin: string): Promise<boolean> =>
    visitor.reach(origin, { allowPrivate: settings.fetch.allowPrivate || engines.includes(origin) });
  const outages = new OutageDetector({ reach, engines, clock: workspace.clock, assumeOnline });
  // A resumed round goes on from what it had learnt.
  for (const url of archive.attempts.answered(round.id)) outages.answered(url);
  return outages;
}

function interceptionDetectorFor(
  { archive, round, settings }: Collection,
  visit: InterceptionOptions['visit'],
): InterceptionDetector {
  return new InterceptionDetector({
    visit,
    hasMatched: (id) => archive.attempts.hasMatched(id),
    matchedEarlier: archive.attempts.someMatches(round.id, MOST_EARLIER_MATCHES),
    hasQuery: settings.query !== undefined,
  });
}

async function runSteps(
  collection: Collection,
  options: CollectOptions,
  visitor: Visitor,
  stop: AbortController,
): Promise<void> {
  const { workspace, archive, queue, round, settings, sources } = collection;
  const { clock } = workspace;
  const { signal } = stop;
  const report = options.onProgress ?? ((): void => {});
  const query = queryOf(settings.query);

  const local = localDispatcher(visitor, settings, clock);
  const dispatcher: Dispatcher = (await options.dispatcher?.({ workspace, settings, signal, report, local })) ?? local;
  const outages = outageDetectorFor(collection, visitor, options);
  const interceptions = options.assumeOnline
    ? undefined
    : interceptionDetectorFor(collection, (url) => downloads.visitAsTest(url));
  const { secondAttempt } = settings.fetch;
  const recorder = new Recorder({ archive, round, queue, outages, interceptions, clock, secondAttempt });
  const abstracts = new AbstractJudge(round, matcherFor(settings), clock);
  const downloads: Downloads = new Downloads({
    abstracts,
    archive,
    round: round.id,
    queue,
    recorder,
    dispatcher,
    clock,
    stop,
  });
  const searching = new Searching({
    workspace,
    archive,
    round,
    queue,
    query,
    typedQuery: settings.query,
    downloads,
    visitor,
    signal,
    report,
  });

  const stopOn = (error: unknown): void => stop.abort(error);
  function reportCounts(): void {
    const { pass: attempt, visited, total, matches } = downloads;
    report({
      kind: 'counts',
      attempt,
      visited,
      total,
      matches,
      searching: searching.active,
      searchRequests: searching.requests,
    });
  }
  async function tick(): Promise<void> {
    recorder.commit();
    downloads.resize();
    reportCounts();
    await recorder.checkIfDue();
  }
  async function endPass(hasSilentEngine: boolean): Promise<void> {
    await downloads.idle();
    signal.throwIfAborted();
    await recorder.settle(hasSilentEngine);
    signal.throwIfAborted();
    reportCounts();
  }
  async function searchAndVisit(asked: readonly Source[]): Promise<void> {
    downloads.start(1);
    await Promise.all(asked.map((source) => searching.search(source).catch(stopOn)));
    await endPass(searching.wentUnanswered);

    downloads.start(2);
    if (downloads.total > 0) report({ kind: 'second-attempt', count: downloads.total, until: queue.lastDue() });
    await endPass(false);
  }

  const ticker = setInterval(() => void tick().catch(stopOn), TICK_INTERVAL);
  try {
    await searchAndVisit(sources);
    // A page that was read only at its second attempt has links to follow.
    const crawls = sources.filter(({ profile }) => capabilitiesOf(profile).followsLinks);
    while (crawls.length > 0 && downloads.read > 0) await searchAndVisit(crawls);
    archive.commit(() => abstracts.settleUnread());
    await searchForMoves({ ...collection, dispatcher, downloads, visitor, signal, report });
  } finally {
    clearInterval(ticker);
    stop.abort();
    await downloads.idle();
    await dispatcher.close?.();
    archive.commit(() => queue.voidDoubted());
  }
}

/** Searches the sources while visiting all that is queued and found, and then makes the second attempts. */
export async function collect(collection: Collection, options: CollectOptions): Promise<void> {
  const { env, clock, readers } = collection.workspace;
  options.signal?.throwIfAborted();
  const stop = new AbortController();
  // Every waiting host listens for it.
  setMaxListeners(0, stop.signal);
  options.signal?.addEventListener('abort', () => stop.abort(options.signal?.reason), { signal: stop.signal });

  const visitor = createVisitor(collection.settings, { env, clock, readers, signal: stop.signal });
  try {
    await runSteps(collection, options, visitor, stop);
  } finally {
    stop.abort();
    await visitor.close();
  }
}
