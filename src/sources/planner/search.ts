/**
 * The planner gets all the results of a topic from an engine that shows only the first few hundred of any query.
 *
 * - `split/` divides the topic into regions (`topic word`, `topic -word`) until each fits under the cap. It chooses
 *   the words, and guesses the regions' sizes, from sketches of the documents that the round has downloaded.
 * - `read/` reads one region's query, a chunk, page by page. The journal stores each page as it arrives, so a search
 *   that starts again pays for nothing twice.
 * - `verify/` decides what can be believed: that the engine was working, and that an absent page is gone.
 *
 * A `Halt` ends the search with a problem. A `Restart` begins it again from the journal, after some chunks were
 * discarded. A `BrokenSplit` goes up only as far as the region that must be split in another way.
 *
 * Where a comment gives the worth of a refinement, that is how many more requests were needed without it, over three
 * seeds of the scenarios `plain`, `no-end-flag`, `languages` and `stemming` of bench/chunking.mjs, at 4,000 results.
 */
import { sumOf } from '../../system/sum.js';
import { counted, printable } from '../../system/printable.js';
import type { SearchResult } from '../../model/search.js';
import { EngineClient } from '../client/engine-client.js';
import { Halt } from '../client/halt.js';
import { prepareEngine } from '../client/prepared-engine.js';
import { costOf, type EngineSetup } from '../engine-setup.js';
import type { SearchContext } from '../source.js';
import type { PlannerContext } from './context.js';
import { EngineHealth, Restart } from './engine-health.js';
import { recall } from './past.js';
import { Journal } from './read/journal.js';
import { BrokenSplit, type Region } from './region.js';
import { SketchCache } from './sketch-cache.js';
import { askableRoots, obeyedRoot } from './split/clauses.js';
import { Operators } from './split/operators.js';
import { Partition } from './split/partition.js';
import { createProber, measureNoise } from './verify/absences.js';
import { audit, collapseOf } from './verify/audit.js';
import { Controls } from './verify/controls.js';

/** A long search may meet more passing faults than a short one. */
const RESTARTS = { always: 4, requestsForOneMore: 200 } as const;
/** A misbehaving engine may cost this many times the earlier round for as many results, or so many requests more. */
const OVERSPEND = { factor: 1.8, requests: 15 } as const;

async function prepare(setup: EngineSetup, search: SearchContext, client: EngineClient): Promise<PlannerContext> {
  const { log, query, documents, clock, signal } = search;
  // A query that cannot be asked must cost no request.
  askableRoots(query, { ...setup.engine.limits, ...setup.limits });
  let setupChunk: number | undefined;
  const engine = await prepareEngine(setup, client, (spent) => {
    setupChunk ??= log.open({ purpose: 'setup', query: '' });
    log.record(setupChunk, spent);
  });
  const { limits } = engine;
  const sketches = new SketchCache(search);
  const journal = new Journal(engine, search, sketches);
  const past = recall(log, askableRoots(query, limits));
  return { limits, client, journal, health: new EngineHealth(limits.cap), documents, sketches, past, clock, signal };
}

/** Gives a reason to stop once an engine that has misbehaved costs far more than it did before. */
function overspending({ client, past, health, journal }: PlannerContext): () => string | undefined {
  const start = client.requests;
  return () => {
    if (!past || !health.trouble) return undefined;
    const growth = Math.max(1, journal.returned.size / (past.urls.length + 1));
    const allowed = Math.max(OVERSPEND.factor * past.requests * growth, past.requests + OVERSPEND.requests);
    if (client.requests - start < allowed) return undefined;
    return `${health.trouble} The search was stopped to save requests.`;
  };
}

function cannotSplit(cap: number, ignored: readonly string[]): string {
  const why =
    ignored.length > 0
      ? `the engine does not obey ${ignored.join(' or ')}`
      : 'no operator of the engine divides all of them';
  return `A query has more than ${counted(cap, 'result')} and cannot be split: ${why}.`;
}

/** Chunks to which a part of the engine did not answer are read once more, if they are few. */
function requireWholeAnswers({ journal }: PlannerContext, mayRestart: boolean): void {
  const partial = journal.searches.filter(({ plan }) => plan.partial);
  if (partial.length === 0) return;
  const problem = `A part of the engine did not answer (${printable(partial[0]?.plan.partial ?? '')}).`;
  const areFew = partial.length <= Math.ceil(journal.searches.length / 3);
  journal.discard('a part of the engine did not answer', ({ plan }) => plan.partial !== undefined);
  throw mayRestart && areFew ? new Restart(problem) : new Halt(problem);
}

/** Reads every clause and checks the outcome. Returns the problem with a search whose engine is working, if there is one. */
async function searchAll(
  roots: readonly Region[],
  controls: Controls,
  setup: EngineSetup,
  context: PlannerContext,
): Promise<string | undefined> {
  const { journal, health, client } = context;
  const operators = new Operators(context);
  if (journal.chunks.some(({ plan }) => plan.collapse)) {
    journal.discard('it is asked again, having lost nearly all its results');
  }
  let audits = 0;
  for (let restarts = 0; ; restarts += 1) {
    try {
      const partition = new Partition(context, controls, operators);
      let isWhole = true;
      for (const root of roots) isWhole = (await partition.readClause(await obeyedRoot(root, context))) && isWhole;
      requireWholeAnswers(context, restarts === 0);
      // With probes on, every absent page is asked for anyway.
      if (isWhole && !setup.probes) await audit(roots, partition.checks.suspects, audits++ > 0, context);
      if (isWhole || setup.probes) await controls.checkAll();
      if (!isWhole) return cannotSplit(health.cap, operators.ignored);
      const collapse = collapseOf(context);
      journal.chunks.at(-1)?.mark({ concludes: true, collapse: collapse !== undefined });
      return collapse;
    } catch (error) {
      if (error instanceof BrokenSplit) throw new Halt(`The engine mishandled an excluded word: ${error.message}.`);
      if (!(error instanceof Restart)) throw error;
      if (restarts >= RESTARTS.always + client.requests / RESTARTS.requestsForOneMore) throw new Halt(error.message);
    }
  }
}

/** Asks an engine for every result of a topic, going on from what the log holds. */
export async function searchEngine(setup: EngineSetup, search: SearchContext): Promise<SearchResult> {
  const client = new EngineClient(setup, search, { spent: sumOf(search.log.chunks(), ({ requests }) => requests) });
  let problem: string | undefined;
  let noiseFloor: number | undefined;
  let isSearched = false;
  try {
    const context = await prepare(setup, search, client);
    const roots = askableRoots(search.query, context.limits);
    const controls = new Controls(context);
    if (roots.length > 0) {
      problem = await client.stoppingWhen(overspending(context), () => searchAll(roots, controls, setup, context));
    }
    const prober = setup.probes ? await createProber(roots, controls, context) : undefined;
    await prober?.formerResults();
    isSearched = true;
    await prober?.others();
    if (setup.noiseFloor) noiseFloor = await measureNoise(controls, context);
  } catch (error) {
    if (!(error instanceof Halt || error instanceof Restart)) throw error;
    // A search is no less finished for extras that could not follow it.
    if (!isSearched) problem ??= error.message;
  } finally {
    client.close();
  }
  const { requests, answered } = client;
  return { finished: problem === undefined, problem, answered, requests, cost: costOf(setup, requests), noiseFloor };
}
