import { setMaxListeners } from 'node:events';
import type { ArchiveWriter } from '../../archive/writer.js';
import type { Queue } from '../../archive/queue.js';
import type { VisitSettings } from '../../model/visit.js';
import { parseQuery } from '../../query/parse.js';
import type { Source } from '../../sources/source.js';
import type { Workspace } from '../../workspace/workspace.js';
import { createVisitor, type Visitor } from '../../visit/visitor.js';
import { localDispatcher, type Dispatcher, type LocalDispatcher } from './dispatcher.js';
import { Downloads } from './downloads.js';
import { Lookout } from './lookout.js';
import type { Progress } from '../progress.js';
import { Recorder } from './recorder.js';
import { Searching } from './searching.js';

/** How often work is committed and counts are reported. */
const TICK = 500;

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
  /** Take silent hosts for dead even when nothing else answers. */
  readonly assumeOnline?: boolean;
  /** Has the visits made elsewhere. */
  readonly dispatcher?: (context: DispatchContext) => Promise<Dispatcher>;
}

export interface Work {
  readonly workspace: Workspace;
  readonly archive: ArchiveWriter;
  readonly queue: Queue;
  readonly round: number;
  readonly settings: VisitSettings;
  readonly sources: readonly Source[];
}

function lookoutFor({ archive, round, sources, settings }: Work, visitor: Visitor, assumeOnline = false): Lookout {
  const engines = [...new Set(sources.flatMap(({ origin }) => origin ?? []))];
  const reach = (origin: string): Promise<boolean> =>
    visitor.reach(origin, { allowPrivate: settings.fetch.allowPrivate || engines.includes(origin) });
  const lookout = new Lookout(reach, engines, assumeOnline);
  for (const url of archive.attempts.answered(round)) lookout.answered(url);
  return lookout;
}

async function runSteps(work: Work, options: CollectOptions, visitor: Visitor, stop: AbortController): Promise<void> {
  const { workspace, archive, queue, round, settings, sources } = work;
  const { clock } = workspace;
  const { signal } = stop;
  const report = options.onProgress ?? ((): void => {});
  const query = settings.query === undefined ? undefined : parseQuery(settings.query);

  const local = localDispatcher(visitor, settings, clock);
  const dispatcher: Dispatcher = (await options.dispatcher?.({ workspace, settings, signal, report, local })) ?? local;
  const lookout = lookoutFor(work, visitor, options.assumeOnline);
  const recorder = new Recorder(archive, queue, round, settings.fetch.secondAttempt, lookout);
  const downloads = new Downloads({ archive, queue, recorder, dispatcher, clock, stop });
  const searching = new Searching({ workspace, archive, round, query, downloads, visitor, signal, report });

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
  async function endPass(suspicious: boolean): Promise<void> {
    await downloads.idle();
    signal.throwIfAborted();
    await recorder.settle(suspicious);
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

  const ticker = setInterval(() => void tick().catch(stopOn), TICK);
  try {
    await searchAndVisit(sources);
    // A page that was read only at its second attempt has links to follow.
    const crawls = sources.filter(({ profile }) => profile.kind === 'crawl');
    while (crawls.length > 0 && downloads.read > 0) await searchAndVisit(crawls);
  } finally {
    clearInterval(ticker);
    stop.abort();
    await downloads.idle();
    await dispatcher.close?.();
    archive.commit(() => queue.voidDoubted());
  }
}

/** Searches the sources while visiting all that is queued and found, and then makes the second attempts. */
export async function collect(work: Work, options: CollectOptions): Promise<void> {
  const { env, clock, readers } = work.workspace;
  options.signal?.throwIfAborted();
  const stop = new AbortController();
  // Every waiting host listens for it.
  setMaxListeners(0, stop.signal);
  options.signal?.addEventListener('abort', () => stop.abort(options.signal?.reason), { signal: stop.signal });

  const visitor = createVisitor(work.settings, { env, clock, readers, signal: stop.signal });
  try {
    await runSteps(work, options, visitor, stop);
  } finally {
    stop.abort();
    await visitor.close();
  }
}
