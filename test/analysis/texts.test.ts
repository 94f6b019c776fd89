import { expect, test } from 'vitest';
import { runRound } from '../../src/rounds/collect/round.js';
import { engineOfType } from '../../src/sources/catalog.js';
import { storedResultsReader } from '../../src/sources/client/stored-results.js';
import { writeRounds } from '../support/archive.js';
import { LOOPBACK } from '../support/cli.js';
import { beesWorkspace } from '../support/exchange.js';
import { page, send, serve } from '../support/server.js';
import { vendorServer } from '../support/vendor-server.js';
import { VENDORS } from '../support/vendors.js';

const at = (n: number) => `http://a.example/${n}`;
const MENU = 'Home\nAll about bees\nContact';
const FIRST = 'The Bees are flying over the garden, and they will come back in the evening.';
const SECOND = 'Die Bienen (bees) fliegen über den Garten und kommen am Abend wieder zurück.';

function site() {
  const space = beesWorkspace();
  const others = Array.from({ length: 6 }, (_, n) => [
    at(n + 1),
    { text: `${MENU}\nNothing new on day ${'i'.repeat(n + 1)}.` },
  ]);
  const roundWith = (label: string, seen: object) => ({
    label,
    urls: { ...Object.fromEntries(others), [at(0)]: seen },
  });
  const first = { text: `${MENU}\n${FIRST}`, title: 'Evening\u202e flight\x9b' };
  writeRounds(
    space.archive,
    [
      roundWith('2020', first),
      roundWith('2021', first),
      roundWith('2022', { text: `${MENU}\n${SECOND}`, title: 'Abendflug\u202e\x9b' }),
      roundWith('2023', { outcome: 'inaccessible' }),
    ],
    { query: 'bees -wasps' },
  );
  return space;
}

test('texts has each version of a page once, also of one that is lost', async () => {
  expect((await site().rows('texts')).filter(({ url }) => url === at(0))).toMatchObject([
    { round: '2020', lastRound: '2021', title: 'Evening flight\ufffd', language: 'en', mainText: FIRST },
    { round: '2022', lastRound: '2022', language: 'de', text: `${MENU}\n${SECOND}`, mainText: SECOND },
  ]);
});

test('contexts has every occurrence of a wanted word, and says which are in the template', async () => {
  const space = site();
  expect((await space.rows('contexts', { asOf: '2020' })).filter(({ url }) => url === at(0))).toMatchObject([
    { term: 'bees', before: 'Home All about', keyword: 'bees', place: 'template' },
    { keyword: 'Bees', after: 'are flying over the garden, and they will come back in the', place: 'main' },
  ]);
  expect(await space.lines('contexts', 'round keyword', { query: 'UBER' })).toEqual(['2022 über']);
});

test("a sample shows a lost page's last title and passage, with no control or direction character", async () => {
  const { stdout } = await site().ok('sample', 'bees', '--outcome', 'inaccessible', '--format', 'csv');
  expect(stdout).toMatch(/inaccessible,html,Abendflug\ufffd,.*Die Bienen.*,2022,/);
  expect(stdout).not.toMatch(/[\u202e\x9b]/);
});

test('cited-sites counts the citing sites, and leaves out links within a site and from pages that do not match', async () => {
  const space = beesWorkspace();
  const urls = {
    'http://a.example/1': { links: ['/2', 'http://www.a.example/', 'http://x.org/1', 'http://w.x.org/2'] },
    'http://a.example/2': { links: ['http://x.org/1', 'http://b.example/'] },
    'http://b.example/': { links: ['http://x.org/'] },
    'http://c.example/': { links: ['http://y.org/'], outcome: 'no-match' as const },
  };
  writeRounds(space.archive, [{ label: '2020', urls }]);
  expect(await space.lines('cited-sites', 'site citingSites citingPages links inTopic')).toEqual([
    'b.example 1 1 1 true',
    'x.org 2 3 4 false',
  ]);
});

test("snippets are read from the engine's stored replies, as plain text", async () => {
  const { origin } = await serve((_, response) => send(response, 200, page('Hives', 'bees')));
  const results = [{ url: `${origin}/1#top`, title: 'On <b>bees</b> &amp; wax', content: 'Hives,\n\u202e1 < 2' }];
  const engine = await serve(({ url = '' }, response) =>
    send(response, 200, JSON.stringify({ results: url.includes('pageno=1') ? results : [], unresponsive_engines: [] })),
  );
  const space = beesWorkspace({
    fetch: LOOPBACK,
    sources: [{ type: 'searxng', url: engine.origin, requestsPerSecond: 1000 }],
  });
  await runRound(space.workspace, 'bees', { label: '1' });
  await engine.down();
  expect((await space.rows('snippets'))[0]).toMatchObject({
    round: '1',
    source: 'searxng',
    rank: 1,
    url: `${origin}/1`,
    title: 'On bees & wax',
    snippet: 'Hives, 1 < 2',
  });
});

test.each(Object.keys(VENDORS))(
  'the stored replies of %s give every title, with no key and no server',
  async (type) => {
    const { server, definition, study, expected } = await vendorServer(type, { size: 12 });
    const { exchanges, chunks } = await study.round();
    await server.down();
    const setup = exchanges.splice(0, chunks.find(({ purpose }) => purpose === 'setup')?.requests ?? 0);
    const read = await storedResultsReader(engineOfType(type, [])!, definition, setup);
    const shown = await read(chunks.find(({ purpose }) => purpose === 'search').query, exchanges);
    expect(new Set(shown.flatMap(({ url, title }) => (title ? url : [])))).toEqual(expected);
  },
);
