// What each vendor does differently from the others. What all adapters share is in adapters.test.ts.
import { describe, expect, test } from 'vitest';
import { arquivo } from '../../src/sources/engines/arquivo.js';
import { spell } from '../../src/sources/client/spelling.js';
import { vendorServer } from '../support/vendor-server.js';
import { send, serve } from '../support/server.js';

const term = (value: string, negated = false) => ({ kind: 'term', value, negated }) as const;

test.each([
  [{ language: 'ja' }, 'jp'],
  [{ language: 'pt' }, 'pt-br'],
  [{ language: 'pt', country: 'PT' }, 'pt-pt'],
  [{ language: 'zh-CN' }, 'zh-hans'],
  [{ language: 'zh_TW' }, 'zh-hant'],
  [{ language: 'DE-at' }, 'de'],
  [{ language: 'en', country: 'gb' }, 'en'],
])('Brave is given %j as %s', async (source, code) => {
  const { study, searches } = await vendorServer('brave', { size: 3, source });
  await study.round();
  expect(searches[0]!.params.get('search_lang')).toBe(code);
});

describe("Google's redirector", () => {
  async function roundWith(link: string) {
    const engine = await vendorServer('serpapi');
    const reply = { search_metadata: { status: 'Success' }, organic_results: [{ link }], serpapi_pagination: {} };
    engine.override = () => [200, reply];
    return engine.study.round();
  }

  test('is not taken for a page', async () => {
    const result = await roundWith('https://www.google.com/goto?url=CAESVgHuR6pN');
    expect(result).toMatchObject({ finished: false, returned: new Set(), problem: expect.stringContaining('hidden') });
  });

  test.each([
    ['https://www.google.co.uk/url?q=http://a.example/%3Fb%3D1&sa=U', 'http://a.example/?b=1'],
    ['https://www.google.com/about?url=x', 'https://www.google.com/about?url=x'],
  ])('%s stands for %s', async (link, url) => {
    expect((await roundWith(link)).returned).toEqual(new Set([url]));
  });
});

describe('Arquivo.pt', () => {
  test('is not asked to exclude a phrase, which it would read as "not the first word, and the second"', () => {
    const conditions = [term('bees'), term('killer wasps', true), term('ants', true)];
    expect(spell(arquivo.limits, conditions).query).toBe('"bees" -"ants"');
  });

  test.each([
    ['example.org', null],
    ['www.example.org', 'www.example.org'],
  ])('site:%s is sent as %s, so that no subdomain is lost', async (site, sent) => {
    const { study, searches } = await vendorServer('arquivo', { query: `beekeeping site:${site}` });
    await study.round();
    expect(searches[0]!.params.get('siteSearch')).toBe(sent);
  });
});

describe('Marginalia', () => {
  test('is never sent the same request twice, and is asked for a whole site', async () => {
    const { study, server, searches } = await vendorServer('marginalia', { query: 'beekeeping site:example.org' });
    await study.round();
    await study.round();
    expect(new Set(server.asked).size).toBe(server.asked.length);
    expect(searches[0]!.params.get('query')).toBe('beekeeping site:*.example.org');
  });

  test('says how to get a key when the shared one is spent', async () => {
    const engine = await vendorServer('marginalia', { env: {} });
    engine.override = () => [429, 'Daily Limit Exceeded'];
    expect((await engine.study.round()).problem).toMatch(/everyone shares.*Set MARGINALIA_API_KEY/);
    expect(engine.searches[0]!.headers['api-key']).toBe('public');
  });
});

test.each([{ engine: 'duckduckgo' }, { engine: undefined }])(
  'DuckDuckGo behind SearXNG (%j) is asked for no later page before the first',
  async (source) => {
    const { searches, study, expected } = await vendorServer('searxng', { size: 400, source });
    expect((await study.round()).returned).toEqual(expected);
    const firstPages = new Map(searches.toReversed().map(({ params }) => [params.get('q'), params.get('pageno')]));
    expect(firstPages.size).toBeGreaterThan(4);
    expect(new Set(firstPages.values())).toEqual(new Set(['1']));
  },
);

test.each([
  [{}, true],
  [{ TOPICTRAIL_CONTACT: 'me@example.org' }, false],
])('with %j, Wikipedia is asked slowly: %s', async (env, isSlow) => {
  const wiki = await serve((request, response) => {
    const general = { server: '//en.wikipedia.org', articlepath: '/wiki/$1' };
    const more = request.url!.includes('sroffset=0') && { continue: {} };
    const search = [{ title: more ? 'A' : 'B' }];
    send(response, 200, JSON.stringify({ ...more, query: { general, search } }));
  });
  const { study } = await vendorServer('mediawiki', {
    env,
    source: { url: wiki.origin, requestsPerSecond: undefined },
  });
  const { took, requests } = await study.round();
  expect(took / (requests - 1) > 3000).toBe(isSlow);
});
