import { wilson } from '../../model/estimate.js';
import { sumOf } from '../../system/sum.js';
import type { PreparedEngine } from '../client/prepared-engine.js';
import { previewWith } from '../client/preview.js';
import { costOf, type EngineSetup } from '../engine-setup.js';
import type { EngineResult } from '../engine.js';
import type { Preview, PreviewContext } from '../source.js';
import { thinned } from './numbers.js';
import { firstPageOf, sizeOf, type FirstPage, type Size } from './preview-size.js';
import { askableRoots } from './split/clauses.js';
import { keptForProbes, keptForReach, largestBatch, pagesPerProbe, pagesVerifiedBy } from './verify/costs.js';

/** Of a query with more clauses, so many stand for the rest. */
const MOST_CLAUSES = 4;
/** The control and the queries for reach in any round, and the tests in one that must be split. */
const OVERHEAD = { always: 6, ifSplit: 5 } as const;
/** The rate of forgetting for which a budget's precision is given. */
const USUAL_FORGETTING = 0.1;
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
  if (results < cap) return pages + OVERHEAD.always;
  const waste = answer.more === undefined ? WASTE.endNotFlagged : WASTE.endFlagged;
  return Math.ceil(pages + (results / cap) * waste) + OVERHEAD.always + OVERHEAD.ifSplit;
}

/** What a later round can do with too small a budget. It is the worst case, in which only probes tell what is gone. */
function withinBudget(budget: number, resultsPerRequest: number, { limits }: PreparedEngine): Preview['withinBudget'] {
  const perProbe = pagesPerProbe(largestBatch(limits, limits.pageSize ?? resultsPerRequest));
  const forProbes = keptForProbes(budget, perProbe);
  const results = Math.max(0, Math.round((budget - keptForReach(budget)) * resultsPerRequest));
  const probed = Math.min(results, pagesVerifiedBy(forProbes, perProbe));
  const forgettingMargin = probed > 0 ? wilson(USUAL_FORGETTING, probed).high - USUAL_FORGETTING : undefined;
  return { results: Number(results.toPrecision(2)), forgettingMargin };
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
  engine: PreparedEngine,
): Promise<Omit<Preview, 'requests'>> {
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
    abstracts: clauses[0]?.abstracts,
    withinBudget: requests > setup.budget ? withinBudget(setup.budget, results / requests, engine) : undefined,
    size: { results, basis: basisOf(clauses, scale === 1) },
    round: { requests, cost: costOf(setup, requests), budget: setup.budget < Infinity ? setup.budget : undefined },
  };
}

/** An engine's first results, with the likely size and cost of a round. It stores nothing. */
export const previewEngine = (setup: EngineSetup, context: PreviewContext): Promise<Preview> =>
  previewWith(setup, context, (engine) => ask(setup, context, engine));
