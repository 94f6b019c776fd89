import type { Measurement, Share } from '../../../model/measurement.js';
import { capabilitiesOf, type Search } from '../../../model/search.js';
import type { SourceCounts } from './counts.js';

/** Whether an engine's absences were checked before they counted. The question does not arise for other sources. */
export const isVerified = ({ profile, measured }: Search): boolean | null =>
  capabilitiesOf(profile).showsCoverage ? measured !== undefined : null;

/**
 * The rate of forgetting that probing every absent page would have shown: the pages that are known to be forgotten,
 * and the share of the unknown ones that a random sample found gone.
 */
export function forgettingEstimateOf(
  { could, did, inDoubt }: SourceCounts['forgetting'],
  measured: Measurement | undefined,
): Share | undefined {
  if (!measured || could === 0) return undefined;
  const { unknownGone, forgottenInError = 0 } = measured;
  if (inDoubt > 0 && !unknownGone) return undefined;
  const { estimate = 0, low = 0, high = 0 } = unknownGone ?? {};
  return {
    estimate: (did + inDoubt * estimate) / could,
    low: (did * (1 - forgottenInError) + inDoubt * low) / could,
    high: (did + inDoubt * high) / could,
  };
}
