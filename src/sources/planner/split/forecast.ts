import { RunningMean } from '../numbers.js';
import { chanceAbove, chanceOfOverflow, routeFor, type Expectation, type Paging } from '../read/route.js';
import { ratioOf, type Sample } from './sample.js';

/** The variance of the logarithm of a size around its guess: at first, and at the least. */
const ERRORS = {
  sampled: { first: 0.015, weight: 4, least: 0.004 },
  census: { first: 0.002, weight: 2, least: 0.0003 },
} as const;
/** An error counts as at most so many standard deviations, so that one surprise does not spoil all later guesses. */
const LARGEST_ERROR = 3;
/** The topic's growth since a census is as doubtful as a count of `first`, and each result read again adds to that. */
const GROWTH_EVIDENCE = { first: 50, perResult: 4 } as const;

const UNKNOWN_SPREAD = 1.5;
/** The guesses at a region that has overflowed, with sizes in caps. */
const OVERFLOW = {
  /** A guess of this size has already allowed for it. */
  foreseen: 1.5,
  claimed: { most: 1000, doubt: 0.1 },
  unknown: { size: 4, doubt: 1 },
  surprising: { chance: 0.01, size: 1.4, doubt: 0.3 },
} as const;

/** A region is asked for whole up to this share of the cap, unless a census gives its size. */
const SAFE_FILL = 0.95;
/** The share of the cap that the parts of a chunk that overflowed are expected to fill. */
const USUAL_FILL = 0.7;
/** The chance that an end which is not flagged costs a request. A short last page sometimes shows it. */
const UNFLAGGED_END = 0.9;
/** The requests that a part wastes on the way to its end, for each unit of spread and at most. */
const SEEKING = { perSpread: 4, most: 1.5 } as const;
/** A region of more caps than this is mostly read when only `LATER_DOUBT` is left about its size. */
const LARGE = 3;
const LATER_DOUBT = 0.01;
/** Wastes are remembered on a grid with so many points to each unit of the logarithm. */
const GRID = { size: 80, spread: 10 } as const;
/** Each number of parts that is tried is this many times the last. */
const PARTS_STEP = 1.02;
/** The tail of a distribution is summed over so many steps, each this many times the last: up to ten caps. */
const TAIL = { steps: 30, ratio: 1.08 } as const;

/** The mean of a size, given that it is at least the cap. */
export function meanAbove(expectation: Expectation, cap: number): number {
  const chance = Math.max(Number.EPSILON, chanceAbove(expectation, cap));
  // The trapezoid rule, on a logarithmic scale. The first point counts half.
  const width = Math.log(TAIL.ratio);
  let excess = (cap * width) / 2;
  for (let step = 1; step <= TAIL.steps; step += 1) {
    const size = cap * TAIL.ratio ** step;
    excess += (size * width * chanceAbove(expectation, size)) / chance;
  }
  return Math.max(expectation.size, cap + excess);
}

/** The requests beyond one for each full page that a chunk is expected to cost, with any splitting that follows. */
export function chunkWaste(expectation: Expectation, layout: Paging): number {
  const { step, cap, flagsEnd } = layout;
  const overflow = chanceOfOverflow(expectation, cap);
  const emptyShareOfLastPage = Math.max(0.5, 1 - expectation.size / step);
  const ending = emptyShareOfLastPage + (flagsEnd ? 0 : UNFLAGGED_END);
  const parts = Math.max(2, meanAbove(expectation, cap) / (USUAL_FILL * cap));
  const seeking = Math.min(SEEKING.most, SEEKING.perSpread * expectation.spread);
  return routeFor(expectation, layout).waste + (1 - overflow) * ending + overflow * parts * (ending + seeking);
}

const kindOf = ({ census }: Sample): keyof typeof ERRORS => (census ? 'census' : 'sampled');

/** Predicts the sizes of regions and what it costs to read them, and learns from its own errors. */
export class Forecast {
  private readonly layout: () => Paging;
  private readonly errors = {
    sampled: new RunningMean(ERRORS.sampled.first, ERRORS.sampled.weight),
    census: new RunningMean(ERRORS.census.first, ERRORS.census.weight),
  };
  /** The sizes of the regions read so far, in the earlier round and in this one. */
  private readonly growth = { before: 0, now: 0 };
  private readonly wastes = new Map<string, number>();

  constructor(layout: () => Paging) {
    this.layout = layout;
  }

  expect(sample: Sample): Expectation {
    if (sample.doubt === Infinity) return { size: this.layout().cap, spread: UNKNOWN_SPREAD };
    const growth = sample.census ? ratioOf(this.growth.now, this.growth.before) : 1;
    return { size: sample.size * growth, spread: Math.sqrt(this.varianceOf(sample) + this.doubtOf(sample)) };
  }

  /** Takes in the true size of a region. (Worth 3% of a later round, and nothing in a first.) */
  learn(sample: Sample, expected: Expectation, size: number): void {
    if (sample.doubt === Infinity) return;
    const doubt = this.doubtOf(sample);
    const error = Math.min(LARGEST_ERROR * expected.spread, Math.abs(Math.log(ratioOf(size, expected.size))));
    // An error says less of the method where the guess was known to be poor.
    const weight = 1 / (1 + doubt / this.varianceOf(sample)) ** 2;
    this.errors[kindOf(sample)].add(error ** 2 - doubt, weight);
    if (!sample.census) return;
    this.growth.before += sample.size;
    this.growth.now += size;
  }

  /** The guess at a region that has overflowed. `total` is what the engine claims. */
  overflowed(sample: Sample, total: number | undefined): Sample {
    const { cap } = this.layout();
    const { members } = sample;
    const { foreseen, claimed, unknown, surprising } = OVERFLOW;
    const expected = this.expect(sample);
    const isKnown = sample.doubt < Infinity;
    if (isKnown && expected.size > foreseen * cap && (sample.census || !total)) return sample;
    if (total && total > cap) return { size: Math.min(total, claimed.most * cap), doubt: claimed.doubt, members };
    if (!isKnown) return { size: unknown.size * cap, doubt: unknown.doubt, members };
    const size = meanAbove(expected, cap);
    if (chanceAbove(expected, cap) >= surprising.chance) return { size, doubt: expected.spread ** 2 / 2, members };
    return { size: Math.max(size, surprising.size * cap), doubt: surprising.doubt, members };
  }

  /** Whether to ask for a region as it is. To split the others unseen is worth 10% of any round. */
  isWorthReading(sample: Sample): boolean {
    if (sample.doubt === Infinity) return true;
    return this.expect(sample).size <= this.layout().cap * (sample.census ? 1 : SAFE_FILL);
  }

  /**
   * The requests that a share of a region is expected to waste, if it is split as well as can be. To choose splits by
   * this, and not only by how even they are, is worth 2% of a first round and 3% of a later one.
   */
  wasteOf(sample: Sample, share: number): number {
    const { size, spread } = this.expect(sample);
    const laterSpread = Math.sqrt(this.varianceOf(sample) + (sample.census ? 0 : LATER_DOUBT));
    const isLarge = size > LARGE * this.layout().cap;
    return this.bestDivision({ size: size * share, spread: isLarge ? laterSpread : spread }).waste;
  }

  /** The number of chunks that a region is best read in. */
  partsOf(sample: Sample): number {
    return this.bestDivision({ size: this.expect(sample).size, spread: Math.sqrt(this.varianceOf(sample)) }).parts;
  }

  /** How far guesses of this kind have been out, beyond their own doubt. */
  private varianceOf(sample: Sample): number {
    const kind = kindOf(sample);
    return Math.max(this.errors[kind].value, ERRORS[kind].least);
  }

  private doubtOf({ doubt, census }: Sample): number {
    if (!census) return doubt;
    return doubt + 1 / (GROWTH_EVIDENCE.first + GROWTH_EVIDENCE.perResult * this.growth.before);
  }

  private bestDivision({ size, spread }: Expectation): { parts: number; waste: number } {
    const fewest = Math.max(1, Math.floor(size / this.layout().cap));
    let best = { parts: fewest, waste: Infinity };
    for (let parts = fewest; parts <= 2 * fewest + 1; parts = Math.ceil(parts * PARTS_STEP)) {
      const waste = parts * this.rememberedWaste({ size: size / parts, spread });
      if (waste < best.waste) best = { parts, waste };
    }
    return best;
  }

  private rememberedWaste({ size, spread }: Expectation): number {
    const layout = this.layout();
    const onGrid = (value: number, points: number): number => Math.exp(Math.round(Math.log(value) * points) / points);
    const rounded = { size: onGrid(size + 1, GRID.size), spread: onGrid(spread, GRID.spread) };
    const key = [rounded.size, rounded.spread, layout.step, layout.cap, layout.flagsEnd].join();
    const waste = this.wastes.get(key) ?? chunkWaste(rounded, layout);
    this.wastes.set(key, waste);
    return waste;
  }
}
