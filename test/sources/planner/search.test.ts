import { expect, test } from 'vitest';
import { EngineError } from '../../../src/sources/engine.js';
import { scenario, urlsOf, type Scenario } from '../../support/search.js';
import { TERM } from '../../support/simulated-search.mjs';

const copies = (documents) => documents.forEach((document) => (document.words = documents[0].words));

test('a large topic is read for little more than its full pages, and for less in the next round', async () => {
  const { web, documents, index, round } = scenario({ size: 6000 });
  const first = await round();
  expect(first).toMatchObject({ finished: true, returned: urlsOf(documents) });
  expect(first.requests / 300).toBeLessThan(1.25);

  const held = [...documents.filter(() => web.next() < 0.9), ...web.grow(600)];
  index(held);
  const second = await round();
  expect(second).toMatchObject({ finished: true, returned: urlsOf(held) });
  expect(second.requests / (held.length / 20)).toBeLessThan(1.15);
});

const SCENARIOS: Record<string, Scenario> = {
  'exactly the cap': { size: 200 },
  'one page, exactly full': { size: 20, engine: { flagsEnd: false } },
  'an engine that repeats its last page': { engine: { pageSize: 10, cap: 100, flagsEnd: false, repeats: true } },
  'a cap that is no multiple of the page': { engine: { cap: 50 } },
  'a cap of one page': { engine: { cap: 100, pageSize: 100 } },
  'a page size and a cap that are not declared': {
    engine: { flagsEnd: false, limits: { pageSize: undefined, cap: undefined } },
  },
  'totals far too low': { engine: { totals: (count) => ({ total: count >> 2 }) } },
  'totals far too high': { engine: { totals: (count) => ({ total: count * 1000 }) } },
  'exact totals': { engine: { totals: (total) => ({ total, exact: true }) } },
  'three languages': { corpus: { languages: ['latin', 'cyrillic', 'greek'] } },
  'an engine that stems': { corpus: { inflected: 0.4 }, index: { stem: (word) => word.replace(/x$/, '') } },
  'an engine that sees only the start of a page': { index: { copyOf: ({ words }) => words.slice(0, 80) } },
  'documents that cannot be downloaded': { offline: true },
  'downloads that take a day': { study: { download: () => 86_400_000 } },
  'one text on many sites': { prepare: copies },
  'queries of four words at most': { engine: { limits: { maxWords: 4 } } },
  'an engine that splits only by date': { engine: { limits: { not: undefined, dates: 'all' } } },
};

test.each(Object.entries(SCENARIOS))('every result is found, twice over, with %s', async (_, options) => {
  const { documents, round } = scenario(options);
  for (const result of [await round(), await round()]) {
    expect(result).toMatchObject({ finished: true, returned: urlsOf(documents) });
    expect(result.took).toBeLessThan(300_000);
  }
});

test('a page repeated past the end leaves no false ranks', async () => {
  const { round } = scenario({ size: 47, engine: { pageSize: 10, cap: 100, flagsEnd: false, repeats: true } });
  const ranks = (await round()).chunks[0].retrievals.map(({ rank }) => rank).sort((a, b) => a - b);
  expect(ranks).toEqual(Array.from({ length: 47 }, (_, i) => i + 1));
});

test('dates find more, but prove no absence where some pages have none', async () => {
  const { documents, round } = scenario({ engine: { limits: { not: undefined, dates: 'some' } } });
  expect(await round()).toMatchObject({ exhaustive: false, returned: urlsOf(documents) });
});

test('a query that cannot be split gives all that the cap allows, and says so', async () => {
  const { engine, round } = scenario();
  engine.rewrite = () => TERM;
  const { finished, problem, returned } = await round();
  expect({ finished, found: returned.size }).toEqual({ finished: false, found: 200 });
  expect(problem).toContain('more than 200 results');
});

test('sites take the place of words that the engine will not exclude', async () => {
  const { engine, documents, round } = scenario();
  engine.rewrite = (query) => query.replace(/ -\p{L}+(?= |$)/gu, '');
  expect(await round()).toMatchObject({ finished: true, returned: urlsOf(documents) });
});

test('OR is multiplied out, and a page with both words is paid for once', async () => {
  const prepare = (documents) => documents.forEach(({ words }, i) => i % 4 && words.push('apiary'));
  const { engine, web, documents, index, round } = scenario({ size: 2000, query: `${TERM} OR apiary`, prepare });
  const others = web
    .grow(50)
    .map((it) => ({ ...it, words: it.words.map((word) => (word === TERM ? 'apiary' : word)) }));
  index([...documents, ...others]);
  for (const result of [await round(), await round()]) {
    expect(result).toMatchObject({ finished: true, returned: urlsOf([...documents, ...others]) });
    expect(result.requests).toBeLessThan(150);
  }
  expect(engine.queries.join()).not.toContain('OR');
});

test("a topic's own minus is left out for an engine that would drop it and keep the word", async () => {
  const prepare = (documents) => documents.forEach(({ words }, i) => i % 2 && words.push('wasp'));
  const { engine, documents, round } = scenario({ size: 80, query: `${TERM} -wasp`, prepare });
  engine.rewrite = (query) => query.replaceAll(' -', ' ');
  expect(await round()).toMatchObject({ finished: true, returned: urlsOf(documents) });
});

test('an engine without site: is not held to have returned other sites', async () => {
  const { documents, round } = scenario({
    size: 100,
    query: `${TERM} site:site1.example`,
    engine: { limits: { site: false } },
  });
  expect((await round()).returned).toEqual(urlsOf(documents.filter(({ url }) => url.includes('//site1.'))));
});

test('a query of nothing but exclusions is not sent', async () => {
  expect(await scenario({ size: 1, query: '-wasp' }).round()).toMatchObject({ finished: false, requests: 0 });
});

test('the budget holds for the whole round, and a larger one goes on where it stopped', async () => {
  const whole = await scenario({ size: 1500 }).round();
  const { engine, study, documents, round, sourceWith } = scenario({ size: 1500, source: { budget: 40 } });
  expect(await round()).toMatchObject({ finished: false, problem: expect.stringContaining('budget') });
  expect((await study.retry()).requests).toBeLessThanOrEqual(40);
  expect(await study.retry({ through: sourceWith({ budget: 500 }) })).toMatchObject({
    finished: true,
    returned: urlsOf(documents),
  });
  expect(engine.requests).toBeLessThan(whole.requests + 12);
});

test('a search that is stopped after every few requests repeats none of them', async () => {
  const whole = await scenario({ size: 1500 }).round();
  const { engine, study, documents, round } = scenario({ size: 1500 });
  let stop = new AbortController();
  engine.reply = (page) => (engine.requests % 9 === 0 && stop.abort(), page);
  let result = await round({ signal: stop.signal }).catch(() => undefined);
  while (!result) result = await study.retry({ signal: (stop = new AbortController()).signal }).catch(() => undefined);
  expect(result).toMatchObject({ finished: true, returned: urlsOf(documents) });
  expect(engine.requests).toBeLessThan(whole.requests * 1.25);
});

test('a retry days after a spent quota finishes, though the index has changed', async () => {
  const { web, engine, study, documents, index, round } = scenario({ size: 1500 });
  engine.reply = (page) => {
    if (engine.requests === 40) throw new EngineError('quota', 'spent');
    return page;
  };
  expect((await round()).finished).toBe(false);
  await study.clock.sleep(3 * 86_400_000);
  const kept = documents.filter(() => web.next() < 0.98);
  index(kept);
  const { finished, returned } = await study.retry();
  expect({ finished, lacking: kept.filter(({ url }) => !returned.has(url)) }).toEqual({ finished: true, lacking: [] });
});

test('two large clauses that share no page are both read', async () => {
  const prepare = (documents) =>
    documents.forEach((it, i) => i % 2 && (it.words = it.words.map((word) => (word === TERM ? 'apiary' : word))));
  const { documents, round } = scenario({ size: 900, query: `${TERM} OR apiary`, prepare });
  expect(await round()).toMatchObject({ finished: true, returned: urlsOf(documents) });
});
