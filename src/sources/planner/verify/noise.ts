import type { PlannerContext } from '../context.js';
import { thinned } from '../numbers.js';
import { ChunkReader } from '../read/chunk-reader.js';

const REPEATED = { share: 0.05, most: 10 } as const;

/** Asks a sample of chunks twice, and returns the share of their URLs that only one of the two answers has. */
export async function measureNoise(context: PlannerContext): Promise<number | undefined> {
  const { journal } = context;
  const whole = journal.searches.filter(({ isWhole, size }) => isWhole && size > 0);
  const reader = new ChunkReader(context);
  let all = 0;
  let differing = 0;
  for (const first of thinned(whole, Math.min(REPEATED.most, Math.ceil(whole.length * REPEATED.share)))) {
    const second = journal.findOrOpen('repeat', first.region, { step: first.step });
    if (!second.plan.verdict) second.mark({ verdict: await reader.read(second) });
    const common = second.urls.filter((url) => first.ranks.has(url)).length;
    all += first.size + second.size - common;
    differing += first.size + second.size - 2 * common;
  }
  return all > 0 ? differing / all : undefined;
}
