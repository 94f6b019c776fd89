import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeRounds } from '../support/archive.js';
import { cli } from '../support/cli.js';

const WEB = ['--shape', '1.4', '--scale', '152.2d'];

function studied(rounds: number) {
  const space = cli();
  space.topic('t', { sources: [] });
  const urlsIn = (t: number) =>
    Array.from({ length: 30 }, (_, i) => [`http://a.test/${i}`, { text: `${Math.floor(t / (1 + (i % 6)))}` }]);
  writeRounds(
    join(space.dir, 'archive', 't'),
    Array.from({ length: rounds }, (_, t) => ({ label: `2024-0${t + 1}`, urls: Object.fromEntries(urlsIn(t)) })),
  );
  return space;
}

test('a given distribution gives the period and the bandwidth', async () => {
  const { stdout } = await cli().ok('currency', ...WEB, '--pages', '8e8', '--page-bytes', '12000');
  expect(stdout).toContain('Collect every 8.58 days to keep 95% of pages current to within 1 day.');
  expect(stdout).toContain('up to 1.12 TB a day (104 Mbit/s)');
});

test("a topic's own changes give the period, with its interval and its requests", async () => {
  const plan = JSON.parse((await studied(6).ok('currency', 't', '--grace', '7d', '--json')).stdout);
  expect(plan.periodLow).toBeGreaterThan(7);
  expect(plan.periodDays).toBeGreaterThan(plan.periodLow);
  expect(plan.periodHigh).toBeGreaterThan(plan.periodDays);
  expect(plan.requestsPerDay).toBeCloseTo(30 / plan.periodDays);
});

test('too short a study says so, and can borrow a distribution', async () => {
  const space = studied(1);
  expect(JSON.parse((await space.ok('currency', 't', '--json')).stdout)).toMatchObject({
    periodDays: null,
    note: 'This needs 3 rounds, and there is 1.',
  });
  expect((await space.ok('currency', 't', ...WEB)).stdout).toContain('3.5 requests a day');
});

test.each([
  [['--shape', '1.4'], 'give both --shape and --scale'],
  [[...WEB, '--alpha', '95'], 'such as 0.95'],
  [[...WEB, '--grace', '7'], 'such as 7d'],
  [[...WEB, '--alpha', '1', '--grace', '0d'], 'No period'],
])('%j is refused', async (flags, advice) => {
  expect(await cli().run('currency', ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(advice) });
});
