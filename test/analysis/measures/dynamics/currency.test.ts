import { describe, expect, test } from 'vitest';
import { currencyOf, pageCurrency, periodFor, planFor } from '../../../../src/analysis/measures/dynamics/currency.js';
import {
  fitWeibull,
  weibullMeanOf,
  weibullMode,
  weibullQuantile,
} from '../../../../src/analysis/measures/dynamics/weibull.js';
import { rowsOf, studyOf, type Seen } from '../../../support/archive.js';
import { seeded } from '../../../support/chance.js';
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
  expect(fit).toMatchObject({ shape: expect.closeTo(10, 1), isAtBound: true });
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

/** 300 pages on 30 sites, over eight rounds `gap` days apart. `lifetime` draws a page's mean days between changes. */
function changing(gap: number, lifetime: (random: () => number) => number, deaths = 0) {
  const random = seeded(3);
  const pages = Array.from({ length: 300 }, (_, i) => ({ i, days: lifetime(random), version: 0, alive: true }));
  const rounds = Array.from({ length: 8 }, (_, t) => {
    const urls = pages.map((page): [string, Seen] => {
      if (random() < 1 - Math.exp(-gap / page.days)) page.version += 1;
      if (random() < deaths && t > 0) page.alive = false;
      const seen = page.alive ? { text: `${page.i} ${page.version}` } : { outcome: 'inaccessible' as const };
      return [`http://site${page.i % 30}.test/${page.i}`, seen];
    });
    return {
      label: `r${t}`,
      date: new Date(Date.UTC(2010, 0, 1 + gap * t)).toISOString(),
      urls: Object.fromEntries(urls),
    };
  });
  return studyOf(rounds);
}

const exponential = (mean: number) => (random: () => number) => -mean * Math.log(1 - random());
const adviceOn = async (study) => (await rowsOf(study, 'findings')).filter(({ claim }) => claim === 'revisit-period');

test('the advice covers the true period, and deaths shorten it', async () => {
  const truth = periodFor({ shape: 1, scale: 200 }, { alpha: 0.95, graceDays: 7 });
  const [lasting] = await adviceOn(changing(14, exponential(200)));
  const [dying] = await adviceOn(changing(14, exponential(200), 0.15));
  expect(lasting!.low).toBeLessThan(truth);
  expect(lasting!.high).toBeGreaterThan(truth);
  expect(dying!.estimate).toBeLessThan(lasting!.low as number);
});

test('yearly rounds give no advice to collect every few days', async () => {
  const study = changing(365, exponential(500));
  expect(await adviceOn(study)).toEqual([]);
  expect(await rowsOf(study, 'currency')).toContainEqual(
    expect.objectContaining({ alpha: 0.95, graceDays: 7, periodDays: null, note: expect.stringContaining('too rare') }),
  );
});

test('a fit at its bound gives no advice', async () => {
  const study = changing(14, (random) => (random() < 0.2 ? 1e-3 : 1e9));
  expect(await adviceOn(study)).toEqual([]);
  expect(await rowsOf(study, 'weibull')).toMatchObject([{ note: expect.stringContaining('at its limit') }]);
});
