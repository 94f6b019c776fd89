import { HOUR } from '../../../system/duration.js';
import type { ChunkPurpose } from '../../../model/search-log.js';
import type { PreparedEngine } from '../../client/prepared-engine.js';
import { shown, spell } from '../../client/spelling.js';
import type { Condition } from '../../engine.js';
import type { SearchContext } from '../../source.js';
import { ancestor, conditionsOf, including, isWithin, keyOf, type Region } from '../region.js';
import type { SketchCache } from '../sketch-cache.js';
import { Chunk, planOf, type ChunkPlan, type ChunkTools, type Opening } from './chunk.js';

/** Ranks shift, so a chunk that was left half read for longer than this is begun again. */
const FRESH = HOUR;

/** Whether a second page with other results shows that the first was full. */
function goesPastFirstPage({ plan: { pages } }: Chunk): boolean {
  const first = pages[0];
  if (!first?.count) return false;
  return Object.values(pages).some(({ count, digest }) => count > 0 && digest !== first.digest);
}

/** This round's chunks. A search that starts again finds here all that it has done, and asks for none of it twice. */
export class Journal {
  private readonly tools: ChunkTools;
  private readonly all: Chunk[] = [];
  private readonly returnedUrls = new Set<string>();
  private readonly returnedInOrder: string[] = [];
  /** Both by the key of the region. */
  private readonly standing = new Map<string, Chunk>();
  private readonly splits = new Map<string, Condition>();

  constructor(engine: PreparedEngine, { log, clock }: SearchContext, sketches: SketchCache) {
    const onResults: ChunkTools['onResults'] = (results, returned) => {
      sketches.remember(results);
      for (const url of returned) this.addReturned(url);
    };
    this.tools = { engine, log, clock, onResults };
    for (const logged of log.chunks()) {
      const plan = planOf(logged);
      if (!plan) continue;
      const chunk = this.add(new Chunk(logged, plan, this.tools));
      for (const url of chunk.returned) this.addReturned(url);
    }
    this.discard('left half read', ({ plan }) => !plan.verdict && clock.now() - plan.at > FRESH);
  }

  get chunks(): readonly Chunk[] {
    return this.all;
  }

  /** Every URL that the source has returned for the topic in this round. */
  get returned(): ReadonlySet<string> {
    return this.returnedUrls;
  }

  /** The chunks of the search itself that have not been discarded. */
  get searches(): Chunk[] {
    return [...this.standing.values()];
  }

  /** The results on a full page, once that is known. */
  get step(): number | undefined {
    const { pageSize } = this.tools.engine.limits;
    if (pageSize !== undefined) return pageSize;
    const full = this.all.find(goesPastFirstPage) ?? this.all.find(({ plan }) => plan.verdict === 'capped');
    return full?.plan.step;
  }

  /** For random draws that differ from round to round, and are the same when a round resumes. */
  get seed(): string {
    return String(this.all[0]?.id);
  }

  /** The URLs that were returned after the first so many. */
  returnedAfter(count: number): readonly string[] {
    return this.returnedInOrder.slice(count);
  }

  /** The URLs that have been returned for one clause by the passes over the topic. */
  resultsOf({ clause }: Region): Set<string> {
    const key = keyOf({ clause, path: [] });
    const chunks = this.all.filter(
      ({ region, purpose }) => purpose === 'search' && keyOf({ clause: region.clause, path: [] }) === key,
    );
    return new Set(chunks.flatMap(({ returned }) => returned));
  }

  /** Stores that the engine has been shown not to have these pages. */
  settle(urls: readonly string[]): void {
    const last = this.all.at(-1);
    if (last && urls.length > 0) this.tools.log.record(last.id, { settles: urls });
  }

  /** The search's own chunk for a region. */
  find(region: Region): Chunk | undefined {
    return this.standing.get(keyOf(region));
  }

  /** How a region has already been split. */
  splitOf(region: Region): Condition | undefined {
    return this.splits.get(keyOf(region));
  }

  open(purpose: ChunkPurpose, region: Region, { step = this.step, ...opening }: Opening = {}): Chunk {
    const { engine, log, clock } = this.tools;
    const plan: ChunkPlan = { ...opening, region, pages: {}, step, at: clock.now(), turn: engine.client.requests };
    const id = log.open({ purpose, query: shown(spell(engine.limits, conditionsOf(region))), plan });
    return this.add(new Chunk({ id, purpose, retrievals: [] }, plan, this.tools));
  }

  /** For a query that is to be paid for only once, even if the search is resumed. */
  findOrOpen(purpose: ChunkPurpose, region: Region, opening?: Opening): Chunk {
    const key = keyOf(region);
    const made = this.all.find((chunk) => chunk.purpose === purpose && keyOf(chunk.region) === key);
    return made ?? this.open(purpose, region, opening);
  }

  /** Marks chunks as not to be believed, so that their regions are read again. What they returned stays returned. */
  discard(reason: string, isDoubted: (chunk: Chunk) => boolean = () => true): void {
    for (const chunk of this.searches.filter(isDoubted)) chunk.mark({ verdict: 'void' }, `discarded: ${reason}`);
    this.standing.clear();
    this.splits.clear();
    for (const chunk of this.all) this.index(chunk);
  }

  /** Discards the parts of a region. */
  discardWithin(reason: string, whole: Region): void {
    this.discard(reason, ({ region }) => region.path.length > whole.path.length && isWithin(region, whole));
  }

  private addReturned(url: string): void {
    if (!this.returnedUrls.has(url)) this.returnedInOrder.push(url);
    this.returnedUrls.add(url);
  }

  private add(chunk: Chunk): Chunk {
    this.all.push(chunk);
    this.index(chunk);
    return chunk;
  }

  private index(chunk: Chunk): void {
    if (chunk.purpose !== 'search' || chunk.plan.verdict === 'void') return;
    const { region } = chunk;
    this.standing.set(keyOf(region), chunk);
    region.path.forEach((condition, depth) => this.splits.set(keyOf(ancestor(region, depth)), including(condition)));
  }
}
