import type { Estimate } from './estimate.js';

/** The ways in which an engine can be loose, each as the end of the sentence "The engine ...". */
export const BEHAVIOURS = {
  'omits-results': 'left out pages that it returned for other queries',
  reorders: 'changed the order of its results between requests',
  'ends-early': 'ended long lists early',
  'limits-hosts': 'showed only a few results from each host',
  pads: 'filled its lists with pages that do not satisfy the query',
  'cannot-split': 'could not be asked for the topic in parts',
  'empty-answers': 'gave empty answers now and then',
} as const;

export type Behaviour = keyof typeof BEHAVIOURS;

/** What became of the pages that an engine had when it was last asked, and that the search did not return. */
export interface ProbeCounts {
  /** All the URLs that it had then and that still match, and those of them that are absent. */
  readonly former: number;
  readonly absent: number;
  readonly probed: number;
  /** A probe found them, so they count as returned. */
  readonly found: number;
  /** They were shown to be gone. The rest are unknown. */
  readonly gone: number;
}

/** What a search measured of its engine. Release 1.0.0 measured nothing, so its searches are unverified. */
export interface Measurement {
  /** The share of the engine's matching pages that the search found. Absent where it could not be estimated. */
  readonly reach?: Estimate;
  /** Empty for an engine that showed no sign of being loose. */
  readonly behaviours: readonly Behaviour[];
  readonly probes?: ProbeCounts;
  /** Of those absent pages that are left unknown, the share that is gone, from a random sample. */
  readonly unknownGone?: Estimate;
  /** Of those that count as forgotten, the most that the engine may still have, as a share. */
  readonly forgottenInError?: number;
}

/**
 * The rate of forgetting that probing every absent page would have shown. Of the pages that `could` be forgotten, some
 * `did` turn out so, and of those `inDoubt` a random sample has shown what share is gone.
 */
export function forgettingEstimateOf(
  { could, did, inDoubt }: { could: number; did: number; inDoubt: number },
  measured: Measurement | undefined,
): Estimate | undefined {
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

/** A page that matches in this round, and that a source has not returned in it. */
export interface AbsentPage {
  readonly url: string;
  /** The source returned it when its status was last known, or had forgotten it then, or has never returned it. */
  readonly before: 'returned' | 'forgotten' | 'never';
}
