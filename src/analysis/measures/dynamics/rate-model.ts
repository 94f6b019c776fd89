import jStat from 'jstat';
import { levenbergMarquardt } from 'ml-levenberg-marquardt';
import { sum, sumOf } from '../../../system/sum.js';

export const HOURS = 24;
/** Each hour of the day, on a scale from -0.5 to 0.5. */
const TIMES = Array.from({ length: HOURS }, (_, hour) => hour / (HOURS - 1) - 0.5);

const exponential =
  (coefficients: readonly number[]) =>
  (time: number): number =>
    Math.exp(coefficients.reduceRight((total, coefficient) => total * time + coefficient, 0));

/** A model's rate in each hour: y(t) = exp(c0 + c1 t + ... + cn t^n) (Calzarossa and Tessera 2008, section 4). */
export const curveOf = (coefficients: readonly number[]): number[] => TIMES.map(exponential(coefficients));

export interface RateModel {
  /** c0 to cn. */
  readonly coefficients: readonly number[];
  /** The sum of the squared residuals. */
  readonly sse: number;
}

function modelOf(coefficients: readonly number[], rates: readonly number[]): RateModel {
  return { coefficients, sse: sum(curveOf(coefficients).map((fitted, hour) => (fitted - (rates[hour] ?? 0)) ** 2)) };
}

/** One run of Levenberg-Marquardt. Time is doubled and rates are scaled to a mean of 1, to keep its matrices sound. */
function improved(start: RateModel, rates: readonly number[], damping: number): RateModel {
  const scale = sum(rates) / HOURS;
  const { parameterValues } = levenbergMarquardt(
    { x: TIMES.map((time) => 2 * time), y: rates.map((rate) => rate / scale) },
    exponential,
    {
      initialValues: start.coefficients.map((c, j) => (j === 0 ? c - Math.log(scale) : c / 2 ** j)),
      jacobianFunction: (values) => (x) => {
        const rate = exponential(values)(x);
        return values.map((_, j) => rate * x ** j);
      },
      damping,
      maxIterations: 20,
      errorTolerance: 1e-24,
    },
  );
  return modelOf(
    parameterValues.map((value, j) => (j === 0 ? value + Math.log(scale) : value * 2 ** j)),
    rates,
  );
}

const MOST_RUNS = 12;

/** The library takes a bad step as readily as a good one, so each run starts again from the best so far. */
function fitted(start: RateModel, rates: readonly number[]): RateModel {
  let best = start;
  let damping = 1e-3;
  for (let run = 0; run < MOST_RUNS; run++) {
    let next = best;
    try {
      next = improved(best, rates, damping);
    } catch {
      // A step overflowed and left a singular matrix: try shorter ones.
    }
    const gained = next.sse < best.sse * (1 - 1e-9);
    if (gained) best = next;
    else if (damping > 1) break;
    else damping *= 1e4;
  }
  return best;
}

/**
 * The least-squares model of a day's 24 rates, not all 0, for each degree from 0 up. Each starts from the one below.
 */
export function fitRates(rates: readonly number[], degree: number): RateModel[] {
  let model = modelOf([Math.log(sum(rates) / HOURS)], rates);
  const models = [model];
  while (models.length <= degree) {
    model = fitted({ ...model, coefficients: [...model.coefficients, 0] }, rates);
    models.push(model);
  }
  return models;
}

/** 1 - (SSE / (M - n - 1)) / (SST / (M - 1)), where SST is the SSE of a constant rate. */
export const adjustedR2 = (model: RateModel, constant: RateModel): number | null =>
  constant.sse < 1e-12 ? null : 1 - model.sse / (HOURS - model.coefficients.length) / (constant.sse / (HOURS - 1));

const dot = (a: readonly number[], b: readonly number[]): number => sum(a.map((value, i) => value * (b[i] ?? 0)));

/** What is left of a vector when its part along each of some orthogonal ones is taken away. */
function residualOf(vector: readonly number[], basis: readonly (readonly number[])[]): number[] {
  let left = [...vector];
  for (const axis of basis) {
    const along = dot(left, axis) / dot(axis, axis);
    left = left.map((value, i) => value - along * (axis[i] ?? 0));
  }
  return left;
}

/**
 * Whether a day's rate varies by more than chance, at the 5% level: the F test of a polynomial of this degree against a
 * constant. The exponential model cannot serve here. It fits single busy hours so well that, at about one change an
 * hour, the same test called 20% of 300 simulated flat days varying.
 */
export function variesByHour(rates: readonly number[], degree: number): boolean {
  const basis: number[][] = [];
  for (let power = 0; power <= degree; power += 1) {
    basis.push(
      residualOf(
        TIMES.map((time) => (2 * time) ** power),
        basis,
      ),
    );
  }
  const sseOf = (axes: readonly number[][]): number => sumOf(residualOf(rates, axes), (error) => error ** 2);
  const flat = sseOf(basis.slice(0, 1));
  const curved = sseOf(basis);
  const freedom = HOURS - degree - 1;
  return flat > 1e-9 && (flat - curved) / degree > (jStat.centralF.inv(0.95, degree, freedom) * curved) / freedom;
}

export type FTest = { degree: number; f: number | null; critical: number; significant: boolean };

/**
 * Whether the next degree fits better at the 5% level: F = (SSE(n) - SSE(n + 1)) / (SSE(n + 1) / (M - n - 2)), against
 * F(0.05; 1, M - n - 2) with M = 24 (Calzarossa and Tessera 2008, equation 1).
 */
export function fTest(model: RateModel, next: RateModel): FTest {
  const degree = model.coefficients.length - 1;
  const freedom = HOURS - degree - 2;
  const critical = jStat.centralF.inv(0.95, 1, freedom);
  // Between two perfect fits, the ratio is one of rounding errors.
  const f = model.sse < 1e-9 ? null : (model.sse - next.sse) / (Math.max(next.sse, 1e-12) / freedom);
  return { degree, f, critical, significant: f !== null && f > critical };
}
