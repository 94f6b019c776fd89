import { HOUR } from '../../../system/duration.js';
import type { ChunkPurpose } from '../../../model/search-log.js';
import type { PreparedEngine } from '../../client/prepared-engine.js';
import { shown, spell } from '../../client/spelling.js';
import type { Condition } from '../../engine.js';
import type { SearchContext } from '../../source.js';
import { ancestor, conditionsOf, including, isWithin, keyOf, type Region } from '../region.js';
import type { SketchCache } from '../sketch-cache.js';
import { Chunk, planOf, type ChunkPlan, type ChunkTools } from './chunk.js';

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
  /** Both by the key of the region. */
  private readonly standing = new Map<string, Chunk>();
  private readonly splits = new Map<string, Condition>();

  constructor(engine: PreparedEngine, { log, clock }: SearchContext, sketches: SketchCache) {
    const onResults: ChunkTools['onResults'] = (results, returned) => {
      sketches.remember(results);
      for (const url of returned) this.returnedUrls.add(url);
    };
    this.tools = { engine, log, clock, onResults };
    for (const logged of log.chunks()) {
      const plan = planOf(logged);
      if (!plan) continue;
      const chunk = this.add(new Chunk(logged, plan, this.tools));
      for (const url of chunk.urls) if (chunk.answersTopic(url)) this.returnedUrls.add(url);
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

  /** The search's own chunk for a region. */
  find(region: Region): Chunk | undefined {
    return this.standing.get(keyOf(region));
  }

  /** How a region has already been split. */
  splitOf(region: Region): Condition | undefined {
    return this.splits.get(keyOf(region));
  }

  open(purpose: ChunkPurpose, region: Region, step = this.step): Chunk {
    const { engine, log, clock } = this.tools;
    const plan: ChunkPlan = { region, pages: {}, step, at: clock.now(), turn: engine.client.requests };
    const id = log.open({ purpose, query: shown(spell(engine.limits, conditionsOf(region))), plan });
    return this.add(new Chunk({ id, purpose, retrievals: [] }, plan, this.tools));
  }

  /** For a query that is to be paid for only once, even if the search is resumed. */
  findOrOpen(purpose: ChunkPurpose, region: Region, step?: number): Chunk {
    const key = keyOf(region);
    const made = this.all.find((chunk) => chunk.purpose === purpose && keyOf(chunk.region) === key);
    return made ?? this.open(purpose, region, step);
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
