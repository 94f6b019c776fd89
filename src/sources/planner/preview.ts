import { sumOf } from '../../system/sum.js';
import { EngineClient } from '../client/engine-client.js';
import { Halt } from '../client/halt.js';
import { prepareEngine, type PreparedEngine } from '../client/prepared-engine.js';
import { costOf, type EngineSetup } from '../engine-setup.js';
import type { EngineResult } from '../engine.js';
import type { Preview, PreviewContext } from '../source.js';
import { thinned } from './numbers.js';
import { firstPageOf, sizeOf, type FirstPage, type Size } from './preview-size.js';
import { askableRoots } from './split/clauses.js';

/** Of a query with more clauses, so many stand for the rest. */
const MOST_CLAUSES = 4;
/** The tests and controls of any round, however small. A topic that must be split takes twice as many. */
const OVERHEAD = 5;
/** The requests beyond full pages for each cap of results, as bench/chunking.mjs measures them. */
const WASTE = { endFlagged: 2, endNotFlagged: 3.5 } as const;
/** What a brief preview asks for where the topic has no query. */
const ANY_QUERY = { kind: 'term', value: 'information' } as const;

interface Clause extends FirstPage {
  readonly size: Size;
}

/** What a first round is likely to take. */
function requestsFor({ answer, size: { results } }: Clause, { limits }: PreparedEngine): number {
  const { pageSize = answer.count || 1, cap = Infinity } = limits;
  const pages = Math.ceil(results / pageSize);
  if (results < cap) return pages + OVERHEAD;
  const waste = answer.more === undefined ? WASTE.endNotFlagged : WASTE.endFlagged;
  return Math.ceil(pages + (results / cap) * waste) + 2 * OVERHEAD;
}

function basisOf(clauses: readonly Clause[], areAll: boolean): Size['basis'] {
  const bases = new Set(clauses.map(({ size }) => size.basis));
  if (bases.has('at least')) return 'at least';
  // Clauses may overlap, so even counts add up to an estimate.
  const mayOverlap = clauses.filter(({ size }) => size.results > 0).length > 1;
  return bases.has('estimated') || mayOverlap || !areAll ? 'estimated' : 'counted';
}

function firstResultsOf(clauses: readonly Clause[]): EngineResult[] {
  const results = clauses.flatMap(({ answer }) => answer.results);
  return [...new Map(results.map((result) => [result.url, result])).values()];
}

async function ask(
  setup: EngineSetup,
  { query, brief, read }: PreviewContext,
  client: EngineClient,
): Promise<Omit<Preview, 'requests'>> {
  const engine = await prepareEngine(setup, client, () => {});
  const roots = askableRoots(query ?? (brief ? ANY_QUERY : undefined), engine.limits);
  if (brief) return { results: roots[0] ? (await firstPageOf(engine, roots[0].clause)).answer.results : [] };

  const clauses: Clause[] = [];
  for (const root of thinned(roots, MOST_CLAUSES)) {
    const first = await firstPageOf(engine, root.clause);
    clauses.push({ ...first, size: await sizeOf(engine, first, read) });
  }
  const scale = roots.length / (clauses.length || 1);
  const results = Math.round(scale * sumOf(clauses, ({ size }) => size.results));
  const requests = Math.round(scale * sumOf(clauses, (clause) => requestsFor(clause, engine)));
  return {
    results: firstResultsOf(clauses),
    size: { results, basis: basisOf(clauses, scale === 1) },
    round: { requests, cost: costOf(setup, requests), budget: setup.budget < Infinity ? setup.budget : undefined },
  };
}

/** An engine's first results, with the likely size and cost of a round. It stores nothing. */
export async function previewEngine(setup: EngineSetup, context: PreviewContext): Promise<Preview> {
  const client = new EngineClient(setup, context, { retries: false });
  try {
    return { ...(await ask(setup, context, client)), requests: client.requests };
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    return { problem: error.message, results: [], requests: client.requests };
  } finally {
    client.close();
  }
}
