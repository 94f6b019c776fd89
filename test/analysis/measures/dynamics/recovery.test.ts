import { expect, test } from 'vitest';
import { periodFor } from '../../../../src/analysis/measures/dynamics/currency.js';
import { weibullQuantile } from '../../../../src/analysis/measures/dynamics/weibull.js';
import { rowsOf, type Seen } from '../../../support/archive.js';
import { seeded } from '../../../support/chance.js';
import { cells, weekly } from './sketch.js';

const relativeError = (value: unknown, truth: number) => Math.abs(Number(value) / truth - 1);

test('a web that renews 8% of its pages a week gives that birth rate to within 0.01, and its half-life to within 10%', async () => {
  const random = seeded(1);
  const [size, weeks] = [1200, 16];
  const pages: Record<string, string> = {};
  for (let place = 0; place < size; place++) {
    // Each page that dies is replaced at once. One visit in twenty meets a wall.
    for (let born = 0, died = 1; born < weeks; born = died++) {
      while (died < weeks && random() >= 0.08) died++;
      const mark = (t: number) => (t < born ? '-' : t > born && random() < 0.05 ? '?' : t < died ? '1' : '0');
      pages[`${place}-${born}`] = Array.from({ length: weeks }, (_, t) => mark(t)).join('');
    }
  }
  const study = weekly(pages);
  const rates = cells(await rowsOf(study, 'turnover'), 'birthRate').slice(1) as number[];
  expect(Math.abs(rates.reduce((a, b) => a + b) / rates.length - 0.08)).toBeLessThan(0.01);

  const rows = await rowsOf(study, 'half-life');
  const halfLife = (7 * Math.LN2) / -Math.log(0.92);
  expect(relativeError(rows[0]!.days, halfLife)).toBeLessThan(0.1);
  expect(relativeError(rows.at(-1)!.days, halfLife)).toBeLessThan(0.1);
});

test.each([
  { shape: 1.4, scale: 40 },
  { shape: 0.6, scale: 10 },
])('a Weibull of shape $shape and scale $scale days is recovered to within 15% from ten weekly rounds', async (web) => {
  const random = seeded(2);
  const pages = Array.from({ length: 1500 }, (_, page) => {
    const lifetime = weibullQuantile(web, random());
    const found = Math.floor(random() * 4);
    let version = 0;
    const history = Array.from({ length: 10 }, (_, t): Seen | undefined => {
      if (random() > Math.exp(-7 / lifetime)) version++;
      return t < found ? undefined : random() < 0.05 ? { outcome: 'unknown' } : { text: `version ${version}` };
    });
    return [page, history];
  });
  const study = weekly(Object.fromEntries(pages));
  const [fit] = await rowsOf(study, 'weibull');
  expect(relativeError(fit!.shape, web.shape)).toBeLessThan(0.15);
  expect(relativeError(fit!.scaleDays, web.scale)).toBeLessThan(0.15);

  const plan = (await rowsOf(study, 'currency')).find(({ alpha, graceDays }) => alpha === 0.95 && graceDays === 7)!;
  const truth = periodFor(web, { alpha: 0.95, graceDays: 7 });
  expect(plan.periodLow).toBeLessThan(truth);
  expect(plan.periodHigh).toBeGreaterThan(truth);
  expect(relativeError(plan.periodHigh, Number(plan.periodLow))).toBeLessThan(0.15);
  expect(plan.requestsPerDay).toBeCloseTo(1500 / Number(plan.periodDays));
});
