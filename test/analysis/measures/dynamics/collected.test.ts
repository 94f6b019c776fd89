import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { Study } from '../../../../src/analysis/study.js';
import { withStudy } from '../../../../src/workspace/open-study.js';
import { rowsOf, studyOf } from '../../../support/archive.js';
import { crawling, file, linking } from '../../../support/crawl.js';
import { send } from '../../../support/server.js';
import { at } from './sketch.js';

test('the tests of a crawl tell its own misses from pages that went', async () => {
  const web = await crawling({
    '/': linking('/hub', '/dies', '/dropped', '/blinks'),
    '/hub': linking('/deep'),
    '/deep': 'deep bees',
    '/dies': 'old bees',
    '/dropped': 'lonely bees',
    '/blinks': 'some bees',
    '/orphan': 'listed bees',
  });
  web.pages['/sitemap.xml'] = file(`${web.origin}/orphan`);
  await web.crawl();
  Object.assign(web.pages, { '/': linking('/hub', '/dies'), '/dies': 404 });
  await web.crawl('r1');
  web.pages['/'] = linking('/hub', '/blinks');
  web.define({ sources: [{ type: 'crawl', urls: [`${web.origin}/`], maxDepth: 1 }] });
  await web.crawl('r2');

  const depths = (await web.rows('depths')).filter(({ kind }) => kind === 'crawl');
  expect(depths.map(({ depth, pages }) => [depth, pages])).toEqual([
    [0, 1],
    [1, 4],
    [2, 1],
    [null, 1],
  ]);
  expect((await web.rows('resurrections')).filter(({ breaks }) => breaks)).toMatchObject([
    { round: 'r1', depth: 1, pages: 2, breaks: 1, stillMatching: 1 },
  ]);
  expect(await web.rows('gone-is-gone')).toMatchObject([
    { round: 'r1', links: 2, inaccessible: 1, unlinked: 1, breaks: 0, stillLinked: 1 },
    { round: 'r2', links: 1, breaks: 1 },
  ]);
});

test("an engine's coverage of a site is over what the crawl found, and is withheld where its search was unfinished", async () => {
  const urls = {
    [at('both')]: { sources: ['site', 'engine'] },
    [at('crawled')]: { sources: ['site'] },
    [at('off-topic')]: { sources: ['site', 'engine'], outcome: 'no-match' as const },
    [at('uncrawled')]: { sources: ['engine'] },
  };
  const { facts } = studyOf(
    [true, false].map((engine, t) => ({ label: `202${t}`, searches: { site: true, engine }, urls })),
  );
  for (const { searches } of facts.rounds)
    Object.assign(searches.find(({ source }) => source === 'site')!.profile, { kind: 'crawl' });
  expect(await rowsOf(new Study(facts), 'site-coverage')).toMatchObject([
    { site: 'a.test', source: 'engine', pages: 2, returned: 1, unknown: 0, coverage: 0.5 },
    { site: 'a.test', source: 'engine', pages: 2, returned: 1, unknown: 1, coverage: null },
  ]);
});

test('a change in the navigation is a change of text and no update, as the evidence shows', async () => {
  let [ticker, story] = ['Monday', 'The bees swarm.'];
  const web = await crawling({
    '/': (_, response) =>
      send(response, 200, gzipSync(`<html><nav>${ticker}</nav><main>${story}</main>`), { 'content-encoding': 'gzip' }),
  });
  await web.crawl();
  ticker = 'Tuesday';
  await web.crawl('r1');
  story = 'The bees sleep.';
  await web.crawl('r2');
  const rows = (table: string) => withStudy(web.workspace, 't', (open) => rowsOf(open.study(), table));
  expect(await rows('changes')).toHaveLength(2);
  expect(await rows('minor-updates')).toMatchObject([{ updates: 1, meanEdit: 4 / 15 }]);

  const withEvidence = await rows('updates');
  rmSync(join(web.archive, 'warc'), { recursive: true });
  expect(await rows('updates')).toEqual(withEvidence);
  rmSync(join(web.archive, '..', '..', '.cache'), { recursive: true });
  expect(await rows('updates')).toMatchObject([{ pages: null, note: expect.stringContaining('WARC') }]);
});
