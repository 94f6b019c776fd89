import type { LoggedChunk, SearchLog } from '../../model/search-log.js';
import type { Condition } from '../engine.js';
import { planOf } from './chunk.js';
import { including, keyOf, type Region } from './region.js';

/** How many rounds to look back for one whose search came to its end. */
const LOOK_BACK = 10;

/** A region as an earlier round found it: one chunk, or two halves. */
export interface PastRegion {
  size: number;
  chunks: number;
  urls?: readonly string[];
  split?: Condition;
  included?: PastRegion;
  excluded?: PastRegion;
}

/** The last search that came to its end. */
export interface Past {
  /** By the key of each clause's root. */
  readonly roots: ReadonlyMap<string, PastRegion>;
  readonly requests: number;
}

const empty = (): PastRegion => ({ size: 0, chunks: 0 });

function rootsOf(chunks: readonly LoggedChunk[]): Map<string, PastRegion> {
  const roots = new Map<string, PastRegion>();
  for (const chunk of chunks) {
    const plan = planOf(chunk);
    if (chunk.purpose !== 'search' || plan?.verdict !== 'whole') continue;
    const urls = [...new Set(chunk.retrievals.map(({ url }) => url))];
    const key = keyOf({ clause: plan.region.clause, path: [] });
    let node = roots.get(key) ?? empty();
    roots.set(key, node);
    for (const condition of [...plan.region.path, undefined]) {
      node.size += urls.length;
      node.chunks += 1;
      if (!condition) break;
      node.split = including(condition);
      node = condition.negated ? (node.excluded ??= empty()) : (node.included ??= empty());
    }
    node.urls = urls;
  }
  return roots;
}

/** Only what concerns the clauses of today's query is recalled. */
export function recall(log: SearchLog, regions: readonly Region[]): Past | undefined {
  const wanted = new Set(regions.map(keyOf));
  for (let back = 1; back <= LOOK_BACK; back += 1) {
    const chunks = log.previousChunks(back);
    if (!chunks.some((chunk) => planOf(chunk)?.concludes)) continue;
    const roots = new Map([...rootsOf(chunks)].filter(([key]) => wanted.has(key)));
    const spent = chunks.filter(({ purpose }) => purpose !== 'probe' && purpose !== 'repeat');
    return roots.size > 0 ? { roots, requests: spent.reduce((sum, { requests }) => sum + requests, 0) } : undefined;
  }
  return undefined;
}

export const urlsOf = (region: PastRegion | undefined): readonly string[] =>
  region ? (region.urls ?? [...urlsOf(region.included), ...urlsOf(region.excluded)]) : [];
