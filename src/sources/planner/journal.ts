import { HOUR } from '../../system/duration.js';
import type { LoggedChunk } from '../../model/search-log.js';
import { shown, spell } from '../client/spelling.js';
import type { Condition } from '../engine.js';
import { Chunk, planOf, type ChunkPlan, type ChunkTools, type Purpose } from './chunk.js';
import { ancestor, conditionsOf, including, keyOf, type Region } from './region.js';

/** Ranks shift, so a chunk that was left half read for longer than this is begun again. */
const FRESH = HOUR;

/** This round's chunks. A search that starts again finds here all that it has done, and asks for none of it twice. */
export class Journal {
  readonly chunks: Chunk[] = [];
  private readonly tools: ChunkTools;
  private readonly searchChunks = new Map<string, Chunk>();
  private readonly splits = new Map<string, Condition>();

  constructor(logged: readonly LoggedChunk[], tools: ChunkTools) {
    this.tools = tools;
    for (const entry of logged) {
      const plan = planOf(entry);
      if (!plan) continue;
      const chunk = this.add(new Chunk(entry, plan, tools));
      if (plan.region.clause.length > 0) for (const url of chunk.ranks.keys()) tools.returned.add(url);
    }
    this.discard('left half read', ({ plan }) => !plan.verdict && tools.clock.now() - plan.at > FRESH);
  }

  /** The chunks of the search itself that still stand. */
  get searches(): Chunk[] {
    return [...this.searchChunks.values()];
  }

  /** The results on a full page, once that is known. */
  get step(): number | undefined {
    const continued = this.chunks.find(
      ({ plan: { pages } }) =>
        (pages[0]?.count ?? 0) > 0 &&
        Object.entries(pages).some(([, { count, digest }]) => count > 0 && digest !== pages[0]?.digest),
    );
    const capped = (): Chunk | undefined => this.chunks.find(({ plan }) => plan.verdict === 'capped');
    return this.tools.asker.limits.pageSize ?? (continued ?? capped())?.plan.step;
  }

  find(region: Region): Chunk | undefined {
    return this.searchChunks.get(keyOf(region));
  }

  /** How a region has already been split. */
  splitOf(region: Region): Condition | undefined {
    return this.splits.get(keyOf(region));
  }

  open(purpose: Purpose, region: Region, step = this.step): Chunk {
    const { asker, log, clock } = this.tools;
    const plan: ChunkPlan = { region, pages: {}, step, at: clock.now(), turn: asker.line.requests };
    const id = log.open({ purpose, query: shown(spell(asker.limits, conditionsOf(region))), plan });
    return this.add(new Chunk({ id, purpose, retrievals: [] }, plan, this.tools));
  }

  /** Marks chunks as not to be believed, so that their regions are read again. What they returned stays returned. */
  discard(reason: string, doubted: (chunk: Chunk) => boolean = () => true): void {
    for (const chunk of this.searches.filter(doubted)) chunk.mark({ verdict: 'void' }, `discarded: ${reason}`);
    const all = this.chunks.splice(0);
    this.searchChunks.clear();
    this.splits.clear();
    for (const chunk of all) this.add(chunk);
  }

  /** Discards the parts of a region. */
  discardWithin(reason: string, region: Region): void {
    const key = keyOf(region);
    this.discard(
      reason,
      (chunk) => chunk.region.path.length > region.path.length && keyOf(chunk.region).startsWith(key),
    );
  }

  private add(chunk: Chunk): Chunk {
    this.chunks.push(chunk);
    if (chunk.purpose !== 'search' || chunk.plan.verdict === 'void') return chunk;
    const { region } = chunk;
    this.searchChunks.set(keyOf(region), chunk);
    region.path.forEach((condition, depth) => this.splits.set(keyOf(ancestor(region, depth)), including(condition)));
    return chunk;
  }
}
