import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { LOOPBACK, cli } from '../support/cli.js';
import { startMediaWiki } from './support/mediawiki.js';
import { manualPages } from './support/omega.js';

const dir = mkdtempSync(join(tmpdir(), 'topictrail-wiki-'));
const pages = Object.fromEntries(
  manualPages(/^sql-(c[^r]|v|createt|createi|dropt|dropi|re).*\.html$/).map(({ name, path }) => [
    `S${name.slice(1, -5)}`,
    readFileSync(path, 'utf8')
      .replace(/<[^>]*>|[^\0-\x7f]/g, ' ')
      .slice(0, 4000),
  ]),
);
const having = (word: string) =>
  Object.keys(pages).filter((title) => new RegExp(`(?<![a-z\\d])${word}(?![a-z\\d])`, 'i').test(pages[title]!));
let wiki: Awaited<ReturnType<typeof startMediaWiki>>;

beforeAll(async () => void (wiki = await startMediaWiki(dir, pages)));
afterAll(async () => {
  await wiki?.stop();
  rmSync(dir, { recursive: true, force: true });
});

async function study(query: string, keys: object = {}) {
  const { run, topic, table } = cli();
  topic('t', {
    query,
    sources: [{ type: 'mediawiki', url: wiki.url, requestsPerSecond: 100, ...keys }],
    fetch: { ...LOOPBACK, timeout: '60s' },
  });
  const result = await run('run', 't');
  const matches = (await table('t', 'observations')).filter((row) => row.outcome === 'match');
  return { ...result, titles: matches.map(({ url }): string => /[=/]([\w-]+)$/.exec(url)![1]!).sort() };
}

test("a topic's minus, which this search drops, does not turn the topic into its opposite", async () => {
  const wanted = having('table').filter((title) => !having('column').includes(title));
  expect(wanted.length).toBeGreaterThan(3);
  expect(await study('table -column')).toMatchObject({ code: 0, titles: wanted.sort() });
});

test('a query that must be split is searched in other ways, since the minus is not obeyed', async () => {
  const wanted = having('table').sort();
  expect(wanted.length).toBeGreaterThan(10);
  expect(await study('table', { cap: 10 })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('It is loose'),
    titles: wanted,
  });
});
