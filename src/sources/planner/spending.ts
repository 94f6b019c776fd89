import type { EngineClient } from '../client/engine-client.js';
import { Halt } from '../client/halt.js';
import type { PlannerContext } from './context.js';
import { pagingOf } from './read/chunk-reader.js';

/** A failing engine may cost this many times the earlier round for as many results, or so many requests more. */
const OVERSPEND = { factor: 1.8, requests: 15 } as const;
/** Requests still yield while the last so many have brought new pages for this share of their results. */
const YIELD = { requests: 10, share: 0.02 } as const;

/** Does some work, but makes no request once `shouldStop` holds. Returns whether the work came to its end. */
export async function until(
  client: EngineClient,
  shouldStop: () => boolean,
  work: () => Promise<unknown>,
): Promise<boolean> {
  try {
    await client.stoppingWhen(() => (shouldStop() ? 'This step has had its share of requests.' : undefined), work);
    return true;
  } catch (error) {
    if (error instanceof Halt && !error.fault && shouldStop()) return false;
    throw error;
  }
}

/** Gives a reason to stop once an engine that is in `trouble` costs far more than it did in the round before. */
export function overspending(
  { client, past, journal }: PlannerContext,
  trouble: () => string | undefined,
): () => string | undefined {
  const start = client.requests;
  return () => {
    if (!past?.isLastRound) return undefined;
    const growth = Math.max(1, journal.returned.size / (past.urls.length + 1));
    const allowed = Math.max(OVERSPEND.factor * past.requests * growth, past.requests + OVERSPEND.requests);
    const problem = client.requests - start >= allowed ? trouble() : undefined;
    return problem && `${problem} The search was stopped to save requests.`;
  };
}

/** Tells, from now on, whether requests have brought the pages that are `wanted`, or have stopped bringing any. */
export function yieldIsOver(context: PlannerContext, wanted: number): () => boolean {
  const { client, journal, documents } = context;
  const start = journal.returned.size;
  const gainAfter = (count: number): number =>
    journal.returnedAfter(count).filter((url) => documents.outcome(url) !== 'no-match').length;
  /** The number of URLs that had been returned before each request. */
  const returnedBefore = new Map<number, number>();
  return () => {
    returnedBefore.set(client.requests, journal.returned.size);
    const since = returnedBefore.get(client.requests - YIELD.requests);
    if (journal.returned.size - start >= wanted && gainAfter(start) >= wanted) return true;
    return since !== undefined && gainAfter(since) < YIELD.requests * pagingOf(context).step * YIELD.share;
  };
}
