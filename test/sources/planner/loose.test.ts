import { describe, expect, test } from 'vitest';
import { wilson } from '../../../src/model/estimate.js';
import { forgettingEstimateOf } from '../../../src/model/measurement.js';
import { parseQuery } from '../../../src/query/parse.js';
import { createSource } from '../../../src/sources/catalog.js';
import { shareFound } from '../../../src/sources/planner/verify/reach.js';
import { chanceOfAtMost, shuffled } from '../../../src/sources/planner/verify/statistics.js';
import { LOOSE_ENGINES, twoRounds } from '../../support/loose-engines.mjs';

const seed = Number(process.env.SEED ?? 1);
const SIZE = 600;

const NAMED = {
  'is exact': [],
  'reorders by 6 places': ['reorders'],
  'ends lists at 50 to 150': ['ends-early'],
  'pads lists to the cap': ['pads'],
  'shows 2 of a host': ['limits-hosts'],
};

test.each(Object.entries<any>(LOOSE_ENGINES))('an engine that %s is measured', async (name, given) => {
  const behaviour = { ...given, budget: given.budget && 28 };
  const result = await twoRounds(behaviour, { seed, size: SIZE, createSource, parseQuery });
  const { rounds, former, dropped, forgotten, falselyForgotten, unknown } = result;

  expect(falselyForgotten).toBe(0);
  const rate = forgettingEstimateOf({ could: former, did: forgotten, inDoubt: unknown }, rounds[1].measured)!;
  expect(rate.low).toBeLessThanOrEqual(dropped / former);
  expect(rate.high).toBeGreaterThanOrEqual(dropped / former);
  for (const { measured, trueReach } of rounds) {
    expect(Math.abs(measured.reach.estimate - trueReach)).toBeLessThan(behaviour.budget ? 0.2 : 0.05);
  }
  if (behaviour.budget) return expect(rate.high - rate.low).toBeLessThan(0.15);

  expect(forgotten).toBeGreaterThanOrEqual(0.95 * dropped);
  for (const { finished, trueReach, requests } of rounds) {
    expect(finished).toBe(true);
    expect(trueReach).toBeGreaterThan(0.94);
    expect(requests).toBeLessThan(250);
  }
  if (name in NAMED) {
    expect(rounds[0].measured.behaviours.filter((it) => it !== 'omits-results')).toEqual(NAMED[name]);
    expect(rounds[0].exhaustive).toBe(name === 'is exact');
  }
});

test.each(['excludes only from its top 400', 'ends lists at 50 to 150', 'loses 3%, and has no OR'])(
  'an engine that %s is measured as well, and pays for no page twice, if the search is stopped again and again',
  async (name) => {
    const options = { seed, size: SIZE, createSource, parseQuery };
    const { rounds, dropped, forgotten, falselyForgotten } = await twoRounds(LOOSE_ENGINES[name], {
      ...options,
      stopEvery: 17,
    });
    expect({ forgotten, falselyForgotten }).toEqual({ forgotten: dropped, falselyForgotten: 0 });
    for (const { finished, trueReach, chunks } of rounds) {
      expect(finished).toBe(true);
      expect(trueReach).toBeGreaterThan(0.94);
      const paid = chunks.filter(({ purpose }) => ['search', 'reach', 'probe'].includes(purpose));
      const pages = paid.flatMap(({ query, plan }) => {
        const { region, pages: read } = JSON.parse(plan);
        return Object.keys(read).map((page) => `${region.pass} ${query} ${page}`);
      });
      expect(paid.reduce((sum, { requests }) => sum + requests, 0)).toBe(new Set(pages).size);
    }
  },
);

test.each([
  ['excludes only from its top 400', 'the first sample makes the reach seem poor', 12, 0.98],
  ['shows 2 of a host', 'its largest host yields nothing more', 3, 0.98],
  ['has six habits at once', 'the first sample is far too low', 3, 0.93],
])('an engine that %s is searched on, and its reach is right, when %s', async (name, _, seed, leastReach) => {
  const { rounds } = await twoRounds(LOOSE_ENGINES[name], { seed, createSource, parseQuery });
  const [{ trueReach, measured }] = rounds;
  expect(trueReach).toBeGreaterThan(leastReach);
  expect(Math.abs(measured.reach.estimate - trueReach)).toBeLessThan(0.05);
});

describe('the statistics', () => {
  test("give Wilson's interval as Newcombe (1998) does", () => {
    expect(wilson(81 / 263, 263)).toMatchObject({ low: expect.closeTo(0.2553, 4), high: expect.closeTo(0.3662, 4) });
    expect(wilson(0, 20)).toMatchObject({ low: 0, high: expect.closeTo(0.1611, 4) });
  });

  test('need 149 pages to show that under 2% are still there', () => {
    expect(chanceOfAtMost(0, 148, 0.02)).toBeGreaterThan(0.05);
    expect(chanceOfAtMost(0, 149, 0.02)).toBeLessThan(0.05);
    expect(chanceOfAtMost(2, 4, 0.5)).toBeCloseTo(11 / 16);
  });

  test('draw the same order for the same seed, whatever is left out', () => {
    const items = [...Array(20).keys()];
    expect(shuffled(items.slice(5), 'a')).toEqual(shuffled(items, 'a').filter((item) => item >= 5));
    expect(shuffled(items, 'a')).not.toEqual(shuffled(items, 'b'));
  });

  test('count misses that come in one query for less than scattered ones', () => {
    const captures = (isMissed: (n: number) => boolean) =>
      [...Array(100).keys()].map((n) => ({
        url: `${n}`,
        query: n % 10,
        isWhole: true,
        weight: 1,
        wasFound: !isMissed(n),
      }));
    expect(shareFound(captures((n) => n < 10))).toEqual({ share: 0.9, size: 100 });
    expect(shareFound(captures((n) => n % 10 === 0)).size).toBeCloseTo(10);
  });
});
