import { describe, expect, test } from 'vitest';
import { EngineError } from '../../../src/sources/engine.js';
import { scenario, urlsOf } from '../../support/search.js';
import { TERM } from '../../support/simulated-search.mjs';

const numberOf = ({ url }) => Number(/(\d+)\.\w+$/.exec(url)![1]);
const changing = (hook: 'rewrite' | 'filter' | 'reply', change) => (engine, isOn) => {
  engine[hook] = (value, request) => (isOn() ? change(value, request, engine) : value);
};
const nothing = ({ more }) => ({ results: [], more: more === undefined ? undefined : false });

const FAULTS = {
  'empty answers': changing('filter', () => []),
  'empty pages that promise more': changing('reply', (page) => ({ ...page, results: [] })),
  'the first half of each answer': changing('filter', (hits) => hits.slice(0, hits.length >> 1)),
  'every other result': changing('filter', (hits) => hits.filter((_, i) => i % 2 === 0)),
  'three results to a query': changing('filter', (hits) => hits.slice(0, 3)),
  'a cap of 40': changing('filter', (hits) => hits.slice(0, 40)),
  'a cap of 60': changing('filter', (hits) => hits.slice(0, 60)),
  'a cap of 75': changing('filter', (hits) => hits.slice(0, 75)),
  'nothing past the third page': changing('reply', (page, request) => (request.page > 2 ? nothing(page) : page)),
  'short pages': changing('reply', (page) => ({ ...page, results: page.results.slice(0, -3) })),
  'a short second page': changing('reply', (page, request) =>
    request.page === 1 ? { ...page, results: page.results.slice(3) } : page,
  ),
  'the first page for every page': changing('filter', (hits, { page }, { limits }) => [
    ...hits.slice(0, page * limits.pageSize),
    ...hits,
  ]),
  'another query': changing('filter', (hits) => hits.map((hit) => ({ ...hit, url: `${hit.url}?other` }))),
  'no operators': changing('rewrite', () => TERM),
  'excluded words dropped': changing('rewrite', (query) => query.replace(/ -\w+(?= |$)/g, '')),
  'the minus dropped': changing('rewrite', (query) => query.replaceAll(' -', ' ')),
  'included words dropped': changing('rewrite', (query) => query.replace(/ \+\w+/g, '')),
  'quotes dropped': changing('rewrite', (query) => query.replaceAll('"', '')),
  'nothing for a minus': changing('filter', (hits, { query }) => (query.includes(' -') ? [] : hits)),
  failures: changing('reply', () => {
    throw new EngineError('unavailable', 'down');
  }),
};

/** From the start these cannot be told from an engine that has dropped pages. */
const MIDWAY_FAULTS = {
  'half of the index gone': changing('filter', (hits) => hits.filter((hit) => numberOf(hit) % 2 === 0)),
  'a quarter of the index gone': changing('filter', (hits) => hits.filter((hit) => numberOf(hit) % 4 !== 0)),
};

const TIMES = {
  'from the start': () => true,
  'from the fifth request': (n) => n >= 5,
  'from midway': (n, healthy) => n > healthy / 2,
  'near the end': (n, healthy) => n > healthy * 0.75,
  'for a while': (n) => n >= 12 && n < 20,
  once: (n) => n === 14,
  'now and then': (n) => n % 7 === 6,
};

const ENGINES = {
  'says where results end': { size: 600, engine: {} },
  'does not say where results end': { size: 300, engine: { pageSize: 10, cap: 100, flagsEnd: false } },
};

describe.each(Object.entries(ENGINES))('an engine that %s', (_, options) => {
  // Each fault is tried at one or two of the times, or at all of them with EVERY_FAULT=1.
  const cases = Object.entries({ ...FAULTS, ...MIDWAY_FAULTS }).flatMap(([name, begin], i) =>
    Object.entries(TIMES)
      .filter(([time]) => time !== 'from the start' || name in FAULTS)
      .filter(
        (_, k) => process.env.EVERY_FAULT || name === 'short pages' || (i + k + options.size) % 7 === 0 || k === i % 3,
      )
      .map(([time, isOn]) => ({ name, time, begin, isOn })),
  );

  test.each(cases)('$name, $time: no page is called forgotten, and spending stops', async ({ begin, isOn }) => {
    const { engine, documents, round } = scenario({ ...options, corpus: { longest: 120 } });
    await round();
    const healthy = engine.requests;
    begin(engine, () => isOn(engine.requests, healthy));

    const { finished, problem, returned, absent, took } = await round();

    expect(documents.filter(({ url }) => absent.has(url)).length).toBe(0);
    if (finished) expect(documents.filter(({ url }) => !returned.has(url)).length).toBe(0);
    else expect(problem).toMatch(/\.$/);
    expect(engine.requests).toBeLessThanOrEqual(2 * healthy);
    expect(took).toBeLessThan(90_000);
  });

  test.each([0.05, 0.3, 0.6])('and really drops %d of its pages is searched to its end', async (share) => {
    const { web, documents, index, round } = scenario(options);
    await round();
    const held = [...documents.filter(() => web.next() >= share), ...web.grow(40)];
    index(held);
    expect(await round()).toMatchObject({ exhaustive: true, returned: urlsOf(held) });
  });

  test('and really drops its largest site is searched to its end', async () => {
    const { documents, index, round } = scenario(options);
    await round();
    const held = documents.filter(({ url }) => !url.includes('//site0.'));
    index(held);
    expect(await round()).toMatchObject({ exhaustive: true, returned: urlsOf(held) });
  });

  test.each(Object.keys(FAULTS).filter((name) => !/another|half|three|every other/.test(name)))(
    '%s in a first round hide no page',
    async (name) => {
      const { engine, documents, round } = scenario({ ...options, corpus: { longest: 120 } });
      FAULTS[name](engine, () => true);
      const { exhaustive, returned } = await round();
      if (exhaustive) expect(returned.size).toBe(documents.length);
      expect(engine.requests).toBeLessThan(250);
    },
  );
});
