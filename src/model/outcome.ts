import { FAILURES, type Failure } from './failures.js';
import { SHORTFALLS, type ShortfallReason } from './document.js';

/** What one URL gave in one round. */
export const OUTCOMES = ['match', 'no-match', 'inaccessible', 'unknown'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const noOutcomes = (): Record<Outcome, number> => ({ match: 0, 'no-match': 0, inaccessible: 0, unknown: 0 });

export type Reason = Failure | ShortfallReason;

/** An outcome with its cause. `detail` is for people: a status, an error code, the name of a wall. */
export type Verdict =
  | { readonly outcome: 'match' | 'no-match'; readonly reason?: undefined; readonly detail?: undefined }
  | { readonly outcome: 'inaccessible' | 'unknown'; readonly reason: Reason; readonly detail?: string };

export const failed = (reason: Failure, detail?: string): Verdict => ({
  outcome: FAILURES[reason].outcome,
  reason,
  detail,
});

export const isLapse = (outcome: Outcome | undefined): boolean => outcome === 'no-match' || outcome === 'inaccessible';

/** Whether the document was read far enough to settle the query. */
export const isRead = (outcome: Outcome | undefined): boolean => outcome === 'match' || outcome === 'no-match';

// Imported histories carry reasons of their own, so these take any string.
export const isFailure = (reason: string | undefined): reason is Failure =>
  reason !== undefined && Object.hasOwn(FAILURES, reason);

export const deservesSecondAttempt = (reason: string | undefined): boolean =>
  isFailure(reason) && !FAILURES[reason].declined;

export const isUnanswered = (reason: string | undefined): boolean =>
  isFailure(reason) && FAILURES[reason].unanswered === true;

/** Whether the reason is that the whole host is gone, and not just the page. */
export const isHostGone = (reason: string | undefined): boolean =>
  isFailure(reason) && FAILURES[reason].ofWholeHost === true;

/** One sentence on what a reason means, if it is one of ours. */
export function meaningOf(reason: string): string | undefined {
  if (isFailure(reason)) return FAILURES[reason].meaning;
  return Object.hasOwn(SHORTFALLS, reason) ? SHORTFALLS[reason as ShortfallReason] : undefined;
}
