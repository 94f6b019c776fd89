import { sum } from '../../../system/sum.js';

/**
 * A distribution of pages' mean lifetimes, the mean times between their changes: F(t) = 1 - exp(-(t / scale) ^ shape).
 */
export interface Weibull {
  readonly shape: number;
  readonly scale: number;
}

export const weibullCdf = ({ shape, scale }: Weibull, time: number): number => -Math.expm1(-((time / scale) ** shape));

export const weibullQuantile = ({ shape, scale }: Weibull, share: number): number =>
  scale * (-Math.log1p(-share)) ** (1 / shape);

export const weibullMode = ({ shape, scale }: Weibull): number =>
  shape > 1 ? scale * (1 - 1 / shape) ** (1 / shape) : 0;

const STEP = 0.05;

/** The mean of some function of the lifetime. Over x = shape ln(t / scale) the density is smooth: exp(x - exp(x)). */
export function weibullMeanOf({ shape, scale }: Weibull, of: (lifetime: number) => number = Number): number {
  let total = 0;
  for (let x = -25; x < 5; x += STEP) total += Math.exp(x - Math.exp(x)) * of(scale * Math.exp(x / shape));
  return total * STEP;
}

/** When a page did and did not change, and how many pages have that same history. */
export interface ChangeHistory {
  /** The length of each interval in which the page changed, once or more, with the number of such intervals. */
  readonly changed: readonly (readonly [length: number, count: number])[];
  /** The total length of the intervals in which it did not. */
  readonly unchanged: number;
  readonly pages: number;
}

const SHAPES = { least: 0.1, most: 10 } as const;
/** Lifetimes are integrated over bins whose ends differ by this ratio, as a logarithm. */
const BIN = 0.05;
const TOLERANCE = 1e-4;
/** As a logarithm. The likelihood is so flat near a limit that the search stops just short of it. */
const NEAR_A_BOUND = 0.02;

/** Where a function with one peak is highest, by golden section. */
function peakOf(height: (x: number) => number, low: number, high: number): number {
  const golden = (Math.sqrt(5) - 1) / 2;
  let left = high - golden * (high - low);
  let right = low + golden * (high - low);
  let atLeft = height(left);
  let atRight = height(right);
  while (high - low > TOLERANCE) {
    if (atLeft > atRight) {
      high = right;
      right = left;
      atRight = atLeft;
      left = high - golden * (high - low);
      atLeft = height(left);
    } else {
      low = left;
      left = right;
      atLeft = atRight;
      right = low + golden * (high - low);
      atRight = height(right);
    }
  }
  return (low + high) / 2;
}

/**
 * How likely a history is at each lifetime, relative to its likeliest, from the first lifetime at which that matters.
 */
function profileOf(
  { changed, unchanged }: ChangeHistory,
  lifetimes: readonly number[],
): { start: number; values: Float64Array } {
  const logs = lifetimes.map((lifetime) =>
    changed.reduce(
      (log, [length, count]) => log + count * Math.log(-Math.expm1(-length / lifetime)),
      -unchanged / lifetime,
    ),
  );
  const most = Math.max(...logs);
  const matters = (log: number): boolean => log > most - 30;
  const start = logs.findIndex(matters);
  return {
    start,
    values: Float64Array.from(logs.slice(start, logs.findLastIndex(matters) + 1), (log) => Math.exp(log - most)),
  };
}

export interface WeibullFit extends Weibull {
  /** Whether the shape ran into one of its limits, so that the data did not decide it. */
  readonly isAtBound: boolean;
  /** Parameters on the edge of the region where the log-likelihood is within `drop` of its peak. */
  edge(drop: number): Weibull[];
}

/**
 * Fits the distribution of mean lifetimes by maximum likelihood, where each page changes as a Poisson process
 * (Brewington and Cybenko 2000, section 2). A page of mean lifetime t changes in an interval d with probability
 * 1 - exp(-d / t), however many times: that corrects for missed changes. A page that never changed counts for the
 * time that it was watched: that corrects for short observation.
 */
export function fitWeibull(histories: readonly ChangeHistory[]): WeibullFit {
  const totalOf = ({ changed, unchanged }: ChangeHistory): number =>
    unchanged + sum(changed.map(([length, n]) => length * n));
  const longest = histories.reduce((most, history) => Math.max(most, totalOf(history)), 0);
  const shortest = histories
    .flatMap(({ changed }) => changed)
    .reduce((least, [length]) => Math.min(least, length), longest);
  // Beyond these, a page is as sure to change in every interval, or in none, as it can be.
  const low = Math.log(shortest / 30);
  const high = Math.log(longest * 1e5);
  const lifetimes = Array.from({ length: Math.ceil((high - low) / BIN) }, (_, i) => Math.exp(low + i * BIN));
  const profiles = histories.map((history) => ({ pages: history.pages, ...profileOf(history, lifetimes) }));
  const masses = new Float64Array(lifetimes.length);

  function logLikelihood(logShape: number, logScale: number): number {
    const shape = Math.exp(logShape);
    // Cumulative hazards, and not the distribution function, keep a far tail's mass from rounding to nothing.
    let hazard = 0;
    for (let i = 0; i < masses.length; i++) {
      const next = i === masses.length - 1 ? Infinity : Math.exp(shape * (low + (i + 0.5) * BIN - logScale));
      masses[i] = Math.exp(-hazard) * -Math.expm1(hazard - next);
      hazard = next;
    }
    let total = 0;
    for (const { pages, start, values } of profiles) {
      let likelihood = Number.MIN_VALUE;
      for (let i = 0; i < values.length; i++) likelihood += (values[i] ?? 0) * (masses[start + i] ?? 0);
      total += pages * Math.log(likelihood);
    }
    return total;
  }

  const leastShape = Math.log(SHAPES.least);
  const mostShape = Math.log(SHAPES.most);
  const scaleFor = (logShape: number): number => peakOf((scale) => logLikelihood(logShape, scale), low - 10, high + 10);
  const logShape = peakOf((shape) => logLikelihood(shape, scaleFor(shape)), leastShape, mostShape);
  const logScale = scaleFor(logShape);

  function edgeAt(angle: number, floor: number): Weibull {
    const at = (distance: number): [number, number] => [
      Math.min(mostShape, Math.max(leastShape, logShape + distance * Math.cos(angle))),
      logScale + distance * Math.sin(angle),
    ];
    const closeness = (log: number): number => -Math.abs(logLikelihood(...at(Math.exp(log))) - floor);
    const [shape, scale] = at(Math.exp(peakOf(closeness, -9, 3)));
    return { shape: Math.exp(shape), scale: Math.exp(scale) };
  }

  return {
    shape: Math.exp(logShape),
    scale: Math.exp(logScale),
    isAtBound: Math.min(logShape - leastShape, mostShape - logShape) < NEAR_A_BOUND,
    edge(drop) {
      const floor = logLikelihood(logShape, logScale) - drop;
      return Array.from({ length: 72 }, (_, i) => edgeAt((i * Math.PI) / 36, floor));
    },
  };
}
