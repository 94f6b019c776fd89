import { Halt } from '../../client/halt.js';
import { earlierUrls, probesWork } from './audit.js';
import type { Controls } from './controls.js';
import type { PlannerContext } from '../context.js';
import { probe, probeFor } from './probe.js';
import { ChunkReader } from '../read/chunk-reader.js';
import type { Region } from '../region.js';
import { thinned } from '../numbers.js';

const PROBES_TO_A_CONTROL = 40;
const REPEATED_SHARE = 0.05;
const MOST_REPEATED = 10;

/** Asks for each page that matches and was not returned. One that is found counts as returned. */
export interface Prober {
  /** Those that the earlier round returned. They take the place of the audit, so the search is not finished without them. */
  formerResults(): Promise<void>;
  others(): Promise<void>;
}

export async function createProber(
  roots: readonly Region[],
  controls: Controls,
  context: PlannerContext,
): Promise<Prober | undefined> {
  const { documents, journal, client } = context;
  const { returned } = journal;
  const absent = (await documents.absent()).map(({ url }) => url);
  if (absent.length === 0) return undefined;
  const former = new Set(earlierUrls(context));
  const bySite = context.limits.site === true && (await probesWork(roots, true, context));
  if (!bySite && !(await probesWork(roots, false, context))) {
    if (returned.size === 0 || !absent.some((url) => former.has(url))) return undefined;
    throw new Halt('The engine does not find even its own results when probed for them. Turn "probes" off for it.');
  }
  const settled = new Set(journal.chunks.flatMap(({ plan }) => plan.settles ?? []));

  // An absence is settled only once a control has vouched for the answer.
  async function settle(settles: string[]): Promise<void> {
    if (settles.length === 0) return;
    await controls.check();
    journal.chunks.at(-1)?.mark({ settles });
  }
  async function probeAll(urls: readonly string[]): Promise<void> {
    const unvouched: string[] = [];
    for (const url of urls) {
      // The last of the budget goes to the control, without which the probes before it would be lost.
      if (unvouched.length >= PROBES_TO_A_CONTROL || client.left <= 3) await settle(unvouched.splice(0));
      const region = returned.has(url) || settled.has(url) ? undefined : probeFor(url, roots, bySite, context);
      if (region && (await probe(url, region, 'probe', context)) === 'absent') unvouched.push(url);
    }
    await settle(unvouched);
  }
  return {
    formerResults: () => probeAll(absent.filter((url) => former.has(url))),
    others: () => probeAll(absent.filter((url) => !former.has(url))),
  };
}

/** Asks a sample of chunks twice, and returns the share of their URLs that only one of the two answers has. */
export async function measureNoise(controls: Controls, context: PlannerContext): Promise<number | undefined> {
  const { journal } = context;
  const whole = journal.searches.filter(({ plan, size }) => plan.verdict === 'whole' && size > 0);
  const reader = new ChunkReader(context, controls);
  let all = 0;
  let differing = 0;
  for (const first of thinned(whole, Math.min(MOST_REPEATED, Math.ceil(whole.length * REPEATED_SHARE)))) {
    const second = journal.findOrOpen('repeat', first.region, first.step);
    if (!second.plan.verdict) second.mark({ verdict: (await reader.read(second)).capped ? 'capped' : 'whole' });
    const common = second.urls.filter((url) => first.ranks.has(url)).length;
    all += first.size + second.size - common;
    differing += first.size + second.size - 2 * common;
  }
  return all > 0 ? differing / all : undefined;
}
