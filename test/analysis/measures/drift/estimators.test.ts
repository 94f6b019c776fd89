import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chao1989, chao2, rankBiasedOverlap } from '../../../../src/analysis/measures/drift/estimators.js';

const ranking = (letters: string) => letters.split('');

test("Chapman's estimate and variance have their published values", () => {
  const { estimate, variance, low, high } = chao1989(175, [25, 75], 75);
  expect(estimate).toBeCloseTo(199.671, 3);
  expect(variance).toBeCloseTo(64.296, 3);
  expect([Math.round(low), Math.round(high)]).toEqual([188, 221]);
});

test('Chao2 has its published values, plain and corrected for bias', () => {
  const counts = { lists: 3, seen: 100, once: 40, twice: 20 };
  expect(chao2(counts).estimate).toBeCloseTo(126.667, 3);
  expect(chao2(counts, true).estimate).toBeCloseTo(124.762, 3);
  expect(chao2({ ...counts, twice: 0 }).estimate).toBe(620);
});

test("Chao2 and its standard error are those of specpool in R's vegan 2.6.4", () => {
  const { estimate, variance } = chao2({ lists: 3, seen: 1744, once: 1157, twice: 540 });
  expect(estimate).toBeCloseTo(2570.327, 3);
  expect(Math.sqrt(variance)).toBeCloseTo(66.719, 3);
});

// Rcapture fits a log-linear model to whole capture histories, so only two lists give the very same figure.
test.each([
  { seen: 1639, alone: [791, 265], twice: 583, inR: 1997.93, within: 0.00001 },
  { seen: 1744, alone: [990, 136, 31], twice: 540, inR: 2050.88, within: 0.015 },
  { seen: 1600, alone: [606, 175, 89, 47], twice: 576, inR: 2002.16, within: 0.015 },
  { seen: 10111, alone: [3528, 2012, 907, 465, 434], twice: 2403, inR: 17625.95, within: 0.015 },
])("the size of $seen pages seen agrees with closedp.bc in R's Rcapture 1.4", ({ seen, alone, twice, inR, within }) => {
  expect(Math.abs(chao1989(seen, alone, twice).estimate / inR - 1)).toBeLessThan(within);
});

test('an interval holds its estimate, and never reaches below what was seen', () => {
  const count = fc.nat(500);
  fc.assert(
    fc.property(count, count, count, (once, twice, more) => {
      const seen = once + twice + more + 10;
      const { low, estimate, high } = chao2({ lists: 4, seen, once, twice });
      return seen <= low && low <= estimate && estimate <= high && Number.isFinite(high);
    }),
    { seed: 1 },
  );
});

test('rank-biased overlap has its published value, and its limits', () => {
  expect(rankBiasedOverlap(ranking('abc'), ranking('bac'))).toBeCloseTo(0.9, 12);
  expect(rankBiasedOverlap(ranking('abc'), ranking('abc'))).toBeCloseTo(1, 12);
  expect(rankBiasedOverlap(ranking('abc'), ranking('xyz'))).toBe(0);
  expect(rankBiasedOverlap([], ranking('abc'))).toBeNull();
});

test('a ranking that is cut short is taken to go on as it began', () => {
  expect(rankBiasedOverlap(ranking('abcdefg'), ranking('abc'))).toBeCloseTo(1, 12);
  // Agreement is 0 at depth 1 and 1/2 from there on.
  expect(rankBiasedOverlap(ranking('a'), ranking('ba'))).toBeCloseTo(0.45, 12);
});
