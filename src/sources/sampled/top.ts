import type { LoggedChunk, SearchLog } from '../../model/search-log.js';
import { digestOf } from '../../system/digest.js';
import { printable } from '../../system/printable.js';
import { Halt, problemDuring } from '../client/halt.js';
import type { CheckedResultPage, PreparedEngine } from '../client/prepared-engine.js';
import { spellTyped, type Spelled } from '../client/spelling.js';
import { costOf, type EngineSetup } from '../engine-setup.js';
import { probeOutOfTop } from '../planner/verify/out-of-top.js';
import type { SearchContext } from '../source.js';
import type { Sampler } from './sampler.js';

/** A word that any working engine has results for. */
const CONTROL_WORD = 'information';
const FIRST_PAGE = { page: 0, offset: 0 };

/** How far a ranking has been read. It is stored with its chunk, so that a resumed search pays for no page twice. */
interface Position {
  readonly page: number;
  readonly cursor?: string;
  /** The results on a full page. */
  readonly step?: number;
  /** The results that have been given ranks. */
  readonly ranked: number;
  /** The digest of the last page, since some engines repeat it past the end. */
  readonly digest?: string;
}

const START: Position = { page: 0, ranked: 0 };

const positionOf = (chunk: LoggedChunk | undefined): Position =>
  (chunk?.plan as { position?: Position } | undefined)?.position ?? START;

const digestOfPage = ({ results }: CheckedResultPage): string => digestOf(results.map(({ url }) => url).join(' '));

/** Reads the first `top` results of one query into one chunk. */
class RankingReader {
  constructor(
    private readonly top: number,
    private readonly query: Spelled,
    private readonly engine: PreparedEngine,
    private readonly context: SearchContext,
    private readonly chunk: number,
  ) {}

  async read(from: Position): Promise<void> {
    let position: Position | undefined = from;
    while (position) position = await this.readPage(position);
  }

  /** Returns where to go on, unless the ranking has been read. */
  private async readPage(position: Position, isSecondTry = false): Promise<Position | undefined> {
    const { top, engine, chunk } = this;
    const { log } = this.context;
    const { page, cursor, ranked } = position;
    const request = { ...this.query, page, offset: page * (position.step ?? 0), cursor };
    const { value: found, spent } = await engine.ask(request, (cost) => log.record(chunk, cost));

    if (found.partial !== undefined) {
      // The ranks of such a page are not the engine's usual ones.
      log.record(chunk, spent);
      if (!isSecondTry) return this.readPage(position, true);
      throw new Halt(`A part of the engine did not answer (${printable(found.partial)}).`);
    }
    const digest = digestOfPage(found);
    if (found.count === 0 || digest === position.digest) {
      // An engine that is failing or throttling may also send an empty page.
      log.record(chunk, spent);
      if (found.count === 0 && !isSecondTry) return this.readPage(position, true);
      if (found.count === 0) await this.requireWorking(ranked > 0);
      log.record(chunk, { state: { finished: true } });
      return undefined;
    }

    const retrievals = found.results.slice(0, top - ranked).map(({ url }, i) => ({ rank: ranked + i + 1, url }));
    const step = position.step ?? engine.limits.pageSize ?? found.count;
    const next = { page: page + 1, cursor: found.cursor, step, ranked: ranked + retrievals.length, digest };
    const finished = next.ranked >= top || this.isLastPage(found, next.page * step);
    log.record(chunk, {
      ...spent,
      retrievals,
      state: { finished, claimedTotal: found.total, plan: { position: next } },
    });
    return finished ? undefined : next;
  }

  private isLastPage({ more, cursor }: CheckedResultPage, nextOffset: number): boolean {
    const { cursors, cap = Infinity } = this.engine.limits;
    return more === false || nextOffset >= cap || (cursors === true && cursor === undefined);
  }

  private async requireWorking(hasResults: boolean): Promise<void> {
    const { engine } = this;
    const { log } = this.context;
    const query = hasResults ? this.query : spellTyped(engine.limits, CONTROL_WORD);
    const control = log.open({ purpose: 'control', query: query.query });
    const { value, spent } = await engine.ask({ ...query, ...FIRST_PAGE }, (cost) => log.record(control, cost));
    log.record(control, spent);
    // A small collection may well lack the control word, and then nothing shows whether it is working.
    if (value.count === 0) throw new Halt(`The engine gives no results, even for ${query.query}. Retry later.`);
  }
}

function typedQuery({ limits }: PreparedEngine, typed: string | undefined): Spelled {
  if (!typed) throw new Halt('An engine needs a query, and the topic has none.');
  const spelled = spellTyped(limits, typed);
  const { maxCharacters = Infinity, maxWords = Infinity } = limits;
  if (spelled.query.length > maxCharacters || spelled.query.split(' ').length > maxWords) {
    throw new Halt('The query is longer than this engine allows.');
  }
  return spelled;
}

const rankingIn = (chunks: readonly LoggedChunk[]): LoggedChunk | undefined =>
  chunks.find(({ purpose }) => purpose === 'search');

const urlsOf = (chunk: LoggedChunk | undefined): string[] => chunk?.retrievals.map(({ url }) => url) ?? [];

/** The last list that an earlier round read to its end. It is the one that reports compare with. */
function earlierRanking(log: SearchLog): LoggedChunk | undefined {
  for (let back = 1; ; back += 1) {
    const chunks = log.previousChunks(back);
    const ranking = rankingIn(chunks);
    if (chunks.length === 0 || ranking?.finished) return ranking;
  }
}

/** Asks for the pages that have left the list. Only one that still matches can be asked for by its words. */
async function probeExits(engine: PreparedEngine, context: SearchContext): Promise<void> {
  const { log, documents } = context;
  const former = new Set(urlsOf(earlierRanking(log)));
  if (former.size === 0) return;
  const left = (await documents.absent()).flatMap(({ url }) => (former.has(url) ? url : []));
  const inTop = urlsOf(rankingIn(log.chunks()));
  const problem = await problemDuring(() => probeOutOfTop(engine, context, { inTop, left }));
  // The list was read, so the search is finished all the same.
  if (problem) context.warn?.(`The probes stopped, so it is unknown why some pages left the list. ${problem}`);
}

export function topSampler(setup: EngineSetup, top: number): Sampler {
  return {
    async search(engine, context) {
      const { log } = context;
      const query = typedQuery(engine, context.typedQuery);
      const begun = rankingIn(log.chunks());
      const chunk = begun?.id ?? log.open({ purpose: 'search', query: query.query });
      if (!begun?.finished) await new RankingReader(top, query, engine, context, chunk).read(positionOf(begun));
      if (setup.probes) await probeExits(engine, context);
    },

    async preview(engine, { typedQuery: typed, brief }) {
      const query = typedQuery(engine, typed ?? (brief ? CONTROL_WORD : undefined));
      const { value: first } = await engine.ask({ ...query, ...FIRST_PAGE }, () => {});
      const hasMore = first.count > 0 && first.more !== false;
      const results = Math.min(top, hasMore ? (first.total ?? top) : first.count);
      const requests = Math.max(1, Math.ceil(results / (engine.limits.pageSize ?? (first.count || 1))));
      const isKnown = !hasMore || first.count >= top || first.exact === true;
      return {
        results: first.results.slice(0, top),
        size: { results, basis: isKnown ? 'counted' : 'estimated' },
        round: { requests, cost: costOf(setup, requests), budget: setup.budget < Infinity ? setup.budget : undefined },
        sample: 'top',
      };
    },

    cost: (requests) => costOf(setup, requests),
  };
}
