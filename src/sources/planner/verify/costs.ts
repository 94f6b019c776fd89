import type { EngineLimits } from '../../engine.js';

/** The pages that are probed together. If none is found, 149 show with 95% confidence that under 2% are still there. */
export const SAMPLE_SIZE = 150;
/** A shared probe asks for at most so many pages, and leaves room on its page of results for others that match. */
export const BATCH = { most: 30, shareOfPage: 0.75, fewest: 3 } as const;
/** How many times a page is expected to be asked for, and the requests that begin and end the probing. */
const TRIES = 1.8;
const OVERHEAD = 2;
/** The budget that is kept back for the reach: so many requests, but at most this share. */
const KEPT_FOR_REACH = { requests: 10, share: 0.18 } as const;
/** And for probes: enough for so many samples, within these shares of the budget. */
const KEPT_FOR_PROBES = { samples: 2, leastShare: 0.1, mostShare: 0.35 } as const;

/** How many pages one probe can ask for, if the engine obeys OR. One of them is a witness. */
export function largestBatch({ or }: EngineLimits, step: number): number {
  const size = Math.min(BATCH.most, Math.floor(step * BATCH.shareOfPage));
  return or && size >= BATCH.fewest ? size : 1;
}

export const pagesPerProbe = (batchSize: number): number => Math.max(1, batchSize - 1);

export const pagesVerifiedBy = (requests: number, perProbe: number): number =>
  Math.max(0, Math.floor(((requests - OVERHEAD) * perProbe) / TRIES));

export const requestsToVerify = (pages: number, perProbe: number): number =>
  pages === 0 ? 0 : Math.ceil((pages * TRIES) / perProbe) + OVERHEAD;

export const keptForReach = (budget: number): number =>
  Math.min(KEPT_FOR_REACH.requests, Math.ceil(KEPT_FOR_REACH.share * budget));

/** The most that is kept back. It is less where few former results are absent. */
export function keptForProbes(budget: number, perProbe: number): number {
  const { samples, leastShare, mostShare } = KEPT_FOR_PROBES;
  return Math.max(leastShare * budget, Math.min(mostShare * budget, requestsToVerify(samples * SAMPLE_SIZE, perProbe)));
}
