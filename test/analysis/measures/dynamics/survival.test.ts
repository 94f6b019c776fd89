import { expect, test } from 'vitest';
import { kaplanMeier, medianOf } from '../../../../src/analysis/measures/dynamics/kaplan-meier.js';
import { rowsOf } from '../../../support/archive.js';
import { weekly } from './sketch.js';

test("the curve, its band and its median are those of survfit(conf.type = 'log-log') in R's survival 3.5.3", () => {
  // prettier-ignore
  const data = [[0, 0, 4], [3.5, 1, 9], [7, 0, 5], [10.5, 1, 11], [10.5, 0, 2], [14, 0, 3], [17.5, 1, 8], [21, 0, 6], [24.5, 1, 7], [28, 0, 12]];
  const steps = kaplanMeier(data.map(([age, ended, pages]) => ({ age: age!, ended: ended === 1, pages: pages! })));
  const fromR = [
    [3.5, 63, 0.8571428571, 0.7434483097, 0.9229732796],
    [10.5, 49, 0.6647230321, 0.5291141072, 0.7695089033],
    [17.5, 33, 0.5035780546, 0.3645281568, 0.6272871234],
    [24.5, 19, 0.3180492976, 0.1877422687, 0.4563312499],
  ];
  expect(steps.filter(({ events }) => events > 0).map((s) => [s.age, s.atRisk, s.survival, s.low, s.high])).toEqual(
    fromR.map((row) => row.map((value) => expect.closeTo(value, 9))),
  );
  expect([medianOf(steps), medianOf(steps, 'low'), medianOf(steps, 'high')]).toEqual([24.5, 17.5, 24.5]);
});

test('only a final lapse is an event, midway from the last match, and an unknown page is censored', async () => {
  const rows = await rowsOf(
    weekly({ back: '1011', dies: '11n0', hidden: '1?00', lost: '11??', late: '-100' }),
    'survival',
  );
  expect(rows.filter(({ cohort }) => cohort === null)).toMatchObject([
    { ageDays: 3.5, atRisk: 5, events: 1, censored: 0, survival: 4 / 5 },
    { ageDays: 7, atRisk: 4, events: 1, censored: 1, survival: expect.closeTo(3 / 5) },
    { ageDays: 10.5, atRisk: 2, events: 1, censored: 0, survival: expect.closeTo(3 / 10) },
    { ageDays: 21, atRisk: 1, events: 0, censored: 1 },
  ]);
});

test("the first round's half-life lies on the line between the rounds around it", async () => {
  const rows = await rowsOf(weekly({ a: '111', b: '110', c: '110', d: '100' }), 'half-life');
  expect(rows.at(-1)).toMatchObject({ method: 'first-round', days: 10.5, note: null });
});

test('there is no half-life from one round, nor while most pages live', async () => {
  expect(await rowsOf(weekly({ a: '1' }), 'half-life')).toMatchObject([
    { days: null, note: 'This needs 2 rounds, and there is 1.' },
  ]);
  for (const row of await rowsOf(weekly({ a: '11', b: '11', c: '10', d: '1?' }), 'half-life')) {
    expect(row).toMatchObject({ days: null, note: expect.stringContaining('More than half') });
  }
});
