import type { Trip } from '../fetch/fetcher.js';
import { headerOf } from '../http/headers.js';
import { errorMessage } from '../system/errors.js';
import { failed } from '../model/outcome.js';
import type { Visit, VisitRequest } from '../model/visit.js';
import { examine, type Examiner, type Finding } from './examine.js';

/** A visit but for its times. A fault of ours costs one URL, unless `isFatal` says that the work cannot go on. */
export async function attempt(
  examiner: Examiner,
  request: VisitRequest,
  isFatal: (error: unknown) => boolean,
): Promise<Omit<Visit, 'at'>> {
  const { url, robotsLongUnavailable } = request;
  const trip: Trip = { exchanges: [], robotsLongUnavailable };
  const finding = await examine(examiner, request, trip).catch((error: unknown): Finding => {
    if (isFatal(error)) throw error;
    return { verdict: failed('internal-error', errorMessage(error)), finalUrl: url, hops: [] };
  });
  const { reply } = finding;
  const others = trip.exchanges.filter((exchange) => exchange !== reply);
  return { url, ...finding, others, declaredType: reply && headerOf(reply, 'content-type') };
}
