import { expect, test } from 'vitest';
import { assign, clustersOf } from '../../../../src/analysis/measures/dynamics/clusters.js';
import { fTestsOf } from '../../../../src/analysis/measures/dynamics/days.js';
import { curveOf, fTest, fitRates, variesByHour } from '../../../../src/analysis/measures/dynamics/rate-model.js';
import { correctionFactor } from '../../../../src/analysis/measures/dynamics/updates.js';
import { poisson, seeded } from '../../../support/chance.js';

const DAY = [31, 14, 9, 6, 3, 4, 2, 5, 8, 13, 15, 19, 16, 21, 17, 14, 18, 12, 15, 13, 9, 12, 7, 5];

test("fitting the curve of Calzarossa and Tessera's Table 1 returns its coefficients", () => {
  const table = [2.817, 4.298, -14.875, -40.536, 73.66, 281.049, -91.373, -768.307];
  expect(fitRates(curveOf(table), 7)[7]!.coefficients).toEqual(table.map((value) => expect.closeTo(value, 4)));
});

test("each degree's residuals are those of SciPy 1.17.1's least_squares", () => {
  const fromSciPy = [1021.791, 336.763, 126.002, 103.389, 70.76, 63.186, 62.894, 55.373, 52.799, 52.71];
  const sums = fitRates(DAY, 11).map(({ sse }) => sse);
  expect(sums.slice(2)).toEqual(fromSciPy.map((value) => expect.closeTo(value, 2)));
});

test('the F test has the critical values of their Table 2', () => {
  const models = fitRates(DAY, 11);
  expect(fTest(models[3]!, models[4]!)).toEqual({
    degree: 3,
    f: expect.closeTo((336.76328 - 126.00241) / (126.00241 / 19), 3),
    critical: expect.closeTo(4.3807, 4),
    significant: true,
  });
  expect(fTest(models[10]!, models[11]!)).toMatchObject({ critical: expect.closeTo(4.7472, 4), significant: false });
});

test('a flat day needs no degree, and a day with one busy hour still has a model', () => {
  const flat = fitRates(
    DAY.map(() => 4),
    3,
  );
  expect(fTest(flat[2]!, flat[3]!)).toMatchObject({ f: null, significant: false });
  expect(
    fitRates(
      DAY.map((_, hour) => (hour === 9 ? 50 : 0)),
      11,
    )[7]!.sse,
  ).toBeLessThan(1);
});

test.each([1.2, 20])('of days with a flat rate of %d an hour, one in twenty is said to vary', (rate) => {
  const random = seeded(1);
  const days = Array.from({ length: 2000 }, () => DAY.map(() => poisson(rate, random)));
  expect(days.filter((rates) => variesByHour(rates, 7)).length / days.length).toBeCloseTo(0.05, 1.5);
});

test('a degree is better only on a day whose rate varies', () => {
  expect(variesByHour(DAY, 7)).toBe(true);
  const better = (varies: boolean) => fTestsOf({ rates: DAY, varies }).filter(({ significant }) => significant);
  expect(better(true).map(({ degree }) => degree)).toEqual([2, 3, 5]);
  expect(better(false)).toEqual([]);
});

test('their a and b give their correction', () => {
  expect(correctionFactor(0.6064, 0.766)).toBeCloseTo(0.8581, 4);
});

test('one wild point hides no cluster, and a new point joins one only within its radius', () => {
  const ring = (x: number, count: number) =>
    Array.from({ length: count }, (_, i) => [x + Math.cos(i), Math.sin(i), Math.cos(5 * i), Math.sin(7 * i)]);
  const clusters = clustersOf([...ring(0, 20), ...ring(10, 8), [500, 0, 0, 0]]);
  expect(clusters.map(({ members }) => members.length)).toEqual([20, 8, 1]);
  expect([0.5, 9.5, 5].map((x) => assign([x, 0, 0, 0], clusters))).toEqual([0, 1, undefined]);
  expect(clustersOf([[1], [1], [1]])).toHaveLength(1);
});
