import { expect, test } from 'vitest';
import { AgeScale } from '../../../../src/analysis/measures/survival/age-scale.js';
import { turnbull } from '../../../../src/analysis/measures/survival/turnbull.js';
import { rowsOf, studyOf } from '../../../support/archive.js';
import { weekly } from '../dynamics/sketch.js';

test("the curve is that of survfit(Surv(left, right, type = 'interval2') ~ 1) in R's survival 3.5.3", () => {
  // prettier-ignore
  const data = [[0, 1, 9], [0, 2, 6], [1, 2, 11], [1, 3, 4], [2, 3, 8], [1, 4, 3], [3, 4, 7], [2, 5, 2], [4, 5, 5],
    [1, undefined, 5], [2, undefined, 3], [3, undefined, 6], [5, undefined, 12]];
  const curve = turnbull(
    data.map(([aliveAt, goneBy, pages]) => ({ aliveAt: aliveAt!, goneBy, pages: pages! })),
    6,
  );
  expect([...curve]).toEqual(
    [1, 0.862438, 0.614766, 0.455301, 0.305773, 0.209994].map((value) => expect.closeTo(value, 4)),
  );
});

test('ages that differ by a leap day or a late round are one age, and a long study has few', () => {
  const agesOf = (days: number[]) => new AgeScale(days.map((day) => ({ date: day * 86_400_000 })) as never).ages;
  expect(agesOf([0, 366, 731, 1120])).toEqual([
    { from: 0, to: 0 },
    { from: 365, to: 389 },
    { from: 731, to: 754 },
    { from: 1120, to: 1120 },
  ]);
  expect(agesOf(Array.from({ length: 8760 }, (_, hour) => hour / 24)).length).toBeLessThan(160);
});

test('only a final lapse is an event, somewhere since the last match, and an unknown page is censored', async () => {
  const study = weekly({ back: '1011', dies: '11n0', hidden: '1?00', lost: '11??', late: '-100' });
  // `hidden` went in the first week or the second. The likelihood p1 p2 (p1 + p2) (1 - p1) (1 - p1 - p2) shares it.
  const all = (await rowsOf(study, 'survival')).filter(({ cohort }) => cohort === null);
  expect(all).toMatchObject([
    { ageDays: 7, atRisk: 5, events: 1, censored: 1, survival: expect.closeTo(0.7236, 4), low: null },
    { ageDays: 14, atRisk: 3, events: 2, censored: 0, survival: expect.closeTo(0.2764, 4) },
    { ageDays: 21, atRisk: 1, events: 0, censored: 1 },
  ]);
});

test("the first round's half-life is interpolated, and says between which rounds it lies", async () => {
  const rows = await rowsOf(weekly({ a: '111', b: '110', c: '110', d: '100' }), 'half-life');
  const note = expect.stringContaining('between 7 days and 14 days');
  expect(rows.find(({ method }) => method === 'first-round')).toMatchObject({ days: 10.5, note });
});

test("Ntoulas's half-life comes when half of a round is new, even if nothing died", async () => {
  const rows = await rowsOf(weekly({ a: '111', b: '111', c: '-11', d: '--1' }), 'half-life');
  expect(rows.filter(({ days }) => days !== null)).toMatchObject([{ method: 'ntoulas', days: 14 }]);
});

test('there is no half-life from one round, nor while most pages live', async () => {
  expect(await rowsOf(weekly({ a: '1' }), 'half-life')).toMatchObject([
    { days: null, note: 'This needs 2 rounds, and there is 1.' },
  ]);
  for (const row of await rowsOf(weekly({ a: '11', b: '11', c: '10', d: '1?' }), 'half-life')) {
    expect(row).toMatchObject({ days: null, note: expect.stringContaining('longer than') });
  }
});

const FAILED = {
  dns: { outcome: 'inaccessible', reason: 'no-such-host' },
  silent: { outcome: 'inaccessible', reason: 'no-answer' },
  missing: { outcome: 'inaccessible', reason: 'not-found' },
  soft: { outcome: 'inaccessible', reason: 'soft-404', status: 200 },
  teapot: { outcome: 'inaccessible', reason: 'client-error', status: 418 },
  wall: { outcome: 'unknown', reason: 'bot-wall', status: 503 },
  forbidden: { outcome: 'unknown', reason: 'forbidden', status: 403 },
  robots: { outcome: 'unknown', reason: 'robots' },
  other: { outcome: 'no-match' },
  alive: {},
} as const;

const failures = () => {
  const urls = Object.entries(FAILED).map(([name, seen]) => [`http://${name}.test/`, seen] as const);
  return studyOf([
    { label: '2023', urls: Object.fromEntries(urls.map(([url]) => [url, {}])) },
    { label: '2024', urls: Object.fromEntries(urls) },
  ]);
};

test('loss at an age keeps dead sites, dead pages and lost terms apart', async () => {
  expect(await rowsOf(failures(), 'loss-by-age')).toMatchObject([
    { ageDays: 365, pages: 7, unknown: 3, noMatch: 1, inaccessible: 5, deadSite: 2, deadPage: 3, loss: 5 / 7 },
  ]);
});

test("by Pew's rules a soft 404, a time-out and a 403 are alive, and a wall that answers 503 is dead", async () => {
  expect((await rowsOf(failures(), 'link-rot')).filter(({ cohort }) => cohort === null)).toMatchObject([
    { rules: 'topictrail', pages: 7, unknown: 3, dead: 5, deadSite: 2 },
    { rules: 'pew', pages: 9, unknown: 1, dead: 3, deadSite: 1 },
  ]);
});

test('content drift is measured from the first match, so small changes add up', async () => {
  const version = (edits: number) => ({
    text: Array.from({ length: 100 }, (_, i) => (i < edits ? `new${i}` : `old${i}`)).join(' '),
    type: 'text' as const,
  });
  const study = weekly({ grows: [0, 15, 30].map(version), steady: [0, 0, 0].map(version) });
  expect(await rowsOf(study, 'content-drift')).toMatchObject([
    { ageDays: 7, pages: 2, changed: 1, drifted: 0 },
    { ageDays: 14, pages: 2, changed: 1, drifted: 1, contentDrift: 0.5 },
  ]);
});
