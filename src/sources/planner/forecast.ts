import type { Sample } from './sample.js';

/** A size that is log-normally distributed: its median, and the standard deviation of its logarithm. */
export interface Expectation {
  readonly size: number;
  readonly spread: number;
}

/** How an engine's answers are laid out. */
export interface Layout {
  readonly step: number;
  readonly cap: number;
  /** Whether it says when a page is the last. Otherwise the end of a chunk costs a request. */
  readonly flagsEnd: boolean;
}

const MAX_STOPS = 24;

/** The chance of more than `count` results. A logistic curve has the heavier tails that real errors have. */
const chanceAbove = ({ size, spread }: Expectation, count: number): number =>
  1 / (1 + Math.exp((1.75 * Math.log(count / Math.max(size, 0.5))) / spread));

export const lastPageOf = ({ step, cap }: Pick<Layout, 'step' | 'cap'>): number => Math.ceil(cap / step) - 1;

/**
 * The pages to ask for first, going up until one is the end, and the requests that this is expected to waste. Every
 * page of a chunk that overflows is wasted, and so is one past the end of a chunk that does not. So the best route
 * starts near the likely end, and is a shortest path to the last page.
 */
export function routeFor(expectation: Expectation, layout: Layout): { pages: number[]; waste: number } {
  const last = lastPageOf(layout);
  const overflow = chanceAbove(expectation, layout.cap - 0.5);
  const reaches = (page: number): number => (page <= 0 ? 1 : chanceAbove(expectation, page * layout.step + 0.5));
  const stride = Math.ceil((last + 1) / MAX_STOPS);
  const routes = [{ at: -1, pages: [] as number[], waste: 0 }];
  for (let at = last % stride; at <= last; at += stride) {
    const ways = routes.map(({ at: from, pages, waste }) => ({
      at,
      pages: [...pages, at],
      waste: waste + overflow + Math.max(0, reaches(from + 1) - reaches(layout.flagsEnd ? at : at - 1)),
    }));
    routes.push(ways.reduce((best, way) => (way.waste < best.waste ? way : best)));
  }
  return routes.at(-1) ?? { pages: [], waste: 0 };
}

/** The mean of a size, given that it is at least the cap. */
function sizeAbove(expectation: Expectation, cap: number): number {
  const ratios = Array.from({ length: 30 }, (_, i) => 1.08 ** (i + 1));
  const tail = ratios.reduce((sum, ratio) => sum + ratio * 0.077 * chanceAbove(expectation, cap * ratio), 0);
  return Math.max(expectation.size, cap * (1.04 + tail / Math.max(1e-9, chanceAbove(expectation, cap))));
}

/** A running mean of squared errors, which begins at a prior. */
interface Errors {
  sum: number;
  count: number;
}

/** Predicts the sizes of regions and what it costs to read them, and learns from its own errors. */
export class Forecast {
  private readonly layout: () => Layout;
  private readonly errors = { sampled: { sum: 0.06, count: 4 }, census: { sum: 0.004, count: 2 } };
  /** The sizes of the regions read so far, in the earlier round and in this one. */
  private readonly growth = { before: 0, now: 0 };
  private readonly wastes = new Map<string, number>();

  constructor(layout: () => Layout) {
    this.layout = layout;
  }

  expect(sample: Sample): Expectation {
    if (sample.doubt === Infinity) return { size: this.layout().cap, spread: 1.5 };
    const { before, now } = this.growth;
    const size = sample.census ? (sample.size * (now + 5)) / (before + 5) : sample.size;
    return { size, spread: Math.sqrt(this.variance(sample) + this.doubt(sample)) };
  }

  learn(sample: Sample, expected: Expectation, size: number): void {
    if (sample.doubt === Infinity) return;
    const doubt = this.doubt(sample);
    const errors = this.errorsOf(sample);
    // An error says less of the method where the guess was known to be poor.
    const trust = 1 / (1 + doubt / this.variance(sample)) ** 2;
    const error = Math.log((size + 5) / (expected.size + 5));
    errors.sum += trust * (Math.min(9 * expected.spread ** 2, error ** 2) - doubt);
    errors.count += trust;
    if (!sample.census) return;
    this.growth.before += sample.size;
    this.growth.now += size;
  }

  /** The guess at a region that has overflowed. `total` is what the engine claims. */
  overflowed(sample: Sample, total: number | undefined): Sample {
    const { cap } = this.layout();
    const { members } = sample;
    const expected = this.expect(sample);
    if (sample.doubt < Infinity && expected.size > 1.5 * cap && (sample.census || !total)) return sample;
    if (total && total > cap) return { size: Math.min(total, 1000 * cap), doubt: 0.1, members };
    if (sample.doubt === Infinity) return { size: 4 * cap, doubt: 1, members };
    const surprise = chanceAbove(expected, cap) < 0.01;
    const size = Math.max(sizeAbove(expected, cap), surprise ? 1.4 * cap : 0);
    return { size, doubt: surprise ? 0.3 : expected.spread ** 2 / 2, members };
  }

  /** Whether to ask for a region as it is, rather than split it unseen. */
  isWorthReading(sample: Sample): boolean {
    const { size, spread } = this.expect(sample);
    return this.waste(size, spread) <= this.wasteInParts(size, spread, 2);
  }

  /** The requests that a share of a region is expected to waste, if it is split as well as can be. */
  wasteOf(sample: Sample, share: number): number {
    const { size, spread } = this.expect(sample);
    // Most parts of a large region are read when its size is no longer in doubt.
    const later = size > 3 * this.layout().cap ? Math.sqrt(this.variance(sample) + (sample.census ? 0 : 0.01)) : spread;
    return this.wasteInParts(size * share, later, 1);
  }

  /** The number of chunks that a region is best read in. */
  partsOf(sample: Sample): number {
    return this.bestParts(this.expect(sample).size, Math.sqrt(this.variance(sample)), 1).parts;
  }

  private errorsOf({ census }: Sample): Errors {
    return census ? this.errors.census : this.errors.sampled;
  }

  private variance(sample: Sample): number {
    const { sum, count } = this.errorsOf(sample);
    return Math.max(sum / count, sample.census ? 0.0003 : 0.004);
  }

  private doubt({ doubt, census }: Sample): number {
    return doubt + (census ? 1 / (50 + 4 * this.growth.before) : 0);
  }

  private wasteInParts(size: number, spread: number, fewest: number): number {
    return this.bestParts(size, spread, fewest).waste;
  }

  private bestParts(size: number, spread: number, fewest: number): { parts: number; waste: number } {
    const least = Math.max(fewest, Math.floor(size / this.layout().cap));
    let best = { parts: least, waste: Infinity };
    for (let parts = least; parts <= 2 * least + 1; parts = Math.ceil(parts * 1.02)) {
      const waste = parts * this.waste(size / parts, spread);
      if (waste < best.waste) best = { parts, waste };
    }
    return best;
  }

  /** The requests beyond one for each full page that a chunk is expected to cost, with any splitting that follows. */
  private waste(exactSize: number, exactSpread: number): number {
    const layout = this.layout();
    const { step, cap, flagsEnd } = layout;
    const [sizeStep, spreadStep] = [Math.round(Math.log(exactSize + 1) * 80), Math.round(Math.log(exactSpread) * 10)];
    const key = `${sizeStep} ${spreadStep} ${step} ${cap} ${flagsEnd}`;
    let waste = this.wastes.get(key);
    if (waste === undefined) {
      const expectation = { size: Math.exp(sizeStep / 80), spread: Math.exp(spreadStep / 10) };
      const overflow = chanceAbove(expectation, cap - 0.5);
      const ending = Math.max(0.5, 1 - expectation.size / step) + (flagsEnd ? 0 : 0.9);
      const parts = Math.max(2, sizeAbove(expectation, cap) / (0.7 * cap));
      const afterwards = parts * (ending + Math.min(1.5, 4 * expectation.spread));
      waste = routeFor(expectation, layout).waste + (1 - overflow) * ending + overflow * afterwards;
      this.wastes.set(key, waste);
    }
    return waste;
  }
}
