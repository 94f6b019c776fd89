import { expect, test } from 'vitest';
import { runRound } from '../../src/rounds/collect/round.js';
import { rejudge } from '../../src/rounds/rejudge/rejudge.js';
import { createSource } from '../../src/sources/catalog.js';
import { parseQuery } from '../../src/query/parse.js';
import { systemClock } from '../../src/system/clock.js';
import { moved } from '../support/crawl.js';
import { send, serve, type Handler } from '../support/server.js';
import { article, site, watching } from '../support/site.js';

const inverted = (abstract: string) => Object.fromEntries(abstract.split(' ').map((word, place) => [word, [place]]));

async function openalex(works: object[]) {
  const results = works.map((work, n) => ({ id: `https://openalex.org/W${n}`, display_name: `Work ${n}`, ...work }));
  const reply = JSON.stringify({ meta: { count: works.length, next_cursor: null }, results });
  const { origin } = await serve((_, response) => send(response, 200, reply));
  return { type: 'openalex', url: origin, requestsPerSecond: 1000 };
}

const work = (url: string, abstract: string) => ({
  primary_location: { landing_page_url: url },
  abstract_inverted_index: inverted(abstract),
});

test('a work is judged from its abstract only where its own page gives no evidence', async () => {
  const pages = { '/open': 'bees', '/other': 'wasps', '/gone': 404, '/walled': 403, '/silent': 403 };
  const { urls } = await site(pages);
  const source = await openalex(urls.map((url) => work(url, url.endsWith('silent') ? 'on ants' : 'on wild bees')));
  const space = watching(urls, { sources: [source] });
  await runRound(space.workspace, 't', { label: 'a' });

  expect(await space.seen('a')).toEqual(['match', 'no-match', 'inaccessible', 'match', 'unknown']);
  expect(await space.seen('a', 'fromAbstract')).toEqual([false, false, false, true, false]);
  expect(await space.rows('findings')).toContainEqual(
    expect.objectContaining({ claim: 'from-abstracts', estimate: 1 }),
  );

  const changes: object[] = [];
  await rejudge(space.workspace, 't', { query: 'hornets', onChange: (change) => changes.push(change) });
  expect(changes).toContainEqual(expect.objectContaining({ url: urls[3], outcome: 'unknown' }));
});

test('a page that is walled in one round and open in the next has not changed', async () => {
  const { urls, pages } = await site({ '/a': 403 });
  const space = watching(urls, { sources: [await openalex([work(urls[0]!, 'on bees')])] });
  await runRound(space.workspace, 't', { label: 'a' });
  pages['/a'] = 'bees';
  await runRound(space.workspace, 't', { label: 'b' });
  expect([await space.seen('a'), await space.seen('b'), await space.rows('changes')]).toEqual([
    ['match'],
    ['match'],
    [],
  ]);
});

test('works that lead to one sign-in page stay separate pages', async () => {
  const { origin } = await site({ '/a': moved('/login'), '/b': moved('/login'), '/login': 401 });
  const urls = [`${origin}/a`, `${origin}/b`];
  const space = watching(urls, { sources: [await openalex(urls.map((url) => work(url, 'on bees')))] });
  await runRound(space.workspace, 't', { label: 'a' });
  expect(await space.rows('classes')).toMatchObject([{ fate: 'trel' }, { fate: 'trel' }]);
});

test("Europe PMC's own pages are not requested", async () => {
  const result = [
    { id: '1', source: 'MED', title: 'Hives', abstractText: '<h4>Aim</h4><i>Bees</i> with p<0.05' },
    { id: '2', source: 'MED', title: 'Only its full text has the word' },
  ];
  // Everything goes through this proxy, so that a download would be seen.
  const proxy = await serve((_, response) =>
    send(response, 200, JSON.stringify({ hitCount: 2, resultList: { result } })),
  );
  const source = { type: 'europepmc', url: 'http://engine.example', searchIn: 'abstracts', requestsPerSecond: 1000 };
  const urls = result.map(({ id }) => `https://europepmc.org/article/MED/${id}`);
  const space = watching(urls, { sources: [source] }, { env: { HTTP_PROXY: proxy.origin, HTTPS_PROXY: proxy.origin } });
  await runRound(space.workspace, 't', { label: 'a' });

  expect([await space.seen('a'), await space.seen('a', 'reason')]).toEqual([
    ['match', 'unknown'],
    [null, 'partly-read'],
  ]);
  expect(await space.rows('attempts')).toHaveLength(2);
  expect(new URL(proxy.asked[0]!).searchParams.get('query')).toBe('TITLE_ABS:("bees")');
});

test('a DOI keeps the characters that would end an address', async () => {
  const definition = await openalex([{ doi: 'https://doi.org/10.1002/(sici)1097-4571(1999)50:3<1::aid>3.0.co;2-#' }]);
  const context = { query: parseQuery('bees'), env: {}, clock: systemClock, signal: new AbortController().signal };
  const { results } = await createSource(definition as any, { dir: '.' }).preview!({ ...context, brief: true });
  expect(results[0]!.url).toBe('https://doi.org/10.1002/(sici)1097-4571(1999)50:3%3C1::aid%3E3.0.co;2-%23');
});

test('a redirector is asked for the next URL while the site that it led to is still answering', async () => {
  const held: (() => void)[] = [];
  // No work is served until all have been asked for, which a lane that waited for each would never do.
  const slow: Handler = (request, response) => {
    held.push(() => send(response, 200, article(`bees ${request.url}`)));
    if (held.length === 12) for (const answer of held) answer();
  };
  const paths = Array.from({ length: 12 }, (_, n) => `/${n}`);
  const publisher = await site(Object.fromEntries(paths.map((path) => [path, slow])));
  const elsewhere = publisher.origin.replace('127.0.0.1', 'localhost');
  const redirector = await site(Object.fromEntries(paths.map((path) => [path, moved(elsewhere + path)])));
  const space = watching(redirector.urls);
  await runRound(space.workspace, 't', { label: 'a' });
  expect(await space.seen('a')).toEqual(paths.map(() => 'match'));
  expect(held).toHaveLength(12);
});
