import { prepareEngine, type CheckedResultPage, type PreparedEngine } from '../client/prepared-engine.js';
import { Halt } from '../client/halt.js';
import { EngineClient } from '../client/engine-client.js';
import { costOf, type EngineSetup } from '../engine-setup.js';

import type { Trial, TrialContext } from '../source.js';
import { askableRoots } from './clauses.js';

import type { Region } from './region.js';
import { thinned, total } from './sample.js';
import { sizeOf } from './trial-size.js';

const MOST_CLAUSES = 4;
/** The tests and controls of any round, however small. */
const OVERHEAD = 5;

/** What a first round is likely to take. The factors are those that docs/engines.md measures. */
function requestsFor(
  results: number,
  step: number,
  { limits: { cap = Infinity } }: PreparedEngine,
  flagsEnd: boolean,
): number {
  const pages = Math.ceil(results / step);
  if (results < cap) return pages + OVERHEAD;
  return Math.ceil(pages + (results / cap) * (flagsEnd ? 2 : 3.5)) + 2 * OVERHEAD;
}

async function look(
  setup: EngineSetup,
  { query, brief, read }: TrialContext,
  line: EngineClient,
): Promise<Omit<Trial, 'requests'>> {
  const asker = await prepareEngine(setup, line, () => {});
  const roots = askableRoots(query ?? (brief ? { kind: 'term', value: 'information' } : undefined), asker.limits);
  const firstPage = async ({ clause }: Region): Promise<CheckedResultPage> =>
    (await asker.page(clause, { page: 0, offset: 0 }, () => {})).value;
  if (brief) return { results: roots[0] ? (await firstPage(roots[0])).results : [] };

  const clauses: { first: CheckedResultPage; size: NonNullable<Trial['size']> }[] = [];
  for (const root of thinned(roots, MOST_CLAUSES)) {
    const first = await firstPage(root);
    clauses.push({ first, size: await sizeOf(asker, root.clause, first, read) });
  }
  const scale = roots.length / (clauses.length || 1);
  const bases = new Set(clauses.map(({ size }) => size.basis));
  // Clauses may overlap, so even counts add up to an estimate.
  const isCounted =
    !bases.has('estimated') && scale === 1 && clauses.filter(({ size }) => size.results > 0).length <= 1;
  const requestsOf = ({ first, size }: (typeof clauses)[number]): number =>
    requestsFor(size.results, asker.limits.pageSize ?? (first.count || 1), asker, first.more !== undefined);
  const requests = Math.round(scale * total(clauses, requestsOf));
  return {
    results: [...new Map(clauses.flatMap(({ first }) => first.results).map((result) => [result.url, result])).values()],
    size: {
      results: Math.round(scale * total(clauses, ({ size }) => size.results)),
      basis: bases.has('at least') ? 'at least' : isCounted ? 'counted' : 'estimated',
    },
    round: { requests, cost: costOf(setup, requests), budget: setup.budget < Infinity ? setup.budget : undefined },
  };
}

/** A first look at an engine, which stores nothing. */
export async function tryEngine(setup: EngineSetup, context: TrialContext): Promise<Trial> {
  const line = new EngineClient(setup, context, { retries: false });
  try {
    return { ...(await look(setup, context, line)), requests: line.requests };
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    return { problem: error.message, results: [], requests: line.requests };
  } finally {
    line.close();
  }
}
