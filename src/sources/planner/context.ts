import type { Clock } from '../../system/clock.js';
import type { EngineClient } from '../client/engine-client.js';
import type { EngineLimits } from '../engine.js';
import type { Documents } from '../source.js';
import type { EngineHealth } from './engine-health.js';
import type { PastSearch } from './past.js';
import type { Journal } from './read/journal.js';
import type { SketchCache } from './sketch-cache.js';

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
