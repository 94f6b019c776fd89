import { sumOf } from '../../system/sum.js';
import type { LoggedChunk, SearchLog } from '../../model/search-log.js';
import type { Condition } from '../engine.js';
import { planOf } from './read/chunk.js';
import { ancestor, including, keyOf, type Region } from './region.js';

/** How many rounds to look back for a search whose engine was working. */
const LOOK_BACK = 10;

/** A region as an earlier round found it: one chunk with its `urls`, or the two sides of a `split`. */
export interface PastRegion {
  size: number;
  chunks: number;
  /** The search ended before it had read all of it. */
  partlyRead?: boolean;
  urls?: readonly string[];
  split?: Condition;
  included?: PastRegion;
  excluded?: PastRegion;
}

/** The last search whose engine was working. Its splits and sizes are the plan for this one. */
export interface PastSearch {
  /** By the key of each clause's root. */
  readonly roots: ReadonlyMap<string, PastRegion>;
  readonly urls: readonly string[];
  readonly requests: number;
  readonly wasExact: boolean;
  /** False if the engine has been asked since, and failed. */
  readonly isLastRound: boolean;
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

/** The tree of splits under each root in the first pass, rebuilt from the chunks that were read to their end. */
function treesOf(chunks: readonly LoggedChunk[], wanted: ReadonlySet<string>): Map<string, PastRegion> {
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

/** The included side is read first. Where the search went no further, the other side is taken to be as large. */
function allowForUnread(region: PastRegion): void {
  const { included, excluded } = region;
  if (!included) return;
  allowForUnread(included);
  if (excluded) allowForUnread(excluded);
  region.size = included.size + (excluded ?? included).size;
  region.partlyRead = !excluded || included.partlyRead || excluded.partlyRead;
}

/** What the topic's own queries returned, and the pages that probes found. */
function returnedIn(chunk: LoggedChunk, roots: ReadonlySet<string>): string[] {
  const plan = planOf(chunk);
  if (!plan || !roots.has(keyOf({ clause: plan.region.clause, path: [] }))) return [];
  return chunk.retrievals.map(({ url }) => url).filter((url) => plan.probe?.sought.includes(url) ?? true);
}

function pastSearchOf(chunks: readonly LoggedChunk[], keys: ReadonlySet<string>): PastSearch | undefined {
  const urls = [...new Set(chunks.flatMap((chunk) => returnedIn(chunk, keys)))];
  const requests = sumOf(chunks, (chunk) => (chunk.purpose === 'move' ? 0 : chunk.requests));
  return urls.length > 0 ? { roots: new Map(), urls, requests, wasExact: false, isLastRound: false } : undefined;
}

/** Only what concerns the clauses of today's query is recalled. If no search has worked, that is only their results. */
export function recall(log: SearchLog, roots: readonly Region[]): PastSearch | undefined {
  const keys = new Set(roots.map(keyOf));
  let latest: PastSearch | undefined;
  for (let back = 1; back <= LOOK_BACK; back += 1) {
    const chunks = log.previousChunks(back);
    const past = pastSearchOf(chunks, keys);
    latest ??= past;
    const conclusion = chunks.map(planOf).findLast((plan) => plan?.concludes);
    if (!conclusion) continue;
    const trees = treesOf(chunks, keys);
    trees.forEach(allowForUnread);
    // Release 1.0.0 did not measure whether an engine is loose.
    return past && { ...past, roots: trees, wasExact: conclusion.loose === false, isLastRound: back === 1 };
  }
  return latest;
}
