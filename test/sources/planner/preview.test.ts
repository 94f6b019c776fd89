import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseQuery } from '../../../src/query/parse.js';
import { readTopic } from '../../../src/workspace/topic-file.js';
import { workspaceAt } from '../../../src/workspace/workspace.js';
import { LOOPBACK, cli, scratch } from '../../support/cli.js';
import { scenario } from '../../support/search.js';
import { TERM } from '../../support/simulated-search.mjs';
import { loopbackEngine } from '../../support/loopback-engine.js';
import { KEY } from '../../support/vendor-server.js';

function preview(options: object, extra: object = {}) {
  const { sourceWith, study, documents } = scenario(options);
  const texts = new Map(documents.map(({ url, words }) => [url, words.join(' ')]));
  const read = async (urls: readonly string[]) => new Map(urls.map((url) => [url, texts.get(url)!]));
  const context = { query: parseQuery(TERM), env: {}, clock: study.clock, signal: new AbortController().signal, read };
  return sourceWith().preview!({ ...context, ...extra });
}

test.each([0, 7, 20, 21, 47, 140, 199].flatMap((size) => [true, false].map((flagsEnd) => ({ size, flagsEnd }))))(
  '$size results are counted in a few requests (the end is flagged: $flagsEnd)',
  async ({ size, flagsEnd }) => {
    const result = await preview({ size, engine: { flagsEnd } });
    expect(result.size).toEqual({ results: size, basis: 'counted' });
    expect(result.requests).toBeLessThan(7);
  },
);

test('a size far past the cap is estimated from the documents, or else given as a floor', async () => {
  const { size, requests } = await preview({ size: 3000 });
  expect(size!.basis).toBe('estimated');
  expect(Math.abs(Math.log(size!.results / 3000))).toBeLessThan(Math.log(3));
  expect(requests).toBeLessThan(20);
  expect((await preview({ size: 300 }, { read: undefined })).size).toEqual({ results: 200, basis: 'at least' });
});

test('a brief preview makes one request', async () => {
  expect(await preview({ size: 300 }, { brief: true })).toMatchObject({ requests: 1, results: { length: 20 } });
});

test('preview shows results, size, cost and terms, names a failing source, and stores nothing', async () => {
  const { source, byPath, documents } = await loopbackEngine(130);
  const [best] = documents.toSorted((a, b) => a.rank - b.rank);
  byPath.delete(new URL(best.url).pathname);
  const { run, topic, dir } = cli(scratch(), { BRAVE_API_KEY: KEY, SERPER_API_KEY: '' });
  const sources = [
    { ...source, budget: 10 },
    { name: 'google', type: 'serper', url: source.url },
  ];
  topic('bees', { query: TERM, sources, fetch: LOOPBACK });

  const { code, stdout } = await run('preview', 'bees');

  expect(code).toBe(3);
  expect(stdout).toMatch(/^brave: 130 results\n {3}1\. .+\n {6}http:\/\/127/);
  expect(stdout).toMatch(/Of 8 results that we tried to download, 7 could be read, and 7 matched.*\n.*not-found \(1\)/);
  expect(stdout).toMatch(/the budget buys about 80 results. .* to within \d+ points/);
  expect(stdout).toMatch(/about 13 requests: 0\.07 USD.*\n.*over the budget of 10/);
  expect(stdout).toMatch(/forbid storing[^]*google \(serper\): failed\n.*Set SERPER_API_KEY/);
  expect(existsSync(join(dir, 'archive'))).toBe(false);
  expect(await run('preview', 'bees', '--source', 'brav')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"brave"?'),
  });
});

test("the paper's topic is valid and needs no key", () => {
  const { sources } = readTopic(workspaceAt(join(import.meta.dirname, '../../..')), 'informetrics');
  expect(sources.map(({ type }) => type)).toEqual(['mediawiki', 'europepmc', 'openalex', 'arquivo']);
});
