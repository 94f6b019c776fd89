// format-1/ and format-2/ are workspaces that releases 1.0.0 and 1.1.0 wrote. In each, tables/ is what that release
// exported. Every later release must open them and give the same. They are never to be made again.
import { cpSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FORMAT_VERSION } from '../../src/archive/schema.js';
import { openWorkspace } from '../../src/index.js';
import { cli, jsonLines, scratch } from '../support/cli.js';
import { send, serve } from '../support/server.js';

const SAMPLES = Array.from({ length: FORMAT_VERSION }, (_, n) => `format-${n + 1}`);
const kept = (sample: string, file: string) => readFileSync(join('test/release', sample, file), 'utf8');

function copyOf(sample: string, env = {}) {
  const dir = scratch();
  cpSync(join('test/release', sample), dir, { recursive: true });
  return cli(dir, env);
}

const near = (value: unknown) => (typeof value === 'number' ? expect.closeTo(value, 9) : value);

/** Tables whose estimator has been corrected since. docs/upgrading.md says how. */
const CORRECTED = { 'format-1': ['survival.jsonl'] };

describe.each(SAMPLES)('%s', (sample) => {
  const tables = readdirSync(join('test/release', sample, 'tables'));

  test.each(tables.filter((file) => !CORRECTED[sample]?.includes(file)))('gives the same %s', async (file) => {
    const rows = [];
    for await (const row of openWorkspace(copyOf(sample).dir).table('bees', file.replace('.jsonl', ''))) rows.push(row);
    const expected = jsonLines(kept(sample, join('tables', file)));
    expect(expected).not.toEqual([]);
    // A later release may add columns.
    expect(rows).toMatchObject(
      expected.map((row) => Object.fromEntries(Object.entries(row).map(([key, value]) => [key, near(value)]))),
    );
  });

  test('has sound evidence, and facts with the same digest', async () => {
    const space = copyOf(sample);
    await space.ok('verify', 'bees');
    const { digest } = JSON.parse((await space.ok('report', 'bees', '--format', 'json')).stdout);
    expect(digest).toBe(kept(sample, 'digest.txt').trim());
  });

  test('has an open round that can be finished, which leaves the earlier ones as they were', async () => {
    const { origin } = await serve((_, response) => send(response, 404));
    const proxy = { HTTP_PROXY: origin, http_proxy: origin, NO_PROXY: '', no_proxy: '' };
    const space = copyOf(sample, { ...proxy, OPENAI_API_KEY: 'a-made-up-key' });
    const before = await space.table('bees', 'cohorts');
    expect(await space.run('run', 'bees', '--assume-online')).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('Continuing round 2024'),
    });
    expect(await space.table('bees', 'cohorts', '--as-of', '2023')).toEqual(before);
    expect((await space.table('bees', 'observations')).map((row) => row.round)).toContain('2024');
    await space.ok('verify', 'bees');
  });
});

test("format-1's survival curves end where they did, although losses now lie between rounds", async () => {
  const ends = (rows) => [...new Map(rows.map(({ cohort, survival }) => [cohort, survival.toFixed(9)]))];
  const expected = jsonLines(kept('format-1', 'tables/survival.jsonl'));
  expect(ends(await copyOf('format-1').table('bees', 'survival'))).toEqual(ends(expected));
});

test("format-2's discarded round can be brought back", async () => {
  const space = copyOf('format-2');
  await space.run('close', 'bees');
  await space.ok('discard', 'bees', 'pilot', '--undo');
  expect(
    (await space.table('bees', 'observations', '--no-judgements')).filter(({ round }) => round === 'pilot'),
  ).toHaveLength(22);
});
