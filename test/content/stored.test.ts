import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { jsonLines } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { prose } from '../support/prose.js';
import { send, type Handler } from '../support/server.js';
import { site, watching } from '../support/site.js';

const serving =
  (html: string): Handler =>
  (_, response) =>
    send(response, 200, gzipSync(html), { 'content-encoding': 'gzip' });

/** Each page has the query in a sidebar that only its markup shows, or in a line that only recurs. The first has it in its text too. */
async function studied() {
  const html = (n: number) => {
    const template = n === 4 ? `<aside>Also on bees: ${prose(9, 2)}</aside>` : '<p>The society for bees and wasps</p>';
    return `<title>${prose(n, 2)}</title>${template}<div><p>${prose(10 + n)} ${n === 0 ? 'bees' : ''}</div>`;
  };
  const web = await site(Object.fromEntries([0, 1, 2, 3, 4].map((n) => [`/${n}`, serving(html(n))])));
  const space = inProcess(watching(web.urls));
  await space.ok('run', 't', '--label', 'first');
  const table = async (...args: string[]) =>
    jsonLines((await space.ok('export', 't', ...args, '--format', 'jsonl')).stdout);
  const column = async (name: string, ...flags: string[]) =>
    (await table('observations', ...flags)).sort((a, b) => a.url.localeCompare(b.url)).map((row) => row[name]);
  return { web, space, table, column, cache: join(space.dir, '.cache', 'topictrail', 't.content.sqlite') };
}

const PLACES = ['main', 'template', 'template', 'template', 'template'];

test('a match in the template is a match, which the findings point out and --match-in main takes away', async () => {
  const { space, column, table } = await studied();
  expect(await column('outcome')).toEqual(Array(5).fill('match'));
  expect(await column('matchedIn')).toEqual(PLACES);
  expect(await column('outcome', '--match-in', 'main')).toEqual(['match', ...Array(4).fill('no-match')]);
  expect((await table('findings'))[0].text).toMatch(/4 of all 5 matching pages .* match only in .* were 1 in/);
  expect((await table('findings', '--match-in', 'main'))[0].text).not.toContain('template');
  cpSync(join(space.dir, 'topics', 't.json'), join(space.dir, 'topics', 'other.json'));
  expect((await space.ok('compare', 't', 'other')).stdout).toContain('4 of all 5');
});

test('a page whose content may be unread is unknown by main content, and not a no-match', async () => {
  const web = await site({
    '/': serving('<nav><a href="/bees">Bees</a></nav><div id="root"></div><script src="a.js"></script>'),
  });
  const space = inProcess(watching(web.urls));
  await space.ok('run', 't');
  const { stdout } = await space.ok('export', 't', 'observations', '--match-in', 'main', '--format', 'jsonl');
  expect(jsonLines(stdout)).toMatchObject([{ outcome: 'unknown', reason: 'script-only' }]);
});

test('the results are the same with the cache, with a damaged one, and where none can be written', async () => {
  const { space, column, cache } = await studied();
  expect(existsSync(cache)).toBe(false);
  await column('matchedIn');
  expect(await column('matchedIn')).toEqual(PLACES);
  writeFileSync(cache, readFileSync(cache).fill(7, 4096));
  expect(await column('matchedIn')).toEqual(PLACES);
  rmSync(join(space.dir, '.cache'), { recursive: true });
  space.write('.cache', 'a file, where the folder would be');
  expect(await column('matchedIn')).toEqual(PLACES);
});

test('a cache from an archive that was replaced does not mislead', async () => {
  const { web, space, column } = await studied();
  await column('matchedIn');
  rmSync(space.archive, { recursive: true });
  for (const n of [0, 1, 2, 3, 4]) web.pages[`/${n}`] = serving(`<p>${prose(n)} bees`);
  await space.ok('run', 't', '--label', 'first');
  expect(await column('matchedIn')).toEqual(Array(5).fill('main'));
});
