import { sumOf } from '../../system/sum.js';
import type { LoggedChunk, SearchLog } from '../../model/search-log.js';
import type { Condition } from '../engine.js';
import { planOf } from './read/chunk.js';
import { ancestor, including, keyOf, type Region } from './region.js';

/** How many rounds to look back for one whose search came to its end. */
const LOOK_BACK = 10;

/** A region as an earlier round found it: one chunk with its `urls`, or the two sides of a `split`. */
export interface PastRegion {
  size: number;
  chunks: number;
  urls?: readonly string[];
  split?: Condition;
  included?: PastRegion;
  excluded?: PastRegion;
}

/** The last search that came to its end. Its splits and sizes are the plan for this one. */
export interface PastSearch {
  /** By the key of each clause's root. */
  readonly roots: ReadonlyMap<string, PastRegion>;
  readonly urls: readonly string[];
  readonly requests: number;
}

export function urlsOf(region: PastRegion | undefined): readonly string[] {
  if (!region) return [];
  return region.urls ?? [...urlsOf(region.included), ...urlsOf(region.excluded)];
}

const emptyRegion = (): PastRegion => ({ size: 0, chunks: 0 });

function addChunk(region: PastRegion, [condition, ...rest]: readonly Condition[], urls: readonly string[]): void {
  region.size += urls.length;
  region.chunks += 1;
  if (!condition) {
    region.urls = urls;
    return;
  }
  region.split = including(condition);
  addChunk((region[condition.negated ? 'excluded' : 'included'] ??= emptyRegion()), rest, urls);
}

/** The tree of splits under each root, rebuilt from the chunks that were read to their end. */
function treesOf(chunks: readonly LoggedChunk[], roots: readonly Region[]): Map<string, PastRegion> {
  const wanted = new Set(roots.map(keyOf));
  const trees = new Map<string, PastRegion>();
  for (const chunk of chunks) {
    const plan = planOf(chunk);
    if (chunk.purpose !== 'search' || plan?.verdict !== 'whole') continue;
    const key = keyOf(ancestor(plan.region, 0));
    if (!wanted.has(key)) continue;
    const tree = trees.get(key) ?? emptyRegion();
    trees.set(key, tree);
    addChunk(tree, plan.region.path, [...new Set(chunk.retrievals.map(({ url }) => url))]);
  }
  return trees;
}

/** Only what concerns the clauses of today's query is recalled. */
export function recall(log: SearchLog, roots: readonly Region[]): PastSearch | undefined {
  for (let back = 1; back <= LOOK_BACK; back += 1) {
    const chunks = log.previousChunks(back);
    if (!chunks.some((chunk) => planOf(chunk)?.concludes)) continue;
    const trees = treesOf(chunks, roots);
    if (trees.size === 0) return undefined;
    const needed = chunks.filter(({ purpose }) => purpose !== 'probe' && purpose !== 'move' && purpose !== 'repeat');
    return {
      roots: trees,
      urls: [...new Set([...trees.values()].flatMap(urlsOf))],
      requests: sumOf(needed, ({ requests }) => requests),
    };
  }
  return undefined;
}
