// Two answers to one question differ even a minute apart. So an answer engine has changed only if its answers in two
// rounds have less in common than its repeats within those rounds have. The unit of these tests is the answer.
import type { Estimate } from '../../../model/estimate.js';
import { sum, sumOf } from '../../../system/sum.js';
import { criticalValue } from '../../inference/intervals.js';

/** With fewer answers to a question in a round, their variation cannot be measured. */
const LEAST_REPEATS = 3;
/** A round needs so many answers in all. */
const LEAST_ANSWERS = 5;

type Citations = ReadonlySet<unknown>;

/** What the answers to one question cited, in an earlier round and in a later one. */
export type Repeats = readonly [before: readonly Citations[], now: readonly Citations[]];

/** The mean overlap (Jaccard) of what two answers to one question cite. The estimate is `between` less `within`. */
export interface OverlapChange extends Estimate {
  readonly within: number;
  readonly between: number;
  readonly answers: number;
}

function jaccard(a: Citations, b: Citations): number {
  const shared = [...a].filter((page) => b.has(page)).length;
  return shared / (a.size + b.size - shared);
}

const mean = (values: readonly number[]): number => sum(values) / values.length;

/** For each answer, its mean overlap with its own repeats and with the other round's answers. */
function overlapsOf(own: readonly Citations[], other: readonly Citations[]): { within: number; between: number }[] {
  return own.map((answer, place) => ({
    within: mean(own.filter((_, each) => each !== place).map((repeat) => jaccard(answer, repeat))),
    between: mean(other.map((each) => jaccard(answer, each))),
  }));
}

/** The jackknife: how much the difference varies as each of one round's answers is left out in turn. */
function varianceFrom(overlaps: ReturnType<typeof overlapsOf>): number {
  const n = overlaps.length;
  const effects = overlaps.map(({ within, between }) => within / (n - 2) - between / (n - 1));
  const centre = mean(effects);
  return ((n - 1) / n) * sumOf(effects, (effect) => (effect - centre) ** 2);
}

const citing = (answers: readonly Citations[]): Citations[] => answers.filter(({ size }) => size > 0);

/** How much the repeats of one round agree. Every question weighs the same. */
export function repeatOverlap(questions: readonly (readonly Citations[])[]): number | null {
  const repeated = questions.map(citing).filter(({ length }) => length > 1);
  const withinOf = (answers: readonly Citations[]): number => mean(overlapsOf(answers, []).map(({ within }) => within));
  return repeated.length > 0 ? mean(repeated.map(withinOf)) : null;
}

/** The questions that have enough answers in both rounds, or none if those are too few in all. */
function measurable(questions: readonly Repeats[]): readonly Repeats[] {
  const repeated = questions.filter((rounds) => rounds.every(({ length }) => length >= LEAST_REPEATS));
  return fewerAnswers(repeated) >= LEAST_ANSWERS ? repeated : [];
}

const fewerAnswers = (questions: readonly Repeats[]): number =>
  sumOf(questions, ([before, now]) => Math.min(before.length, now.length));

export function overlapChange(questions: readonly Repeats[], comparisons: number): OverlapChange | undefined {
  const used = measurable(questions.map(([before, now]) => [citing(before), citing(now)]));
  if (used.length === 0) return undefined;
  const sides = used.flatMap(([before, now]) => [overlapsOf(before, now), overlapsOf(now, before)]);
  const within = mean(sides.map((side) => mean(side.map((each) => each.within))));
  const between = mean(sides.map((side) => mean(side.map((each) => each.between))));
  const error = Math.sqrt(sumOf(sides, varianceFrom)) / used.length;
  const margin = criticalValue(fewerAnswers(used) - used.length, comparisons) * error;
  const estimate = between - within;
  const answers = sumOf(sides, ({ length }) => length);
  return {
    estimate,
    low: Math.max(-1, estimate - margin),
    high: Math.min(1, estimate + margin),
    within,
    between,
    answers,
  };
}

/** The change in the share of answers that cite one site, with the interval of Agresti and Caffo (2000). */
export function shareChange(questions: readonly Repeats[], site: unknown, comparisons: number): Estimate | undefined {
  const used = measurable(questions);
  if (used.length === 0) return undefined;
  const sideOf = (round: 0 | 1): { share: number; smoothed: number; variance: number } => {
    const answers = used.map((rounds) => rounds[round]);
    const share = mean(answers.map((all) => all.filter((cited) => cited.has(site)).length / all.length));
    // Questions weigh the same, so one with few answers adds more than its share of the variance.
    const n = answers.length ** 2 / sumOf(answers, ({ length }) => 1 / length);
    const smoothed = (share * n + 1) / (n + 2);
    return { share, smoothed, variance: (smoothed * (1 - smoothed)) / (n + 2) };
  };
  const before = sideOf(0);
  const now = sideOf(1);
  const estimate = now.share - before.share;
  const centre = now.smoothed - before.smoothed;
  const margin = criticalValue(2 * fewerAnswers(used) - 2, comparisons) * Math.sqrt(before.variance + now.variance);
  return { estimate, low: Math.max(-1, centre - margin), high: Math.min(1, centre + margin) };
}
