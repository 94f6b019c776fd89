export interface Interval {
  readonly low: number;
  readonly high: number;
}

/** A number with its 95% interval. */
export interface Estimate extends Interval {
  readonly estimate: number;
}

const Z_95 = 1.96;

/** Wilson's interval for a share that was seen in `size` independent trials. It reaches `z` standard errors. */
export function wilson(share: number, size: number, z = Z_95): Estimate {
  const pull = z ** 2 / size;
  if (!Number.isFinite(pull)) return { estimate: share, low: 0, high: 1 };
  const centre = (share + pull / 2) / (1 + pull);
  const margin = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4) / (1 + pull);
  return { estimate: share, low: share === 0 ? 0 : centre - margin, high: share === 1 ? 1 : centre + margin };
}
