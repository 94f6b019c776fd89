import { describe, expect, test } from 'vitest';
import { currencyOf, pageCurrency, periodFor, planFor } from '../../../../src/analysis/measures/dynamics/currency.js';
import {
  fitWeibull,
  weibullMeanOf,
  weibullMode,
  weibullQuantile,
} from '../../../../src/analysis/measures/dynamics/weibull.js';
import { rowsOf } from '../../../support/archive.js';
import { texts, weekly } from './sketch.js';

describe("Brewington and Cybenko's Web", () => {
  const web = { shape: 1.4, scale: 152.2 };

  test('has their mean, median and mode', () => {
    expect([weibullMeanOf(web), weibullQuantile(web, 0.5), weibullMode(web)].map((days) => days.toFixed(1))).toEqual([
      '138.7',
      '117.1',
      '62.2',
    ]);
  });

  test.each([
    [1, 8.58],
    [7, 18.49],
  ])('is 95%% current within %d days if revisited every %d', (graceDays, days) => {
    expect(periodFor(web, { alpha: 0.95, graceDays })).toBeCloseTo(days, 2);
    expect(currencyOf(web, days, graceDays)).toBeCloseTo(0.95, 4);
  });

  test('takes 104 Mbit/s for 800 million pages of 12 kB', () => {
    const plan = planFor(web, { alpha: 0.95, graceDays: 1 }, { requests: 8e8, bytes: 8e8 * 12e3 });
    expect(Math.round(plan.bitsPerSecond! / 1e6)).toBe(104);
  });
});

test('one page is current within the grace period, and otherwise as its rate allows', () => {
  expect(pageCurrency(0.1, 10, 2)).toBeCloseTo(0.2 + (1 - Math.exp(-0.8)), 12);
  expect(pageCurrency(1e9, 10, 2)).toBeCloseTo(0.2);
  expect([pageCurrency(5, 2, 2), pageCurrency(0, 10, 2)]).toEqual([1, 1]);
});

const sixWeeks = (pagesByChanges: number[]) =>
  pagesByChanges.map((pages, changes) => ({ changed: [[7, changes] as const], unchanged: 7 * (6 - changes), pages }));

test("the fit is that of SciPy 1.17.1's quad and Nelder-Mead on the same likelihood", () => {
  const { shape, scale } = fitWeibull(sixWeeks([210, 150, 110, 80, 60, 45, 45]));
  expect(shape).toBeCloseTo(1.01695, 2);
  expect(scale / 41.2576).toBeCloseTo(1, 3);
});

test('pages that all change at one rate give that rate, and the greatest shape', () => {
  const fit = fitWeibull(sixWeeks([100, 600, 1500, 2000, 1500, 600, 100]));
  expect(fit.shape).toBeCloseTo(10, 1);
  expect(weibullQuantile(fit, 0.5) / (7 / Math.LN2)).toBeCloseTo(1, 1);
});

test.each([
  ['never', texts('a', 'a', 'a'), 'Of 24 revisits, 0 found a change: too few'],
  ['always', texts('a', 'b', 'c'), 'pages change faster than rounds can show'],
  ['between just two rounds', texts('a', 'b'), 'This needs 3 rounds'],
])('pages that change %s give no period', async (_, history, note) => {
  const study = weekly(Object.fromEntries(Array.from({ length: 12 }, (_, i) => [i, history])));
  expect(await rowsOf(study, 'currency')).toMatchObject([{ periodDays: null, note: expect.stringContaining(note) }]);
});
