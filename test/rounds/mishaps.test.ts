import { execFile } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test, vi } from 'vitest';
import { fileSystemOf, unsafeLocation } from '../../src/archive/location.js';
import { runRound } from '../../src/rounds/collect/round.js';
import { monotonic } from '../../src/system/clock.js';
import { HOUR } from '../../src/system/duration.js';
import { LOOPBACK, cli } from '../support/cli.js';
import { client, manualTimer } from '../support/fetch.js';
import { inProcess } from '../support/in-process.js';
import { send, serve, type Handler } from '../support/server.js';
import { article, site, watching } from '../support/site.js';
import { movableClock } from '../support/unattended.js';

test.each([
  ['lost', (file: string) => rmSync(file)],
  ['cut short', (file: string) => truncateSync(file, Math.floor(statSync(file).size / 4))],
])('after a WARC file is %s, bodies are stored afresh, and rejudge and bundle go on', async (_, damage) => {
  const tagged: Handler = ({ headers }, response) =>
    headers['if-none-match'] ? send(response, 304) : send(response, 200, article('bees'), { etag: '"1"' });
  const t = inProcess(watching((await site({ '/a': 'bees and hives', '/b': tagged })).urls));
  await t.ok('run', 't', '--label', '1');
  const warc = join(t.archive, 'warc');
  damage(join(warc, readdirSync(warc)[0]!));

  expect((await t.ok('run', 't', '--label', '2')).stderr).toMatch(/missing or cut short/);
  await t.ok('run', 't', '--label', '3');
  expect((await t.ok('status')).stdout).toMatch(/missing\s+or\s+cut\s+short/);
  expect((await t.ok('rejudge', 't')).stderr).toMatch(
    /Read 6 replies again: 0 verdicts[^]*for 2 replies only the stored text/,
  );
  const out = join(t.dir, 'deposit');
  expect((await t.ok('bundle', 't', '--evidence', '--out', out)).stderr).toMatch(/evidence.wacz lacks \d replies/);
  expect(existsSync(join(out, 'MISSING-EVIDENCE.txt'))).toBe(true);
});

test('a round dated in the future is not imported', async () => {
  const t = inProcess(watching([]));
  const file = t.write('past.csv', 'date,url,outcome\n2025-03-01,a.example,match\n2062-03-01,a.example,match\n');
  expect(await t.run('import', 't', file)).toMatchObject({ code: 2, stderr: expect.stringContaining('in the future') });
  expect(existsSync(t.archive)).toBe(false);
});

test('a clock that is set back in the middle of a round makes no wait longer', async () => {
  const clock = movableClock('2027-01-31T09:00Z');
  const sleep = vi.spyOn(clock, 'sleep');
  const web = await site({
    '/a': 500,
    '/b': (_, response) => (clock.pass(-HOUR), send(response, 200, article('bees'))),
  });
  const t = watching(web.urls, { fetch: { ...LOOPBACK, hostDelay: '10ms' } }, { clock });
  await runRound(t.workspace, 't');
  expect(Math.max(...sleep.mock.calls.map(([ms]) => ms))).toBeLessThan(HOUR / 2);
});

test('a monotonic clock follows a jump forward, and goes on after a jump back', () => {
  const times = [100, 110, 10, 20, 500];
  const clock = monotonic({ now: () => times.shift()!, sleep: async () => {} });
  expect([clock.now(), clock.now(), clock.now(), clock.now()]).toEqual([110, 110, 120, 500]);
});

test('a connection that ends while the computer sleeps is made again', async () => {
  const timer = manualTimer();
  const { origin, asked } = await serve((_, response) => {
    if (asked.length > 1) return send(response, 200);
    timer.sleepAndWake();
    response.destroy();
  });
  expect(await client({ timer }).get(origin)).toMatchObject({ status: 200 });
});

test.runIf(process.platform === 'linux')('time for which the process stood still is no time-out', async () => {
  const script = `
    import { systemTimer } from ${JSON.stringify(join(import.meta.dirname, '../../dist/system/timer.js'))};
    const start = systemTimer.now();
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
    console.log(JSON.stringify([systemTimer.now() - start < 1000, systemTimer.sleeps()]));`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script]);
  expect(JSON.parse(stdout)).toEqual([true, 1]);
});

test.runIf(process.platform === 'linux')('300 hosts are read under a limit of 256 open files', async () => {
  const slowly: Handler = ({ url }, response) =>
    url === '/a' ? setTimeout(() => send(response, 200, article('bees')), 200) : send(response, 404);
  const hosts = Array.from({ length: 300 }, (_, n) => `127.0.${1 + Math.floor(n / 200)}.${1 + (n % 200)}`);
  const sites: Awaited<ReturnType<typeof serve>>[] = [];
  for (const host of hosts) sites.push(await serve(slowly, host));
  const t = watching(sites.map(({ origin }) => `${origin}/a`));
  const main = join(import.meta.dirname, '../../dist/cli/main.js');
  const command = ['-c', 'ulimit -n 256 && exec "$@"', 'sh', process.execPath, main, '--dir', t.dir, 'run', 't'];
  const { stderr } = await promisify(execFile)('sh', command, { env: { PATH: process.env.PATH } });
  expect(stderr).toContain('300 match');
  expect(sites.flatMap(({ asked }) => asked.filter((path) => path === '/a'))).toHaveLength(300);
  expect(stderr).not.toMatch(/again/);
});

test('a synced folder and a network drive are recognised', () => {
  const { dir } = cli();
  for (const path of ['OneDrive - Library/study', 'shared/.stfolder', 'Dropboxes'])
    mkdirSync(join(dir, path), { recursive: true });
  expect(unsafeLocation(join(dir, 'OneDrive - Library/study'))).toContain('synced by OneDrive');
  expect(unsafeLocation(join(dir, 'shared'))).toContain('synced by Syncthing');
  expect(unsafeLocation(join(dir, 'Dropboxes'))).toBeUndefined();
  const mounts = '/dev/sda1 / ext4 rw 0 0\nfiles:/home /mnt/our\\040share nfs4 rw 0 0\n';
  expect(['/mnt/our share/bees', '/mnt/our shares'].map((path) => fileSystemOf(path, mounts))).toEqual([
    'nfs4',
    'ext4',
  ]);
});

test('a damaged lock is repaired, and a damaged value in the database is called damage', async () => {
  const t = inProcess(watching((await site({ '/a': 'bees' })).urls, { schedule: 'yearly' }));
  for (const name of ['lock', 'unattended.lock']) t.write(`archive/t/${name}`, 'rubbish '.repeat(100));
  await t.ok('run', '--due');
  const file = join(t.archive, 'record.sqlite');
  writeFileSync(file, readFileSync(file, 'latin1').replaceAll('{"query"', '{?query"'), 'latin1');
  const { code, stderr } = await t.run('report', 't');
  expect([code, stderr]).toEqual([1, expect.stringMatching(/is damaged.\nRestore the folder from a backup.\n$/)]);
});
