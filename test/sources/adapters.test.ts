import { describe, expect, test } from 'vitest';
import { describeSources } from '../../src/sources/catalog.js';
import { KEY, vendorServer } from '../support/vendor-server.js';
import { VENDORS } from '../support/vendors.js';

const ENGINES = describeSources().filter(({ kind, needsQuestions }) => kind === 'engine' && !needsQuestions);

describe.each(ENGINES)('$type', ({ type, key }) => {
  const vendor = VENDORS[type]!;

  test('returns every result, past any cap, with filters off and no key on record', async () => {
    const { study, expected, searches } = await vendorServer(type, { size: type === 'elasticsearch' ? 1100 : 260 });
    const { finished, problem, returned, exchanges, requests, answered } = await study.round();

    expect({ finished, problem, answered, returned }).toEqual({ finished: true, answered: true, returned: expected });
    const [{ params, body }] = searches as any;
    for (const [name, value] of Object.entries(vendor.switches ?? {}))
      expect(params.get(name) ?? String(body[name])).toBe(value);
    expect(exchanges).toHaveLength(requests);
    const stored = exchanges.map(({ url, request }) => `${url} ${Buffer.from(request).toString()}`).join();
    expect(stored).not.toMatch(/k3y/);
  });

  test('tells a topic with no results from a failure', async () => {
    const engine = await vendorServer(type);
    engine.override = (asked) => /beekeeping/.test(vendor.query(asked)!) && [200, vendor.answer(asked, [])];
    const isWorking = engine.override;
    engine.override = (asked, n) =>
      isWorking(asked, n) || [200, vendor.answer(asked, [{ url: 'http://a.example/', title: 'A', id: 1 }])];
    expect(await engine.study.round()).toMatchObject({ finished: true, returned: new Set() });
  });

  const failures = {
    'a reply of a new shape': [200, { data: { items: [] } }, /not as documented/],
    'a page for people': [200, '<html><h1>Maintenance</h1></html>', /not as documented/],
    'a server error': [503, 'Down', /failing \(HTTP 503 Down\)/],
    ...(vendor.hidden !== undefined && { 'a failure sent as a success': [200, vendor.hidden, /engine/] }),
  };
  test.each(Object.entries(failures))('gives up within a minute on %s', async (_, [status, body, problem]: any) => {
    const engine = await vendorServer(type);
    engine.override = () => [status, body];
    const result = await engine.study.round();
    expect(result).toMatchObject({ finished: false, problem: expect.stringMatching(problem), returned: new Set() });
    expect(result.took).toBeLessThan(60_000);
  });

  test('waits as long as it is told to when throttled', async () => {
    const engine = await vendorServer(type);
    const [status, body] = vendor.throttled ?? [429, 'Too many requests'];
    engine.override = (_, n) => n === 1 && [status, body, { 'retry-after': '40' }];
    const { finished, took } = await engine.study.round();
    expect({ finished, waited: took >= 40_000 }).toEqual({ finished: true, waited: true });
  });

  if (vendor.spent) {
    test('stops at once when its quota is spent', async () => {
      const engine = await vendorServer(type);
      engine.override = () => vendor.spent;
      expect(await engine.study.round()).toMatchObject({
        finished: false,
        requests: 1,
        problem: expect.stringContaining('quota'),
      });
    });
  }

  if (key) {
    test('stops at once when its key is refused', async () => {
      const { study } = await vendorServer(type, { env: { [key.variable]: `wrong-${KEY}` } });
      expect(await study.round()).toMatchObject({
        finished: false,
        requests: 1,
        problem: expect.stringContaining(key.variable),
      });
    });
  }

  if (key?.required) {
    test('asks nothing without a key', async () => {
      const { study, server } = await vendorServer(type, { env: {} });
      const { finished, problem, answered } = await study.round();
      expect({ finished, answered, asked: server.asked }).toEqual({ finished: false, answered: undefined, asked: [] });
      expect(problem).toContain(`Set ${key.variable}`);
    });
  }
});

test('SearXNG is not asked for an engine that it lacks, since others would answer', async () => {
  const { study, searches } = await vendorServer('searxng', { source: { engine: 'wev' } });
  expect((await study.round()).problem).toContain('no engine "wev". Did you mean "web"?');
  expect(searches).toEqual([]);
});

test.each([0, 1])('a searx whose engine is suspended after %i requests is asked again', async (before) => {
  const engine = await vendorServer('searxng');
  const suspended = [200, { results: [], unresponsive_engines: [] }, { 'server-timing': 'total;dur=1.2' }] as const;
  engine.override = (_, n) => n > before && n <= before + 3 && [...suspended];
  const { finished, returned, took } = await engine.study.round();
  expect({ finished, returned }).toEqual({ finished: true, returned: engine.expected });
  expect(new Set(engine.searches.slice(before, before + 4).map(({ params }) => String(params))).size).toBe(1);
  expect(took).toBeGreaterThanOrEqual(7000);
});
