import jStat from 'jstat';
import { wilson, type Estimate } from '../../model/estimate.js';
import { resample, totals, type Resampled, type SiteCount, type TotalOf } from './sites.js';

/** In a study where nothing happened, each kind of claim is made at most this often. */
const FALSE_CLAIMS = 0.05;

/**
 * How many standard errors a 95% interval reaches to each side (Student's t). Where one kind of claim is sought in
 * several `comparisons`, it reaches further, so that all the intervals hold at once (Bonferroni).
 */
export const criticalValue = (freedom: number, comparisons = 1): number =>
  jStat.studentt.inv(1 - FALSE_CLAIMS / (2 * comparisons), freedom);

export function intervalOf({ value, variance, freedom }: Resampled, comparisons = 1): Estimate {
  const margin = criticalValue(freedom, comparisons) * Math.sqrt(variance);
  return { estimate: value, low: value - margin, high: value + margin };
}

/** Sites that happen to agree show no variance. This keeps it to at least what chance alone would give. */
export const withLeastVariance = (resampled: Resampled, least: number): Resampled => ({
  ...resampled,
  variance: Math.max(resampled.variance, least),
});

/** The variance of the difference between two shares of independent pages, if both are truly the same. */
export function varianceByChance(part: number, whole: number, otherPart: number, otherWhole: number): number {
  const pooled = (part + otherPart) / (whole + otherWhole);
  return pooled * (1 - pooled) * (1 / whole + 1 / otherWhole);
}

/** A ratio of two positive amounts. Its interval is even on the scale of logarithms, and so stays above 0. */
export function ratioOf(ratio: (totalOf: TotalOf) => number, comparisons = 1): Estimate {
  const logarithm = resample((totalOf) => Math.log(ratio(totalOf)));
  const { low, high } = intervalOf(logarithm, comparisons);
  return { estimate: ratio(totals), low: Math.exp(low), high: Math.exp(high) };
}

/**
 * Wilson's interval for a share, as if it came from the number of independent pages that would give its variance
 * (Korn and Graubard 1998). A share of none or all has no variance, and each site then counts as one page.
 */
export function shareInterval(share: Resampled, pages: number, comparisons = 1): Estimate {
  const { value, variance, freedom, sites } = share;
  const independent = value > 0 && value < 1 ? Math.min(pages, (value * (1 - value)) / variance) : sites;
  return wilson(value, independent, criticalValue(freedom, comparisons));
}

/** The share that `part` is of `whole`. The interval also spans the pages `inDoubt`, which may belong to the part. */
export function shareOf(part: SiteCount, whole: SiteCount, inDoubt?: SiteCount, comparisons = 1): Estimate {
  const shareWith = (more: SiteCount | undefined): Estimate => {
    const share = resample((totalOf) => (totalOf(part) + (more ? totalOf(more) : 0)) / totalOf(whole));
    return shareInterval(share, whole.total, comparisons);
  };
  const least = shareWith(undefined);
  return inDoubt?.total ? { ...least, high: shareWith(inDoubt).high } : least;
}
