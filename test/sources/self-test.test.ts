import { expect, test } from 'vitest';
import { parseQuery } from '../../src/query/parse.js';
import { systemClock } from '../../src/system/clock.js';
import { vendorServer, KEY } from '../support/vendor-server.js';

async function selfTest(rewrite: (params: URLSearchParams) => void = () => {}, source = {}) {
  const engine = await vendorServer('brave', { size: 200, source });
  engine.rewrite = rewrite;
  const context = { query: parseQuery('beekeeping'), env: { BRAVE_API_KEY: KEY }, clock: systemClock };
  const result = await engine.source.selfTest!({ ...context, signal: new AbortController().signal });
  const named = (passed: boolean) => result.checks.filter((check) => check.passed === passed).map(({ name }) => name);
  return { ...result, passed: named(true), failed: named(false) };
}

const dropping = (operator: RegExp) => (params: URLSearchParams) =>
  params.set('q', params.get('q')!.replace(operator, ''));

test('an engine that obeys passes, in a few requests', async () => {
  const { passed, failed, requests, cost } = await selfTest();
  expect(passed).toEqual(['paging', 'requiring every word', 'excluding a word', 'OR', 'site:', '-site:', 'filetype:']);
  // This server knows no dates.
  expect({ failed, requests, cost }).toEqual({
    failed: ['dates'],
    requests: 9,
    cost: { amount: 0.045, currency: 'USD' },
  });
});

test.each([
  ['paging', (params: URLSearchParams) => params.set('offset', '0')],
  ['excluding a word', dropping(/ -\w+$/)],
  ['OR', dropping(/ OR\b/)],
  ['site:', dropping(/ site:\S+/)],
  ['-site:', dropping(/ -site:\S+/)],
  ['filetype:', dropping(/ filetype:\S+/)],
])('an engine that ignores %s fails that test alone', async (name, rewrite) => {
  expect((await selfTest(rewrite)).failed.filter((each) => each !== 'dates')).toEqual([name]);
});

test("it keeps to the source's budget", async () => {
  expect(await selfTest(undefined, { budget: 2 })).toMatchObject({
    requests: 2,
    passed: ['paging'],
    problem: expect.any(String),
  });
});
