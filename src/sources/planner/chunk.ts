import { hash } from 'node:crypto';
import type { Clock } from '../../system/clock.js';
import type { LoggedChunk, SearchLog } from '../../model/search-log.js';
import { isOnSite } from '../../model/url.js';
import type { CheckedResultPage, PreparedEngine } from '../client/prepared-engine.js';
import { understands } from '../client/spelling.js';
import type { Library } from './library.js';
import { conditionsOf, type Region } from './region.js';

export type Purpose = 'search' | 'control' | 'test' | 'probe' | 'repeat';

/** What is stored of one page, beside its retrievals. */
export interface PageNote {
  readonly count: number;
  readonly more?: boolean;
  /** The same for two pages with the same results. */
  readonly digest: string;
  readonly cursor?: string;
}

/** What is stored of a chunk, so that a search can resume and a later round can learn from it. */
export interface ChunkPlan {
  readonly region: Region;
  readonly pages: Record<number, PageNote>;
  /** The results from the start of one page to that of the next. */
  step?: number;
  /** `whole` was read to its end, `capped` has more results than can be read, and `void` is not to be believed. */
  verdict?: 'whole' | 'capped' | 'void';
  /** The lowest of the exact totals claimed. */
  counted?: number;
  /** The engine said that one of its pages may lack results, and why. */
  partial?: string;
  /** When it was last asked: the time, and the number of that request in the round. */
  at: number;
  turn: number;
  /** It showed that the engine was working at its turn. */
  vouches?: boolean;
  /** It is the last of a search that read every region and passed its controls. */
  concludes?: boolean;
  /** As a control, it vouched for the probes that did not find these URLs. */
  settles?: readonly string[];
  /** The search found far less than the round before. */
  collapse?: boolean;
}

export const planOf = ({ plan }: LoggedChunk): ChunkPlan | undefined =>
  plan instanceof Object && 'region' in plan ? (plan as ChunkPlan) : undefined;

export interface ChunkTools {
  readonly asker: PreparedEngine;
  readonly log: SearchLog;
  readonly library: Library;
  readonly clock: Clock;
  /** Every URL that the source has returned for the topic in this round. */
  readonly returned: Set<string>;
}

/** One query, and the pages of it that have been read. */
export class Chunk {
  readonly id: number;
  readonly purpose: string;
  readonly plan: ChunkPlan;
  /** The best rank of each URL. */
  readonly ranks = new Map<string, number>();
  total: number | undefined;
  private readonly urls = new Map<number, string[]>();
  private readonly tools: ChunkTools;

  constructor(
    logged: Pick<LoggedChunk, 'id' | 'purpose' | 'retrievals' | 'claimedTotal'>,
    plan: ChunkPlan,
    tools: ChunkTools,
  ) {
    this.id = logged.id;
    this.purpose = logged.purpose;
    this.total = logged.claimedTotal;
    this.plan = plan;
    this.tools = tools;
    for (const { url, rank } of logged.retrievals) {
      const page = Math.floor((rank - 1) / this.step);
      this.rank(url, rank);
      this.urls.set(page, this.urlsOn(page));
      this.urlsOn(page).push(url);
    }
  }

  get region(): Region {
    return this.plan.region;
  }

  get step(): number {
    return this.plan.step ?? 1;
  }

  get size(): number {
    return this.ranks.size;
  }

  /** The numbers of the pages that have been read, in order. */
  get read(): number[] {
    return Object.keys(this.plan.pages).map(Number);
  }

  urlsOn(page: number): string[] {
    return this.urls.get(page) ?? [];
  }

  /** A page, which is asked for only if it has not been read. */
  async page(page: number): Promise<PageNote> {
    return this.plan.pages[page] ?? this.ask(page);
  }

  async ask(page: number): Promise<PageNote> {
    const { asker, log, library, clock, returned } = this.tools;
    const { plan } = this;
    const position = { page, offset: page * this.step, cursor: plan.pages[page - 1]?.cursor };
    const { value: answer, spent } = await asker.page(conditionsOf(plan.region), position, (cost) =>
      log.record(this.id, cost),
    );

    const { results, count, total, exact } = answer;
    if (count > 0) plan.step ??= count;
    plan.partial ??= answer.partial?.slice(0, 200);
    if (exact && total !== undefined) plan.counted = Math.min(total, plan.counted ?? total);
    Object.assign(plan, { at: clock.now(), turn: asker.line.requests });
    const note = (plan.pages[page] = this.noteOf(answer));
    this.total ??= total;

    const retrievals = results.map(({ url }, i) => ({ url, rank: position.offset + i + 1 }));
    const onTopic = retrievals.filter(({ url }) => this.answersTopic(url));
    const others = retrievals.filter(({ url }) => !this.answersTopic(url));
    if (others.length > 0) log.record(this.id, { retrievals: others, counts: false });
    log.record(this.id, { ...spent, retrievals: onTopic, state: { plan, claimedTotal: this.total } });
    this.withdrawRepeats(note);

    for (const { url, rank } of retrievals) this.rank(url, rank);
    for (const { url } of onTopic) returned.add(url);
    this.urls.set(
      page,
      results.map(({ url }) => url),
    );
    library.note(results);
    return note;
  }

  /** Stores what has been concluded of it. */
  mark(change: Partial<ChunkPlan>, note?: string): void {
    const plan = Object.assign(this.plan, change);
    this.tools.log.record(this.id, {
      settles: change.settles,
      state: { plan, finished: plan.verdict === 'whole', ...(note && { note }) },
    });
  }

  /** A page that only repeats an earlier one has no ranks of its own. */
  private withdrawRepeats({ count, digest }: PageNote): void {
    const [, ...repeats] = this.read.filter((page) => count > 0 && this.plan.pages[page]?.digest === digest);
    for (const page of repeats) {
      this.tools.log.record(this.id, { withdraws: { from: page * this.step + 1, to: (page + 1) * this.step } });
    }
  }

  private noteOf({ results, count, more, cursor }: CheckedResultPage): PageNote {
    const listing = results.map(({ url, date }) => `${url} ${date}`).sort();
    const digest = hash('sha1', listing.join('\n'), 'base64url').slice(0, 8);
    if (!this.tools.asker.limits.cursors) return { count, more, digest };
    return { count, more: count > 0 && cursor !== undefined && more !== false, digest, cursor };
  }

  /** A query of no clause is a mere control. An engine that knows no `site:` also returns other sites. */
  private answersTopic(url: string): boolean {
    const { clause } = this.region;
    const unasked = clause.filter((it) => it.kind === 'site' && !understands(this.tools.asker.limits, it));
    return clause.length > 0 && unasked.every(({ value, negated }) => isOnSite(url, value) !== negated);
  }

  private rank(url: string, rank: number): void {
    this.ranks.set(url, Math.min(rank, this.ranks.get(url) ?? rank));
  }
}
