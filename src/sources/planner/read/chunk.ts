import { hash } from 'node:crypto';
import type { Clock } from '../../../system/clock.js';
import type { ChunkPurpose, LoggedChunk, Retrieval, SearchLog } from '../../../model/search-log.js';
import type { AbsentPage } from '../../../model/measurement.js';
import { isOnSite, withoutTracking } from '../../../model/url.js';
import type { CheckedResultPage, PreparedEngine } from '../../client/prepared-engine.js';
import { understands } from '../../client/spelling.js';
import type { EngineResult } from '../../engine.js';
import { conditionsOf, type Region } from '../region.js';

const DIGEST_LENGTH = 8;
const LONGEST_NOTE = 200;

/** What is stored of one page of results, beside its retrievals. */
export interface PageNote {
  readonly count: number;
  readonly more?: boolean;
  /** The same for two pages with the same results. */
  readonly digest: string;
  readonly cursor?: string;
}

/** What has been concluded of a chunk. */
export interface Conclusions {
  /** `whole` was read to its end, `capped` has more results than can be read, and `void` is not to be believed. */
  readonly verdict?: 'whole' | 'capped' | 'void';
  /** Its list ran into padding. */
  readonly padded?: boolean;
  /** One of its pages was empty at first, and not when asked for again. */
  readonly wasEmpty?: boolean;
  /** As a probe, it was answered by an engine that was shown to be working. */
  readonly vouched?: boolean;
  /** As a test of probes, it showed that one can ask for so many pages. */
  readonly batchSize?: number;
  /** It ends a search of a working engine, whose splits the next round can follow. */
  readonly concludes?: boolean;
  /** That search did not show the engine to be exact. */
  readonly loose?: boolean;
  /** That search found far less than the round before. */
  readonly collapse?: boolean;
}

/**
 * Which absent pages a probe is for. A `test` is for pages that the engine has returned. A page that is `out-of-top`
 * has left the top of a ranking, and to find it elsewhere does not bring it back.
 */
export type ProbeGroup = AbsentPage['before'] | 'test' | 'out-of-top';

/** What is known of a chunk when it is opened. */
export interface Opening {
  /** The results from the start of one page to that of the next. */
  readonly step?: number;
  /** The pages that a probe asks for. Its witnesses are pages that the engine has returned. */
  readonly probe?: {
    readonly group: ProbeGroup;
    readonly sought: readonly string[];
    readonly witnesses: readonly string[];
  };
  /** For a query that measures reach: its word was drawn from those that between so many documents have. */
  readonly pool?: readonly [number, number];
}

/** What is stored of a chunk, so that a search can resume and a later round can learn from it. Keep its names. */
export interface ChunkPlan extends Opening, Conclusions {
  readonly region: Region;
  readonly pages: Readonly<Record<number, PageNote>>;
  /** The lowest of the exact totals claimed. */
  readonly counted?: number;
  /** The engine said that one of its pages may lack results, and why. */
  readonly partial?: string;
  /** When it was last asked: the time, and the number of that request in the round. */
  readonly at: number;
  readonly turn: number;
}

export const planOf = ({ plan }: LoggedChunk): ChunkPlan | undefined =>
  plan instanceof Object && 'region' in plan ? (plan as ChunkPlan) : undefined;

/** The same for the addresses that an engine may list for one page, as after a move to https. */
const roughAddressOf = (url: string): string => withoutTracking(url).replace(/^https?:\/\/(www\.)?|\/$/g, '');

export interface ChunkTools {
  readonly engine: PreparedEngine;
  readonly log: SearchLog;
  readonly clock: Clock;
  /** Is told of each page's results, and of the URLs among them that count as returned for the topic. */
  readonly onResults: (results: readonly EngineResult[], returned: readonly string[]) => void;
}

/** One query, and the pages of it that have been read. Each is stored as it arrives. */
export class Chunk {
  readonly id: number;
  readonly purpose: ChunkPurpose;
  private current: ChunkPlan;
  private claimedTotal: number | undefined;
  private readonly bestRanks = new Map<string, number>();
  private readonly urlsByPage = new Map<number, string[]>();
  private readonly tools: ChunkTools;

  constructor(
    logged: Pick<LoggedChunk, 'id' | 'purpose' | 'retrievals' | 'claimedTotal'>,
    plan: ChunkPlan,
    tools: ChunkTools,
  ) {
    this.id = logged.id;
    this.purpose = logged.purpose;
    this.claimedTotal = logged.claimedTotal;
    this.current = plan;
    this.tools = tools;
    for (const retrieval of logged.retrievals) this.add(retrieval, Math.floor((retrieval.rank - 1) / this.step));
  }

  get plan(): ChunkPlan {
    return this.current;
  }

  get region(): Region {
    return this.plan.region;
  }

  get step(): number {
    return this.plan.step ?? 1;
  }

  /** The first total that the engine claimed. */
  get total(): number | undefined {
    return this.claimedTotal;
  }

  /** The best rank of each URL. */
  get ranks(): ReadonlyMap<string, number> {
    return this.bestRanks;
  }

  get urls(): string[] {
    return [...this.ranks.keys()];
  }

  /** Its URLs that count as returned for the topic. */
  get returned(): string[] {
    return this.urls.filter((url) => this.answersTopic(url));
  }

  get size(): number {
    return this.ranks.size;
  }

  get isWhole(): boolean {
    return this.plan.verdict === 'whole';
  }

  /** The numbers of the pages that have been read, in order. */
  get pagesRead(): number[] {
    return Object.keys(this.plan.pages).map(Number);
  }

  urlsOn(page: number): readonly string[] {
    return this.urlsByPage.get(page) ?? [];
  }

  /** A page, which is asked for only if it has not been read. */
  async page(page: number): Promise<PageNote> {
    return this.plan.pages[page] ?? this.ask(page);
  }

  async ask(page: number): Promise<PageNote> {
    const { engine, log, onResults } = this.tools;
    const position = { page, offset: page * this.step, cursor: this.plan.pages[page - 1]?.cursor };
    const { value: answer, spent } = await engine.page(conditionsOf(this.region), position, (cost) =>
      log.record(this.id, cost),
    );
    const note = this.noteOf(answer);
    this.current = this.planWith(page, note, answer);
    this.claimedTotal ??= answer.total;

    const retrievals = answer.results.map(({ url }, i) => ({ url, rank: position.offset + i + 1 }));
    const onTopic = retrievals.filter(({ url }) => this.answersTopic(url));
    const others = retrievals.filter(({ url }) => !this.answersTopic(url));
    if (others.length > 0) log.record(this.id, { retrievals: others, counts: false });
    log.record(this.id, { ...spent, retrievals: onTopic, state: { plan: this.plan, claimedTotal: this.total } });
    this.withdrawRepeats(note);

    this.urlsByPage.delete(page);
    for (const retrieval of retrievals) this.add(retrieval, page);
    const returned = onTopic.map(({ url }) => url);
    onResults(answer.results, returned);
    return note;
  }

  /** Stores what has been concluded of it. */
  mark(conclusions: Conclusions, note?: string): void {
    this.current = { ...this.plan, ...conclusions };
    this.tools.log.record(this.id, {
      state: { plan: this.plan, finished: this.isWhole, ...(note && { note }) },
    });
  }

  /**
   * Whether a result counts as returned for the topic. A query of no clause is a mere control. An engine that
   * mishandles OR may answer a probe with anything. And one that knows no `site:` also returns other sites.
   */
  private answersTopic(url: string): boolean {
    const { probe } = this.plan;
    if (probe?.group === 'test' || probe?.group === 'out-of-top') return false;
    if (probe) return probe.sought.some((sought) => roughAddressOf(sought) === roughAddressOf(url));
    const { clause } = this.region;
    const unasked = clause.filter((it) => it.kind === 'site' && !understands(this.tools.engine.limits, it));
    return clause.length > 0 && unasked.every(({ value, negated }) => isOnSite(url, value) !== negated);
  }

  private noteOf({ results, count, more, cursor }: CheckedResultPage): PageNote {
    const listing = results.map(({ url, date }) => `${url} ${date}`).sort();
    const digest = hash('sha1', listing.join('\n'), 'base64url').slice(0, DIGEST_LENGTH);
    if (!this.tools.engine.limits.cursors) return { count, more, digest };
    return { count, more: count > 0 && cursor !== undefined && more !== false, digest, cursor };
  }

  private planWith(page: number, note: PageNote, { count, total, exact, partial }: CheckedResultPage): ChunkPlan {
    const { plan, tools } = this;
    const isCounted = exact && total !== undefined;
    return {
      ...plan,
      pages: { ...plan.pages, [page]: note },
      step: plan.step ?? (count || undefined),
      counted: isCounted ? Math.min(total, plan.counted ?? total) : plan.counted,
      partial: plan.partial ?? partial?.slice(0, LONGEST_NOTE),
      at: tools.clock.now(),
      turn: tools.engine.client.requests,
    };
  }

  /** A page that only repeats an earlier one has no ranks of its own. */
  private withdrawRepeats({ count, digest }: PageNote): void {
    if (count === 0) return;
    const [, ...repeats] = this.pagesRead.filter((page) => this.plan.pages[page]?.digest === digest);
    for (const page of repeats) {
      this.tools.log.record(this.id, { withdraws: { from: page * this.step + 1, to: (page + 1) * this.step } });
    }
  }

  private add({ url, rank }: Retrieval, page: number): void {
    this.bestRanks.set(url, Math.min(rank, this.ranks.get(url) ?? rank));
    const urls = this.urlsByPage.get(page) ?? [];
    urls.push(url);
    this.urlsByPage.set(page, urls);
  }
}
