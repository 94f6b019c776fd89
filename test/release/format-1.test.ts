// format-1/ is a workspace that release 1.0.0 wrote, and format-1/tables/ is what that release exported from it.
// Every later release must open it and give the same. Neither is ever to be made again.
import { cpSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openWorkspace } from '../../src/index.js';
import { cli, jsonLines, scratch } from '../support/cli.js';
import { send, serve } from '../support/server.js';

const SAMPLE = 'test/release/format-1';
const kept = (file: string) => readFileSync(join(SAMPLE, file), 'utf8');

function copy(env = {}) {
  const dir = scratch();
  cpSync(SAMPLE, dir, { recursive: true });
  return cli(dir, env);
}

const near = (value: unknown) => (typeof value === 'number' ? expect.closeTo(value, 9) : value);

/** Tables whose estimator has been corrected since. docs/upgrading.md says how. */
const CORRECTED = ['survival.jsonl'];

test.each(readdirSync(join(SAMPLE, 'tables')).filter((file) => !CORRECTED.includes(file)))(
  'it gives the same %s',
  async (file) => {
    const rows = [];
    for await (const row of openWorkspace(copy().dir).table('bees', file.replace('.jsonl', ''))) rows.push(row);
    const expected = jsonLines(kept(join('tables', file)));
    expect(expected).not.toEqual([]);
    // A later release may add columns.
    expect(rows).toMatchObject(
      expected.map((row) => Object.fromEntries(Object.entries(row).map(([key, value]) => [key, near(value)]))),
    );
  },
);

test('its survival curves end where they did, although losses now lie between rounds', async () => {
  const ends = (rows) => [...new Map(rows.map(({ cohort, survival }) => [cohort, survival.toFixed(9)]))];
  expect(ends(await copy().table('bees', 'survival'))).toEqual(ends(jsonLines(kept('tables/survival.jsonl'))));
});

test('its evidence is sound, and its facts have the same digest', async () => {
  const space = copy();
  await space.ok('verify', 'bees');
  expect(JSON.parse((await space.ok('report', 'bees', '--format', 'json')).stdout).digest).toBe(
    kept('digest.txt').trim(),
  );
});

test('its open round can be finished, and leaves the earlier ones as they were', async () => {
  const proxy = await serve((_, response) => send(response, 404));
  const space = copy({ HTTP_PROXY: proxy.origin, http_proxy: proxy.origin, NO_PROXY: '', no_proxy: '' });
  const before = await space.table('bees', 'cohorts');
  expect(await space.run('run', 'bees', '--assume-online')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('Continuing round 2024'),
  });
  expect(await space.table('bees', 'cohorts', '--as-of', '2023')).toEqual(before);
  expect((await space.table('bees', 'observations')).map((row) => row.round)).toContain('2024');
  await space.ok('verify', 'bees');
});
