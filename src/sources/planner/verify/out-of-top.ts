import { Halt } from '../../client/halt.js';
import type { PreparedEngine } from '../../client/prepared-engine.js';
import type { SearchContext } from '../../source.js';
import { plannerContextFor } from '../context.js';
import { askableRoots } from '../split/clauses.js';
import { examine } from './absences.js';
import { PROBES_FAIL, Prober } from './prober.js';

/**
 * Asks an engine whether it still has pages that have left the top of its ranking. The probes are calibrated on the
 * pages that are `inTop` now, and what they find is logged, but does not count as returned. Pages that are gone are
 * settled. A page in neither list is unknown. Call it once the downloads have ended. It may throw a `Halt`.
 */
export async function probeOutOfTop(
  engine: PreparedEngine,
  search: SearchContext,
  { inTop, left }: { inTop: Iterable<string>; left: readonly string[] },
): Promise<{ fell: string[]; gone: readonly string[] }> {
  if (left.length === 0) return { fell: [], gone: [] };
  const context = plannerContextFor(engine, search);
  const prober = await Prober.tested(context, askableRoots(search.query, engine.limits), inTop);
  if (!prober) throw new Halt(PROBES_FAIL);
  const { missed, isSure } = await examine(left, 'out-of-top', prober);
  const gone = isSure ? missed : [];
  context.journal.settle(gone);
  return { fell: left.filter((url) => prober.results.of(url).isFound), gone };
}
