import type { EngineLimits } from '../engine.js';
import type { EngineClient } from '../client/engine-client.js';
import type { SearchContext } from '../source.js';
import type { Journal } from './journal.js';
import type { Library } from './library.js';
import type { Past } from './past.js';

/** What one search has learnt of its engine's habits. */
export interface Habits {
  /** The cap as declared, or a lower one that the engine turned out to have. */
  cap: number;
  /** Asked for a page past the end, it repeats the last one. */
  repeats: boolean;
  /** It has given an empty page that was not the end. */
  blinks: boolean;
  /** The short or overlapping pages in a row that came back the same when asked for again. */
  gaps: number;
  /** The first sign that it is misbehaving, in a sentence for people. */
  trouble?: string;
}

/** What all the parts of one search share. */
export interface Desk {
  readonly context: SearchContext;
  readonly limits: EngineLimits;
  readonly line: EngineClient;
  readonly journal: Journal;
  readonly library: Library;
  readonly habits: Habits;
  readonly past: Past | undefined;
  /** Every URL that the source has returned for the topic in this round. */
  readonly returned: ReadonlySet<string>;
}

/** Some chunks have been discarded. The search starts again from the journal, and so reads only those anew. */
export class Restart extends Error {}

/** The two sides of a split are not two parts of its region. */
export class BrokenSplit extends Error {
  /** The length of that region's path. */
  readonly depth: number;

  constructor(depth: number, sign: string) {
    super(sign);
    this.depth = depth;
  }
}
