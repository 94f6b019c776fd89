/**
 * The planner gets all the results of a topic from an engine that shows only the first few hundred of any query, and
 * that may be loose: it loses results, reorders them, or pads its lists. It does not try to prove an engine exact, but
 * measures it. engine-search.ts has the order of the steps, and docs/planner.md the reasons.
 *
 * - `split/` divides the topic into regions (`topic word`, `topic -word`) until each fits under the cap. It chooses
 *   the words, and guesses the regions' sizes, from sketches of the documents that the round has downloaded. If the
 *   first pass misses pages, further passes ask in other ways.
 * - `read/` reads one region's query, a chunk, page by page. The journal stores each page as it arrives, so a search
 *   that starts again pays for nothing twice.
 * - `verify/` measures the reach with independent queries, and asks by probes for the pages that are absent.
 *
 * A `Halt` ends the search with a problem. A `BrokenSplit` goes up only as far as the region that must be split in
 * another way, and `CannotSplit` ends one pass.
 *
 * Where a comment gives the worth of a refinement, that is how many more requests were needed without it, over three
 * seeds of the scenarios `plain`, `no-end-flag`, `languages` and `stemming` of bench/chunking.mjs, at 4,000 results.
 */
import type { SearchResult } from '../../model/search.js';
import { EngineClient } from '../client/engine-client.js';
import { problemDuring } from '../client/halt.js';
import { prepareEngine } from '../client/prepared-engine.js';
import { costOf, type EngineSetup } from '../engine-setup.js';
import type { SearchContext } from '../source.js';
import { plannerContextFor } from './context.js';
import { EngineSearch } from './engine-search.js';
import { overspending } from './spending.js';
import { askableRoots } from './split/clauses.js';
import { measureNoise } from './verify/noise.js';

/** Asks an engine for every result of a topic, going on from what the log holds. */
export async function searchEngine(setup: EngineSetup, context: SearchContext): Promise<SearchResult> {
  const client = EngineClient.resuming(setup, context);
  let search: EngineSearch | undefined;
  let noiseFloor: number | undefined;
  const problem = await problemDuring(async () => {
    // A query that cannot be asked must cost no request.
    askableRoots(context.query, { ...setup.engine.limits, ...setup.limits });
    const planner = plannerContextFor(await prepareEngine(setup, client, context.log), context);
    const begun = new EngineSearch(planner, setup, askableRoots(context.query, planner.limits));
    search = begun;
    const reasonToStop = overspending(planner, () => begun.trouble);
    await client.stoppingWhen(reasonToStop, () => begun.searchAndVerify());
    // A search is no less finished if what follows it cannot be done.
    await problemDuring(async () => {
      await begun.verifyOtherPages();
      if (setup.noiseFloor) noiseFloor = await measureNoise(planner);
    });
  }).finally(() => client.close());

  const { requests, answered } = client;
  const finished = problem === undefined;
  return {
    finished,
    exhaustive: finished && search?.isExact,
    measured: search?.measurement ?? { behaviours: [] },
    problem,
    answered,
    requests,
    cost: costOf(setup, requests),
    noiseFloor,
  };
}
