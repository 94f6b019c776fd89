import type { Condition } from '../engine.js';
import { WAIT, type Library } from './library.js';
import type { PastRegion } from './past.js';
import { excluding } from './region.js';
import { MAX_SAMPLE, thinned } from './sample.js';
import { testFor } from './sketch.js';

const CHECKED = 40;
const AGREEMENT = 0.9;

type Placed = readonly [url: string, path: readonly Condition[]];

function placesIn(region: PastRegion | undefined, path: readonly Condition[]): Placed[] {
  if (!region?.split) return thinned(region?.urls ?? [], CHECKED).map((url) => [url, path]);
  const { split, included, excluded } = region;
  return [...placesIn(included, [...path, split]), ...placesIn(excluded, [...path, excluding(split)])];
}

/**
 * Whether to split a region afresh into fewer and fuller chunks. That needs our copies of its documents to foretell
 * the engine's answers, so they must agree with where the engine put them in the earlier round.
 */
export async function isWorthRegrouping(past: PastRegion, parts: number, library: Library): Promise<boolean> {
  if (past.size > MAX_SAMPLE || past.chunks < parts * 1.08) return false;
  const places = new Map(thinned(placesIn(past, []), CHECKED));
  const sketches = await library.sketches([...places.keys()], WAIT.none);
  const agreeing = sketches.filter(
    (sketch) => sketch.full && places.get(sketch.url)?.every((condition) => testFor(condition)(sketch)),
  );
  return agreeing.length >= places.size * AGREEMENT;
}
