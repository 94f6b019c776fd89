import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lock } from '../../src/archive/lock.js';
import { LOOPBACK, cli, scratch } from '../support/cli.js';
import { site } from '../support/site.js';

const HISTORY =
  'round,url,outcome\n2023,http://a.example/1,match\n2024,http://a.example/1,inaccessible\n2025,http://a.example/1,match\n';

async function imported() {
  const space = cli();
  space.topic('t', { query: 'bees', sources: [] });
  space.write('h.csv', HISTORY);
  await space.ok('import', 't', 'h.csv');
  return space;
}

test('a discarded round counts nowhere, the report says so, and undoing gives the same study back', async () => {
  const space = await imported();
  const report = async () => JSON.parse((await space.ok('report', 't', '--format', 'json')).stdout);
  const before = await report();
  space.write('topics/t.judgements.csv', 'url,verdict,round\nhttp://a.example/1,no-match,2024\n');
  expect(await space.run('discard', 't', '2024')).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });

  await space.ok('discard', 't', '2024', '--yes');
  expect((await space.table('t', 'classes')).map(({ round, fate }) => `${round} ${fate}`)).toEqual([
    '2023 trel',
    '2025 trel',
  ]);
  expect((await report()).findings).toContain('The round 2024 was discarded, and counts in nothing here.');
  await space.ok('verify', 't');

  await space.ok('discard', 't', '2024', '--undo');
  space.write('topics/t.judgements.csv', '');
  expect(await report()).toEqual(before);
});

test('after a pilot is discarded, its label, query, schedule and verdicts bind nothing', async () => {
  const web = await site({ '/bees': 'bees', '/wasps': 'wasps' });
  const space = cli();
  const backup = scratch();
  const define = (query: string, urls: string[]) =>
    space.topic('t', { query, schedule: 'yearly', sources: [{ type: 'list', urls }], fetch: LOOPBACK });
  define('bees', web.urls);
  await space.ok('run', 't', '--label', '2026');
  await space.ok('backup', '--to', backup);
  await space.ok('discard', 't', '2026', '--yes');

  define('wasps', web.urls.slice(1));
  expect(JSON.parse((await space.ok('status', 't', '--json')).stdout)).toMatchObject({
    health: 'new',
    discarded: ['2026'],
  });
  await space.ok('run', 't', '--label', '2026');
  expect(await space.table('t', 'observations')).toMatchObject([{ url: web.urls[1], outcome: 'match' }]);
  await space.ok('backup', '--to', backup);
  expect(await space.run('discard', 't', '2026', '--undo')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('now has the label'),
  });
});

test('a renamed topic keeps its archive and judgements, even if the first try was stopped halfway', async () => {
  const space = await imported();
  space.write('topics/t.judgements-ana.csv', 'url,code\nhttp://a.example/1,blog\n');
  const codes = await space.table('t', 'codes');
  await space.ok('rename', 't', 'u');
  renameSync(join(space.dir, 'archive/u'), join(space.dir, 'archive/v'));
  await space.ok('rename', 'u', 'v');
  expect(await space.table('v', 'codes')).toEqual(codes);
  expect(existsSync(join(space.dir, 'topics/u.json'))).toBe(false);
});

test('a rename overwrites nothing, and waits for a running round', async () => {
  const space = await imported();
  space.topic('Other', { sources: [] });
  mkdirSync(join(space.dir, 'archive/notes/mine'), { recursive: true });
  for (const name of ['other', 't', '../x', 'notes']) expect((await space.run('rename', 't', name)).code, name).toBe(2);
  const unlock = lock(join(space.dir, 'archive/t'));
  expect(await space.run('rename', 't', 'u')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already writing'),
  });
  unlock();
  expect(await space.table('t', 'classes')).toHaveLength(3);
});
