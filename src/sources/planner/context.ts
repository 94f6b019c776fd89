import type { Clock } from '../../system/clock.js';
import type { EngineClient } from '../client/engine-client.js';
import type { PreparedEngine } from '../client/prepared-engine.js';
import type { EngineLimits } from '../engine.js';
import type { Documents, SearchContext } from '../source.js';
import { EngineHealth } from './engine-health.js';
import { recall, type PastSearch } from './past.js';
import { Journal } from './read/journal.js';
import { SketchCache } from './sketch-cache.js';
import { askableRoots } from './split/clauses.js';

/** The parts of one search. Each keeps its own state, which the others change only through its methods. */
export interface PlannerContext {
  readonly limits: EngineLimits;
  readonly client: EngineClient;
  readonly journal: Journal;
  readonly health: EngineHealth;
  readonly documents: Documents;
  readonly sketches: SketchCache;
  readonly past: PastSearch | undefined;
  readonly clock: Clock;
  readonly signal: AbortSignal;
}

export function plannerContextFor(engine: PreparedEngine, search: SearchContext): PlannerContext {
  const { limits, client } = engine;
  const { log, query, documents, clock, signal } = search;
  const sketches = new SketchCache(search);
  const journal = new Journal(engine, search, sketches);
  const past = recall(log, askableRoots(query, limits));
  return { limits, client, journal, health: new EngineHealth(limits.cap), documents, sketches, past, clock, signal };
}
