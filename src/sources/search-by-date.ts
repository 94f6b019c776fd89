// Searches a web archive's full text for the captures of one period. The planner is not needed: every capture has a
// date, so a query with too many results is simply asked for each half of its days.
import type { TimeSpan } from '../model/facts.js';
import type { SearchLog } from '../model/search-log.js';
import type { SearchResult } from '../model/search.js';
import { isoDay } from '../system/clock.js';
import { DAY } from '../system/duration.js';
import { counted } from '../system/printable.js';
import { EngineClient } from './client/engine-client.js';
import { problemDuring } from './client/halt.js';
import { prepareEngine, type PreparedEngine } from './client/prepared-engine.js';
import { shown, spell } from './client/spelling.js';
import { costOf, type EngineSetup } from './engine-setup.js';
import type { Condition } from './engine.js';
import { askableRoots } from './planner/split/clauses.js';
import type { SearchContext } from './source.js';

/** How far a chunk has been read. It is the chunk's plan, so that a search goes on where it was stopped. */
interface Position {
  readonly page: number;
  readonly offset: number;
  readonly cursor?: string;
  readonly end?: 'whole' | 'too-many';
}

const START: Position = { page: 0, offset: 0 };

/** Reads one query to its end, unless it has more results than the engine will show. */
async function readChunk(engine: PreparedEngine, log: SearchLog, conditions: readonly Condition[]): Promise<Position> {
  const { cap = Infinity } = engine.limits;
  const query = shown(spell(engine.limits, conditions));
  const logged = log.chunks().find((chunk) => chunk.query === query);
  const chunk = logged?.id ?? log.open({ purpose: 'search', query, plan: START });
  let position = (logged?.plan ?? START) as Position;
  while (!position.end) {
    const { page, offset, cursor } = position;
    const { value, spent } = await engine.page(conditions, { page, offset, cursor }, (cost) => log.record(chunk, cost));
    position = { page: page + 1, offset: offset + value.count, cursor: value.cursor };
    if (position.offset >= cap || (value.total ?? 0) > cap) position = { ...position, end: 'too-many' };
    else if (value.more === false || value.count === 0) position = { ...position, end: 'whole' };
    log.record(chunk, {
      ...spent,
      retrievals: value.results.map(({ url }, place) => ({ rank: offset + place + 1, url })),
      state: { finished: position.end === 'whole', claimedTotal: value.total, plan: position },
    });
  }
  return position;
}

/** Returns whether all results were read. `start` and `end` are midnights. */
async function readDays(
  engine: PreparedEngine,
  log: SearchLog,
  clause: readonly Condition[],
  { start, end }: { readonly start: number; readonly end: number },
): Promise<boolean> {
  const days: Condition[] = [
    { kind: 'since', value: isoDay(start), negated: false },
    { kind: 'since', value: isoDay(end), negated: true },
  ];
  if ((await readChunk(engine, log, [...clause, ...days])).end === 'whole') return true;
  if (end - start <= DAY) return false;
  const middle = start + Math.round((end - start) / DAY / 2) * DAY;
  const isFirstWhole = await readDays(engine, log, clause, { start, end: middle });
  return (await readDays(engine, log, clause, { start: middle, end })) && isFirstWhole;
}

/** Like `Source.search`. An absence is never evidence, since the archive may simply not have captured the page. */
export async function searchByDate(
  setup: EngineSetup,
  context: Omit<SearchContext, 'documents'>,
  period: TimeSpan,
): Promise<SearchResult> {
  const { log, query } = context;
  const client = EngineClient.resuming(setup, context);
  let tooMany: string | undefined;
  const halted = await problemDuring(async () => {
    const engine = await prepareEngine(setup, client, log);
    for (const { clause } of askableRoots(query, engine.limits)) {
      const isWhole = await readDays(engine, log, clause, { start: period.from, end: period.to + 1 });
      if (!isWhole) tooMany = `A single day has more than ${counted(engine.limits.cap ?? 0, 'result')}.`;
    }
  }).finally(() => client.close());
  const problem = halted ?? tooMany;
  const { requests, answered } = client;
  const cost = costOf(setup, requests);
  return { finished: problem === undefined, exhaustive: false, problem, answered, requests, cost };
}
