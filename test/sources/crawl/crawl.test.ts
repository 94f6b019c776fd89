import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { retryRound } from '../../../src/rounds/collect/round.js';
import { crawling, file, linking, moved } from '../../support/crawl.js';
import { page, send, type Handler } from '../../support/server.js';
import { site } from '../../support/site.js';

describe('following links', () => {
  test('goes level by level, through pages that do not match, and asks for each page once', async () => {
    const hub: Handler = (_, response) => send(response, 200, page('Index', 'Go <a href="/c">on</a> <a href=/a>a</a>'));
    const web = await crawling({
      '/': linking('/a', '/hub', '/a#top'),
      '/a': linking('/', '/dead'),
      '/hub': hub,
      '/c': 'bees',
    });
    expect(await web.crawl()).toMatchObject({ finished: true });
    expect(await web.found()).toEqual({ 'depth 0': ['/'], 'depth 1': ['/a', '/hub'], 'depth 2': ['/dead', '/c'] });
    expect(['/', '/a', '/hub', '/c', '/robots.txt', '/sitemap.xml'].map(web.times)).toEqual([1, 1, 1, 1, 1, 1]);
    expect(await web.rows('drift')).toMatchObject([{ coverage: 1, precision: 3 / 5 }]);
  });

  test('stays on its site, and leaves out media, session ids and what the topic excludes', async () => {
    const other = await site({ '/': linking('/deeper') });
    const links = [
      `${other.origin}/page`,
      '/out',
      '/a.JPG',
      '/a?PHPSESSID=1',
      '/a?PHPSESSID=2',
      '/calendar/1',
      'mailto:a@a.test',
    ];
    const web = await crawling(
      { '/': linking(...links), '/a': 'bees', '/out': moved(other.origin) },
      { exclude: ['/calendar/'] },
    );
    expect(await web.crawl()).toMatchObject({ finished: true });
    expect(await web.found()).toEqual({ 'depth 0': ['/'], 'depth 1': ['/out', '/a'] });
    expect(other.times('/page') + other.times('/deeper')).toBe(0);
  });

  test('keeps to the part of a site that the topic includes', async () => {
    const web = await crawling({ '/': linking('/news/1', '/shop'), '/news/1': 'bees' }, { include: ['/news/'] });
    await web.crawl();
    expect((await web.found())['depth 1']).toEqual(['/news/1']);
  });

  test("goes on where a seed redirects within its site, and into a frameset's frames", async () => {
    const frames: Handler = (_, response) =>
      send(response, 200, '<html><frameset><frame src="/inner"></frameset></html>');
    const secure = await site({ '/home': frames, '/inner': 'bees' });
    const web = await crawling({ '/': moved(`${secure.origin}/home`) });
    expect(await web.crawl()).toMatchObject({ finished: true });
    expect((await web.found())['depth 1']).toEqual([`${secure.origin}/inner`]);
  });

  test('follows the links of pages that have not changed, and sees a page that lost its link as forgotten', async () => {
    const web = await crawling({ '/': linking('/a'), '/a': linking('/b', '/c'), '/b': 'bees', '/c': 'more bees' });
    await web.crawl();
    web.pages['/a'] = linking('/b');
    await web.crawl('r1');
    expect((await web.found('r1'))['depth 2']).toEqual(['/b']);
    expect((await web.rows('drift'))[1]).toMatchObject({ retrieved: 3, forgotten: 1 });
  });
});

describe('limits', () => {
  const endless = new Proxy(
    {},
    { get: (_, path: string) => (/^\/[ab]*$/.test(path) ? linking(`${path}a`, `${path}b`) : 404) },
  );

  test('a trap ends at maxPages, unfinished, and a retry adds nothing', async () => {
    const web = await crawling(endless, { maxPages: 10 });
    expect(await web.crawl()).toMatchObject({ finished: false, problem: expect.stringContaining('maxPages (10)') });
    const asked = web.asked.length;
    await retryRound(web.workspace, 't');
    expect(Object.values(await web.found()).flat()).toHaveLength(10);
    expect(web.asked).toHaveLength(asked);
  });

  test('a trap ends at maxDepth, unfinished', async () => {
    const web = await crawling(endless, { maxDepth: 2 });
    expect(await web.crawl()).toMatchObject({ finished: false, problem: expect.stringContaining('maxDepth (2)') });
    expect(Object.values(await web.found()).flat()).toHaveLength(7);
  });

  test('a site that just fits is finished', async () => {
    const web = await crawling({ '/': linking('/a'), '/a': linking('/') }, { maxPages: 2, maxDepth: 1 });
    expect(await web.crawl()).toMatchObject({ finished: true });
  });
});

describe('failures', () => {
  const pages = () => ({ '/': linking('/hub'), '/hub': linking('/leaf') as Handler | number, '/leaf': 'bees' });

  test.each([503, 403])(
    'pages behind one that now answers %d are not forgotten, and a retry finds them',
    async (status) => {
      const web = await crawling(pages());
      await web.crawl();
      web.pages['/hub'] = status;
      expect(await web.crawl('r1')).toMatchObject({ finished: false, problem: expect.stringContaining('/hub') });
      expect((await web.rows('drift'))[1]).toMatchObject({ forgotten: 0, unknown: 1 });
      web.pages['/hub'] = pages()['/hub'];
      expect(await retryRound(web.workspace, 't')).toMatchObject({ finished: true });
      expect((await web.found('r1'))['depth 2']).toEqual(['/leaf']);
    },
  );

  test.each([503, 404])('a page that answers %d only once has its links followed in the same run', async (status) => {
    const web = await crawling(pages());
    web.pages['/hub'] = (request, response) =>
      web.times('/hub') > 1 ? linking('/leaf')(request, response) : send(response, status);
    expect(await web.crawl()).toMatchObject({ finished: true });
    expect((await web.found())['depth 2']).toEqual(['/leaf']);
  });

  test('what was always closed, and a failing PDF, hide nothing', async () => {
    const robots = file('User-agent: *\nDisallow: /private');
    const web = await crawling({
      '/': linking('/private', '/staff', '/a.pdf'),
      '/staff': 403,
      '/a.pdf': 500,
      '/robots.txt': robots,
    });
    expect(await web.crawl()).toMatchObject({ finished: true });
    expect(web.times('/private')).toBe(0);
  });

  test('a page that is cut off may have had more links, and is no new version', async () => {
    const web = await crawling(pages());
    await web.crawl();
    web.pages['/hub'] = (_, response) => {
      response.writeHead(200, { 'content-type': 'text/html', 'content-length': 999 });
      response.write('<html><body><p>Still about bees, and ', () => response.destroy());
    };
    expect(await web.crawl('r1')).toMatchObject({ finished: false, problem: expect.stringContaining('cut-off') });
    expect((await web.rows('traces')).map(({ trace }) => trace)).toEqual(['11', '11', '11']);
    expect(await web.rows('changes')).toEqual([]);
  });

  test('a dead seed leaves the crawl unfinished', async () => {
    expect(await (await crawling({})).crawl()).toMatchObject({
      finished: false,
      problem: expect.stringContaining('seed'),
    });
  });

  test('an interrupted crawl goes on without asking again for what it has', async () => {
    const stop = new AbortController();
    const web = await crawling({ ...pages(), '/leaf': () => stop.abort() });
    await expect(web.crawl('r0', { signal: stop.signal })).rejects.toThrow();
    web.pages['/leaf'] = linking('/last');
    expect(await web.crawl()).toMatchObject({ finished: true });
    expect(await web.found()).toEqual({
      'depth 0': ['/'],
      'depth 1': ['/hub'],
      'depth 2': ['/leaf'],
      'depth 3': ['/last'],
    });
    expect(['/', '/hub'].map(web.times)).toEqual([1, 1]);
  });
});

describe('sitemaps', () => {
  const listing = (tag: string, ...urls: string[]) =>
    `<root>${urls.map((url) => `<${tag}><loc>${url}</loc></${tag}>`).join('')}</root>`;

  test('are found through robots.txt and indexes, and add the pages that no link leads to', async () => {
    const web = await crawling({
      '/': linking('/a'),
      '/a': 'bees',
      '/orphan?a=1&b=2': linking('/behind'),
      '/behind': 'bees',
      '/robots.txt': file('User-agent: *\nAllow: /\nSITEMAP: /index.xml\nSitemap: /lost.xml'),
      '/index.xml': file(listing('sitemap', '/index.xml', '/pages.xml.gz')),
      '/pages.xml.gz': file(gzipSync(listing('url', '/a', '/orphan?a=1&amp;b=2', 'http://127.0.0.1:1/'))),
    });
    expect(await web.crawl()).toMatchObject({ finished: true });
    expect(await web.found()).toMatchObject({
      'depth 1': ['/a'],
      '/pages.xml.gz': ['/orphan?a=1&b=2'],
      'sitemaps + 1': ['/behind'],
    });
    await retryRound(web.workspace, 't');
    expect(['/robots.txt', '/index.xml', '/pages.xml.gz', '/lost.xml', '/sitemap.xml'].map(web.times)).toEqual([
      1, 1, 1, 1, 0,
    ]);
  });

  test('one that fails leaves the crawl unfinished, unless sitemaps are off', async () => {
    const pages = { '/': 'bees', '/sitemap.xml': 503 };
    expect(await (await crawling(pages)).crawl()).toMatchObject({
      finished: false,
      problem: expect.stringContaining('sitemap.xml'),
    });
    expect(await (await crawling(pages, { sitemaps: false })).crawl()).toMatchObject({ finished: true });
  });
});

test('a crawl that is renamed is not reconfigured, and one with another limit is', async () => {
  const web = await crawling({ '/': 'bees' }, { name: 'one' });
  const renamed = { type: 'crawl', name: 'two', formerNames: ['one'], urls: [`${web.origin}/`] };
  await web.crawl('r0');
  web.define({ sources: [renamed] });
  await web.crawl('r1');
  web.define({ sources: [{ ...renamed, maxDepth: 3 }] });
  await web.crawl('r2');
  expect((await web.rows('searches')).map(({ change }) => change)).toEqual([null, null, 'reconfigured']);
});
