import fc from 'fast-check';
import { expect, test } from 'vitest';
import { criticalValue, intervalOf, ratioOf, shareOf } from '../../src/analysis/inference/intervals.js';
import { SiteCount, isEnough, resample } from '../../src/analysis/inference/sites.js';

/** A count with these amounts on the sites a.org, b.org and so on. */
function countOf(...amounts: number[]) {
  const count = new SiteCount();
  amounts.forEach((amount, place) => count.add(`${String.fromCharCode(97 + place)}.org`, amount));
  return count;
}

const tenOf = (amount: number) => Array.from({ length: 10 }, () => amount);

test('the jackknife of a mean over sites gives its textbook variance', () => {
  const pages = countOf(2, 4, 4, 4, 5, 5, 7, 9);
  const sites = countOf(1, 1, 1, 1, 1, 1, 1, 1);
  const mean = resample((totalOf) => totalOf(pages) / totalOf(sites));
  expect(mean).toMatchObject({ value: 5, variance: expect.closeTo(32 / 7 / 8, 12), sites: 8 });
});

test("critical values are Student's, and grow with the number of comparisons", () => {
  expect(criticalValue(10)).toBeCloseTo(2.2281, 4);
  expect(criticalValue(10, 5)).toBeCloseTo(3.1693, 4);
});

test('a share is less certain where sites go whole than where each loses the same', () => {
  const whole = countOf(...tenOf(100));
  const even = shareOf(countOf(...tenOf(30)), whole);
  const lumpy = shareOf(countOf(100, 100, 100), whole);
  expect([even.estimate, lumpy.estimate]).toEqual([0.3, 0.3]);
  expect(even.high - even.low).toBeLessThan(0.1);
  expect(lumpy.high - lumpy.low).toBeGreaterThan(0.5);
});

test('a share of none is not certain, and pages in doubt raise only the upper end', () => {
  const whole = countOf(...tenOf(100));
  expect(shareOf(countOf(), whole)).toMatchObject({ low: 0, high: expect.closeTo(0.34, 2) });
  const part = countOf(...tenOf(30));
  const inDoubt = shareOf(part, whole, countOf(...tenOf(50)));
  expect(inDoubt.low).toBe(shareOf(part, whole).low);
  expect(inDoubt.high).toBeGreaterThan(0.8);
});

test('one site gives no interval, however many pages it has', () => {
  expect(isEnough(countOf(5000))).toBe(false);
  expect(shareOf(countOf(1000), countOf(5000))).toEqual({ estimate: 0.2, low: 0, high: 1 });
  expect(intervalOf(resample((totalOf) => totalOf(countOf(5000)))).high).toBe(Infinity);
});

test('the order of the pages changes no interval', () => {
  const pages = fc.array(fc.tuple(fc.nat(400), fc.boolean()), { minLength: 30 });
  function ratioIn(some: [number, boolean][]) {
    const part = countOf(1, 1);
    const whole = countOf(1, 1);
    for (const [site, isPart] of some) (isPart ? part : whole).add(`s${site}.org`);
    return ratioOf((totalOf) => totalOf(part) / totalOf(whole));
  }
  fc.assert(
    fc.property(pages, (some) => {
      expect(ratioIn(some.toReversed())).toEqual(ratioIn(some));
    }),
    { seed: 1, numRuns: 20 },
  );
});
