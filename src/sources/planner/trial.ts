import { createAsker, type Answer, type Asker } from '../asking/asker.js';
import { Halt } from '../asking/halt.js';
import { Line } from '../asking/line.js';
import { costOf, type EngineSetup } from '../engine-setup.js';
import type { Condition } from '../engine.js';
import type { Trial, TrialContext } from '../source.js';
import { askableRoots } from './clauses.js';
import { lastPageOf } from './forecast.js';
import { thinned, total } from './sample.js';

const MOST_CLAUSES = 4;
/** The tests and controls of any round, however small. */
const OVERHEAD = 5;

type Size = NonNullable<Trial['size']>;

/** A clause's first page and its size: as claimed, or by bisection on its pages, or from a few small parts of it. */
async function measure(asker: Asker, clause: readonly Condition[]): Promise<{ first: Answer; size: Size }> {
  const { pageSize, cap = Infinity, cursors } = asker.limits;
  const first = (await asker.page(clause, { page: 0, offset: 0 }, () => {})).value;
  const step = pageSize ?? first.count;
  if (first.total !== undefined)
    return { first, size: { results: first.total, basis: first.exact ? 'counted' : 'estimated' } };
  if (first.count === 0 || (first.more === false && first.count < cap))
    return { first, size: { results: first.count, basis: 'counted' } };
  if (cursors) return { first, size: { results: first.count, basis: first.cursor ? 'at least' : 'counted' } };

  const last = Math.min(lastPageOf({ step, cap }), 127);
  const seen = [...first.results];
  /** The number of results, or Infinity if the last page is full. */
  async function count(conditions: readonly Condition[], top?: Answer): Promise<number> {
    let [low, high, onLow] = [top ? 0 : -1, last + 1, top?.count ?? 0];
    const heads = new Set([top?.results[0]?.url]);
    for (let page = last; high - low > 1; page = (low + high) >> 1) {
      const { value } = await asker.page(conditions, { page, offset: page * step }, () => {});
      if (conditions === clause) seen.push(...value.results);
      const head = value.results[0]?.url;
      const isRepeat = heads.has(head) || (value.more === undefined && value.count < step && page === last);
      heads.add(head);
      if (value.count === 0 || isRepeat) high = page;
      else [low, onLow] = [page, value.count];
      if (low === page && value.more === false) break;
    }
    return low === last && onLow >= Math.min(step, cap - last * step) ? Infinity : Math.max(0, low) * step + onLow;
  }

  const results = await count(clause, first);
  if (results < Infinity) return { first, size: { results, basis: 'counted' } };
  const floor = Math.min(cap, (last + 1) * step);
  return { first, size: { results: floor, basis: 'at least' } };
}

/** What a first round is likely to take. The factors are those that docs/engines.md measures. */
function requestsFor(results: number, step: number, { limits: { cap = Infinity } }: Asker, flagsEnd: boolean): number {
  const pages = Math.ceil(results / step);
  if (results < cap) return pages + OVERHEAD;
  return Math.ceil(pages + (results / cap) * (flagsEnd ? 2 : 3.5)) + 2 * OVERHEAD;
}

async function look(setup: EngineSetup, { query, brief }: TrialContext, line: Line): Promise<Omit<Trial, 'requests'>> {
  const asker = await createAsker(setup, line, () => {});
  const roots = askableRoots(query ?? (brief ? { kind: 'term', value: 'information' } : undefined), asker.limits);
  if (brief)
    return { results: (await asker.page(roots[0]?.clause ?? [], { page: 0, offset: 0 }, () => {})).value.results };

  const clauses: Awaited<ReturnType<typeof measure>>[] = [];
  for (const { clause } of thinned(roots, MOST_CLAUSES)) clauses.push(await measure(asker, clause));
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

/** A first look at an engine, which stores nothing and downloads nothing. */
export async function tryEngine(setup: EngineSetup, context: TrialContext): Promise<Trial> {
  const line = new Line(setup, context);
  line.patient = false;
  try {
    return { ...(await look(setup, context, line)), requests: line.requests };
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    return { problem: error.message, results: [], requests: line.requests };
  } finally {
    line.close();
  }
}
