/** Pages that were alive at one age, and gone by a later one if `goneBy` is given. Ages are places on a scale. */
export interface Lifespan {
  readonly aliveAt: number;
  readonly goneBy: number | undefined;
  readonly pages: number;
}

const MOST_ITERATIONS = 2000;
const TOLERANCE = 1e-9;

/** Shares each loss among the ages at which it may have happened, as the curve so far makes them likely. */
function lossesBy(curve: Float64Array, lifespans: readonly Lifespan[]): Float64Array {
  const at = (age: number): number => curve[age] ?? 0;
  const losses = new Float64Array(curve.length);
  for (const { aliveAt, goneBy, pages } of lifespans) {
    if (goneBy === undefined || pages === 0) continue;
    const weight = pages / (at(aliveAt) - at(goneBy));
    for (let age = aliveAt + 1; age <= goneBy; age += 1) {
      losses[age] = (losses[age] ?? 0) + weight * (at(age - 1) - at(age));
    }
  }
  return losses;
}

/** Kaplan and Meier's curve: at each age, it loses the share of those at risk who were lost. */
function productLimit(losses: Float64Array, censored: Float64Array, pages: number): Float64Array {
  let atRisk = pages;
  let survival = 1;
  return losses.map((lost, age) => {
    // Rounding may leave a trace of a page at risk where there is none.
    if (atRisk > TOLERANCE) survival *= Math.max(0, 1 - lost / atRisk);
    atRisk -= lost + (censored[age] ?? 0);
    return survival;
  });
}

/**
 * The share of pages that outlive each of `ageCount` ages, by Turnbull's maximum likelihood estimate for events that
 * are known only to lie in an interval (1976, Journal of the Royal Statistical Society B 38). No npm package offers it.
 */
export function turnbull(lifespans: readonly Lifespan[], ageCount: number): Float64Array {
  const censored = new Float64Array(ageCount);
  let total = 0;
  for (const { aliveAt, goneBy, pages } of lifespans) {
    if (goneBy === undefined) censored[aliveAt] = (censored[aliveAt] ?? 0) + pages;
    total += pages;
  }

  let curve: Float64Array = censored.map((_, age) => 1 - age / ageCount);
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration += 1) {
    const before = curve;
    curve = productLimit(lossesBy(before, lifespans), censored, total);
    if (curve.every((survival, age) => Math.abs(survival - (before[age] ?? 0)) < TOLERANCE)) break;
  }
  return curve;
}
