import { describe, expect, test } from 'vitest';
import { RunningMean, thinned } from '../../../src/sources/planner/numbers.js';
import { chanceAbove, lastPageOf, routeFor } from '../../../src/sources/planner/read/route.js';
import { hashOf, sketchOf, wordWith } from '../../../src/sources/planner/sketch.js';
import { Forecast, chunkWaste, meanAbove } from '../../../src/sources/planner/split/forecast.js';
import { corrected, effectiveSizeOf, membersOf, pooled, sideOf } from '../../../src/sources/planner/split/sample.js';
import { splitByWord, stretchOf, stretched } from '../../../src/sources/planner/split/word-split.js';
import { corpus } from '../../support/simulated-search.mjs';

const BRAVE = { step: 20, cap: 200, flagsEnd: true };
const sketches = (count: number, full = true) =>
  Array.from({ length: count }, (_, i) => sketchOf(`http://a.example/${i}`, i % 4 ? 'plain' : 'rare', { full }));
const guess = (size: number, doubt: number) => ({ size, doubt, members: membersOf(sketches(40)) });

test('thinning keeps evenly spaced items', () => {
  expect(thinned([1, 2, 3, 4, 5, 6, 7, 8, 9], 3)).toEqual([3, 6, 9]);
  expect(thinned([1, 2], 3)).toEqual([1, 2]);
});

test('a running mean weighs its first guess against the values', () => {
  const mean = new RunningMean(10, 3);
  mean.add(2);
  expect(mean.value).toBe(8);
});

describe('the route to the end of a chunk', () => {
  test('rests on a curve that is within 0.02 of the normal one', () => {
    const above = (deviations: number) => chanceAbove({ size: 100, spread: 0.2 }, 100 * Math.exp(0.2 * deviations));
    for (const [deviations, normal] of [
      [-1, 0.8413],
      [0, 0.5],
      [1, 0.1587],
      [2, 0.0228],
    ]) {
      expect(Math.abs(above(deviations) - normal)).toBeLessThan(0.02);
    }
  });

  test.each([
    [30, 1],
    [110, 5],
    [5000, 9],
  ])('of surely %d results starts at page %d', (size, page) => {
    expect(routeFor({ size, spread: 0.01 }, BRAVE).pages[0]).toBeLessThanOrEqual(page);
    expect(routeFor({ size, spread: 0.01 }, BRAVE).pages).toContain(page);
    expect(routeFor({ size, spread: 0.01 }, BRAVE).waste).toBeCloseTo(size > 200 ? 1 : 0, 2);
  });

  test('wastes what it says, and no other route wastes less', () => {
    const expectation = { size: 170, spread: 0.3 };
    const chanceOfPages = (pages: number) =>
      chanceAbove(expectation, (pages - 1) * 20 + 0.5) - chanceAbove(expectation, pages * 20 + 0.5);
    // By the definition: all of a route is wasted on an overflow, and one request by a step past the end.
    function wasteOf(route: number[]) {
      let waste = route.length * chanceAbove(expectation, 199.5);
      for (let pages = 1; pages < 10; pages += 1) {
        const chance = pages === 1 ? 1 - chanceAbove(expectation, 20.5) : chanceOfPages(pages);
        if (!route.includes(pages - 1)) waste += chance;
      }
      return waste;
    }
    const everyRoute = Array.from({ length: 512 }, (_, bits) => [...Array(9).keys()].filter((i) => (bits >> i) & 1));
    const { pages, waste } = routeFor(expectation, BRAVE);
    expect(pages.at(-1)).toBe(lastPageOf(BRAVE));
    expect(waste).toBeCloseTo(wasteOf([...pages]), 6);
    expect(waste).toBeCloseTo(Math.min(...everyRoute.map((route) => wasteOf([...route, 9]))), 6);
  });
});

describe('the forecast', () => {
  test('gives the mean size above a cap as a fine sum does', () => {
    const expectation = { size: 180, spread: 0.3 };
    let excess = 0;
    for (let size = 200.5; size < 5000; size += 1) excess += chanceAbove(expectation, size);
    expect(meanAbove(expectation, 200) / (200 + excess / chanceAbove(expectation, 200))).toBeCloseTo(1, 2);
  });

  test('charges a chunk half a page, and more where the end is not flagged or an overflow is likely', () => {
    const sure = { size: 110, spread: 0.01 };
    expect(chunkWaste(sure, BRAVE)).toBeCloseTo(0.5, 2);
    expect(chunkWaste(sure, { ...BRAVE, flagsEnd: false })).toBeCloseTo(1.4, 2);
    expect(chunkWaste({ size: 200, spread: 0.2 }, BRAVE)).toBeGreaterThan(2);
  });

  test("carries the topic's growth from one region to the next", () => {
    const forecast = new Forecast(() => BRAVE);
    const census = { size: 95, doubt: 0, members: [], census: true };
    forecast.learn(census, forecast.expect(census), 145);
    expect(forecast.expect(census).size).toBeCloseTo(142.5);
  });

  test('puts a region that overflowed above the cap, and believes a total only within reason', () => {
    const forecast = new Forecast(() => BRAVE);
    expect(forecast.overflowed(guess(50, 0.01), undefined).size).toBe(280);
    expect(forecast.overflowed(guess(150, 0.01), 900).size).toBe(900);
    expect(forecast.overflowed(guess(150, 0.01), 1e9).size).toBe(200_000);
  });
});

describe('a sample', () => {
  test('is worth fewer members the more their weights differ', () => {
    const [a, b] = sketches(2);
    expect(
      effectiveSizeOf([
        { sketch: a, weight: 5 },
        { sketch: b, weight: 5 },
      ]),
    ).toBe(2);
    expect(
      effectiveSizeOf([
        { sketch: a, weight: 3 },
        { sketch: b, weight: 1 },
      ]),
    ).toBe(1.6);
  });

  test('drops its snippets once it has texts', () => {
    expect(pooled(membersOf(sketches(30, false)), membersOf(sketches(8)))).toHaveLength(8);
  });

  test('is more doubtful on one side of a split, by the members that it loses', () => {
    const side = sideOf(guess(1000, 0.1), 0.25, ({ words }) => words[0] === hashOf('rare'));
    expect(side.size).toBe(250);
    expect(side.doubt).toBeCloseTo(0.1 + 1 / 11 - 1 / 41);
  });

  test("passes the first side's error on to the second, as far as it came from the whole", () => {
    const after = (doubtOfWhole: number, found = sketches(10)) =>
      corrected({ whole: guess(1990, doubtOfWhole), first: guess(995, 1), second: guess(995, 1) }, 1995, found);
    expect(after(1).size).toBeCloseTo(1987, 0);
    expect(after(1).doubt).toBeLessThan(0.01);
    expect(after(0).size).toBe(995);
    expect(after(1, []).size).toBe(995);
  });
});

describe('a split word', () => {
  test('is found more often by an engine that sees more text', () => {
    expect(stretched(0.5, 2)).toBe(0.75);
    expect(stretchOf(0.5, 0.75)).toBe(2);
  });

  test('is not the commonest word of one language, which would part the languages', () => {
    const documents = corpus({ languages: ['latin', 'greek'], longest: 200 }).grow(300);
    const texts = new Map<string, string>(
      documents.map(({ url, words }, i) => [url, `${words.join(' ')} ${i % 20 < 9 ? 'neutral' : ''}`]),
    );
    const members = membersOf([...texts].map(([url, text]) => sketchOf(url, text)));
    const options = { members, cost: (share: number) => 1 + (share - 0.5) ** 2, allows: () => true };
    const split = splitByWord(options, { wordOf: ({ url }, hash) => wordWith(hash, texts.get(url)!) });
    expect(split).toMatchObject({ condition: { value: 'neutral' }, share: expect.closeTo(0.45), alike: true });
  });
});
