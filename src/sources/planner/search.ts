import { counted, printable } from '../../system/printable.js';
import type { SearchResult } from '../../model/search.js';
import { prepareEngine } from '../client/prepared-engine.js';
import { Halt } from '../client/halt.js';
import { EngineClient } from '../client/engine-client.js';
import { costOf, type EngineSetup } from '../engine-setup.js';
import type { SearchContext } from '../source.js';
import { audit, collapseOf } from './audit.js';
import { askableRoots, obeyedRoot } from './clauses.js';
import { Controls } from './controls.js';
import { BrokenSplit, Restart, type Desk } from './desk.js';
import { createProber, measureNoise } from './extras.js';
import { Journal } from './journal.js';
import { Library } from './library.js';
import { recall } from './past.js';
import type { Region } from './region.js';
import { total } from './sample.js';
import { Splitter } from './splitter.js';
import { Sweep } from './sweep.js';

const RESTARTS = 4;
/** A misbehaving engine may cost this many times the earlier round, for as many results. */
const OVERSPEND = 1.8;

async function openDesk(setup: EngineSetup, context: SearchContext, line: EngineClient): Promise<[Desk, Region[]]> {
  const { log, clock } = context;
  const logged = log.chunks();
  askableRoots(context.query, { ...setup.engine.limits, ...setup.limits });
  let preparation: number | undefined;
  const asker = await prepareEngine(setup, line, (spent) =>
    log.record((preparation ??= log.open({ purpose: 'setup', query: '' })), spent),
  );
  const { limits } = asker;
  const roots = askableRoots(context.query, limits);
  const [library, returned] = [new Library(context), new Set<string>()];
  const journal = new Journal(logged, { asker, log, library, clock, returned });
  const habits = { cap: limits.cap ?? Infinity, repeats: false, blinks: false, gaps: 0 };
  return [{ context, limits, line, journal, library, habits, returned, past: recall(log, roots) }, roots];
}

function brakeOf({ line, past, habits, returned }: Desk): () => string | undefined {
  const start = line.requests;
  const earlier = total([...(past?.roots.values() ?? [])], ({ size }) => size);
  return () => {
    if (!past || !habits.trouble) return undefined;
    const allowed = OVERSPEND * past.requests * Math.max(1, returned.size / (earlier + 1));
    return line.requests - start >= Math.max(allowed, past.requests + 15)
      ? `${habits.trouble} The search was stopped to save requests.`
      : undefined;
  };
}

function stuck(cap: number, ignored: readonly string[]): string {
  const why =
    ignored.length > 0
      ? `the engine does not obey ${ignored.join(' or ')}`
      : 'no operator of the engine divides all of them';
  return `A query has more than ${counted(cap, 'result')} and cannot be split: ${why}.`;
}

/** Reads every clause and checks the outcome. Returns the problem with a search whose engine is working, if there is one. */
async function searchAll(
  roots: readonly Region[],
  controls: Controls,
  setup: EngineSetup,
  desk: Desk,
): Promise<string | undefined> {
  const { journal, habits } = desk;
  const splitter = new Splitter(desk);
  if (journal.chunks.some(({ plan }) => plan.collapse))
    journal.discard('it is asked again, having lost nearly all its results');
  let audits = 0;
  for (let restarts = 0; ; restarts += 1) {
    try {
      const sweep = new Sweep(desk, controls, splitter);
      let isWhole = true;
      for (const root of roots) isWhole = (await sweep.clause(await obeyedRoot(root, desk))) && isWhole;
      const partial = journal.searches.filter(({ plan }) => plan.partial);
      if (partial.length > 0) {
        const problem = `A part of the engine did not answer (${printable(partial[0]?.plan.partial ?? '')}).`;
        const isPassing = restarts === 0 && partial.length <= Math.ceil(journal.searches.length / 3);
        journal.discard('a part of the engine did not answer', ({ plan }) => plan.partial !== undefined);
        throw isPassing ? new Restart(problem) : new Halt(problem);
      }
      // With probes on, every absent page is asked for anyway.
      if (isWhole && !setup.probes) await audit(roots, sweep.scrutiny.suspects, audits++ > 0, desk);
      if (isWhole || setup.probes) await controls.checkAll();
      if (!isWhole) return stuck(habits.cap, splitter.ignored);
      const collapse = collapseOf(desk);
      journal.chunks.at(-1)?.mark({ concludes: true, collapse: collapse !== undefined });
      return collapse;
    } catch (error) {
      if (error instanceof BrokenSplit) throw new Halt(`The engine mishandled an excluded word: ${error.message}.`);
      if (!(error instanceof Restart)) throw error;
      // A long search may meet more passing faults than a short one.
      if (restarts >= RESTARTS + desk.line.requests / 200) throw new Halt(error.message);
    }
  }
}

/** Asks an engine for every result of a topic, going on from what the log holds. */
export async function searchEngine(setup: EngineSetup, context: SearchContext): Promise<SearchResult> {
  const line = new EngineClient(setup, context, { spent: total(context.log.chunks(), ({ requests }) => requests) });
  let problem: string | undefined;
  let noiseFloor: number | undefined;
  let isSwept = false;
  try {
    const [desk, roots] = await openDesk(setup, context, line);
    const controls = new Controls(desk);
    problem =
      roots.length > 0
        ? await line.stoppingWhen(brakeOf(desk), () => searchAll(roots, controls, setup, desk))
        : undefined;
    const prober = setup.probes ? await createProber(roots, controls, desk) : undefined;
    await prober?.formerResults();
    isSwept = true;
    await prober?.others();
    if (setup.noiseFloor) noiseFloor = await measureNoise(controls, desk);
  } catch (error) {
    if (!(error instanceof Halt || error instanceof Restart)) throw error;
    // A search is no less finished for extras that could not follow it.
    if (!isSwept) problem ??= error.message;
  } finally {
    line.close();
  }
  const { requests, answered } = line;
  return { finished: problem === undefined, problem, answered, requests, cost: costOf(setup, requests), noiseFloor };
}
