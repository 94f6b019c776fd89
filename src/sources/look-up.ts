import type { SearchResult } from '../model/search.js';
import { EngineClient } from './client/engine-client.js';
import { problemDuring } from './client/halt.js';
import { prepareEngine, type PreparedEngine } from './client/prepared-engine.js';
import { fits, shown, spell } from './client/spelling.js';
import { costOf, type EngineSetup } from './engine-setup.js';
import type { Condition } from './engine.js';
import type { LookUp, LookUpContext } from './source.js';

/** Lets `use` send queries that are no part of the topic's search. They are paid from the same budget, and logged. */
export async function withLookUp(
  setup: EngineSetup,
  context: LookUpContext,
  use: (lookUp: LookUp) => Promise<void>,
): Promise<Pick<SearchResult, 'requests' | 'cost' | 'problem'>> {
  const { log } = context;
  const client = EngineClient.resuming(setup, { ...context, query: undefined });
  // A round that was interrupted pays for no query twice.
  const answered = new Map(
    log
      .chunks()
      .flatMap(({ purpose, finished, query, retrievals }) =>
        purpose === 'move' && finished ? [[query, retrievals.map(({ url }) => url)] as const] : [],
      ),
  );
  let engine: PreparedEngine | undefined;

  async function lookUp(terms: readonly string[]): Promise<readonly string[]> {
    engine ??= await prepareEngine(setup, client, log);
    const conditions = terms.map((value): Condition => ({ kind: 'term', value, negated: false }));
    if (!fits(engine.limits, conditions)) return [];
    const query = shown(spell(engine.limits, conditions));
    const known = answered.get(query);
    if (known) return known;
    const chunk = log.open({ purpose: 'move', query });
    const { value, spent } = await engine.page(conditions, { page: 0, offset: 0 }, (cost) => log.record(chunk, cost));
    const urls = value.results.map(({ url }) => url);
    const retrievals = urls.map((url, i) => ({ rank: i + 1, url }));
    log.record(chunk, { ...spent, retrievals, counts: false, state: { finished: true } });
    answered.set(query, urls);
    return urls;
  }

  const problem = await problemDuring(() => use(lookUp)).finally(() => client.close());
  return { requests: client.requests, cost: costOf(setup, client.requests), problem };
}
