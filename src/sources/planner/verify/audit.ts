import { HOUR } from '../../../system/duration.js';
import { Halt } from '../../client/halt.js';
import type { PlannerContext } from '../context.js';
import { Restart } from '../engine-health.js';
import { WAIT } from '../sketch-cache.js';
import { probe, probeFor } from './probe.js';
import type { Region } from '../region.js';
import { thinned } from '../numbers.js';
import { testFor } from '../sketch.js';

const SPOT_CHECKS = 3;
/** An engine that keeps less than this share of its results from one round to the next is not believed at once. */
const COLLAPSE = 0.25;
const HEAVY_LOSS = 0.35;
/** Below this, any share may be lost by chance. */
const MANY = 20;

/** Up to `most` pages that can be asked for, each with its query. */
function probesFor(
  urls: readonly string[],
  most: number,
  roots: readonly Region[],
  context: PlannerContext,
): [string, Region][] {
  const probes = thinned(urls, 4 * most).flatMap((url): [string, Region][] => {
    const region = probeFor(url, roots, false, context);
    return region ? [[url, region]] : [];
  });
  return [...thinned(probes, most)];
}

/** Whether the engine finds a page that it has returned, when asked for it in the way that absent ones are. */
export async function probesWork(roots: readonly Region[], bySite: boolean, context: PlannerContext): Promise<boolean> {
  for (const [url] of probesFor([...context.journal.returned], 3, roots, context)) {
    const region = probeFor(url, roots, bySite, context);
    if (region && (await probe(url, region, 'test', context)) === 'found') return true;
  }
  return false;
}

export const earlierUrls = ({ past }: PlannerContext): readonly string[] => past?.urls ?? [];

/**
 * Asks directly for a few of the pages that are about to be called forgotten. If the engine still has one, the search
 * has passed it over: its chunk is read again, and at the second such find the search is not believed.
 */
export async function audit(
  roots: readonly Region[],
  suspects: readonly string[],
  isSecond: boolean,
  context: PlannerContext,
): Promise<void> {
  const { journal, sketches, health } = context;
  const { returned } = journal;
  const earlier = earlierUrls(context);
  const absent = (urls: readonly string[]): string[] => urls.filter((url) => !returned.has(url));
  const checks = new Map([
    ...probesFor(absent(suspects), SPOT_CHECKS, roots, context),
    ...probesFor(absent(earlier), SPOT_CHECKS, roots, context),
  ]);

  for (const [url, region] of checks) {
    if (returned.has(url) || (await probe(url, region, 'test', context)) !== 'found') continue;
    if (absent(earlier).length === 0) return;
    const problem =
      'The engine passes over results: it returns pages when asked for them, and not when asked for the topic.';
    const known = await sketches.of([url], WAIT.none);
    health.noteTrouble(problem);
    journal.discard(
      'it passed over a result',
      ({ plan, region: { path } }) =>
        isSecond || (plan.verdict === 'whole' && path.every((condition) => known.every(testFor(condition)))),
    );
    throw isSecond ? new Halt(problem) : new Restart(problem);
  }

  const isHeavy = earlier.length >= MANY && absent(earlier).length > earlier.length * HEAVY_LOSS;
  if (isHeavy && probesFor([...returned], 1, roots, context).length > 0 && !(await probesWork(roots, false, context))) {
    journal.discard('the engine does not find its own results');
    throw new Halt('The engine has lost many results, and does not find even the others when asked for them.');
  }
}

/** The problem with a search that has lost nearly all that the earlier one found, unless it had an hour or more ago too. */
export function collapseOf(context: PlannerContext): string | undefined {
  const earlier = earlierUrls(context);
  const kept = earlier.filter((url) => context.journal.returned.has(url)).length;
  const confirmed = context.journal.chunks.some(({ plan }) => plan.collapse && context.clock.now() - plan.at >= HOUR);
  if (earlier.length < MANY || kept >= earlier.length * COLLAPSE || confirmed) return undefined;
  return (
    `The engine returned only ${kept} of the ${earlier.length} URLs that it returned before. ` +
    'If a retry an hour or more from now finds the same, or the next round does, that is believed.'
  );
}
