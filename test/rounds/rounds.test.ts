import { expect, test } from 'vitest';
import { systemClock } from '../../src/system/clock.js';
import { DAY } from '../../src/system/duration.js';
import { retryRound, runRound } from '../../src/rounds/collect/round.js';
import { LOOPBACK } from '../support/cli.js';
import { send, type Handler } from '../support/server.js';
import { article, site, watching } from '../support/site.js';

test('every URL that ever matched is revisited, though no source returns it', async () => {
  const web = await site({ '/steady': 'bees', '/returns': 'bees', '/drifts': 'bees', '/never': 'wasps' });
  const t = watching(web.urls);
  await runRound(t.workspace, 't', { label: 'a' });
  t.define({ sources: [] });
  Object.assign(web.pages, { '/returns': 404, '/drifts': 'wasps' });
  await runRound(t.workspace, 't', { label: 'b' });
  web.pages['/returns'] = 'bees';
  const summary = await runRound(t.workspace, 't', { label: 'c' });

  expect(await t.seen('b')).toEqual(['match', 'inaccessible', 'no-match', undefined]);
  expect(await t.seen('c', 'fate')).toEqual(['trel', 'intermittent', 'disappeared', undefined]);
  expect(summary).toMatchObject({ finished: true, outcomes: { match: 2, 'no-match': 1, inaccessible: 0, unknown: 0 } });
  expect(web.times('/never')).toBe(1);
});

test('a failure gets one second attempt, and a refusal of ours gets none', async () => {
  let asked = 0;
  const web = await site({
    '/flaky': (_, response) => (asked++ ? send(response, 200, article('bees')) : send(response, 404)),
    '/dead': 410,
    '/private': 'bees',
  });
  web.pages['/robots.txt'] = (_, response) => send(response, 200, 'User-agent: *\nDisallow: /private');
  const t = watching(web.urls);
  await runRound(t.workspace, 't', { label: 'a' });
  expect(await t.seen('a', 'reason')).toEqual([null, 'gone', 'robots']);
  expect(['/flaky', '/dead', '/private'].map(web.times)).toEqual([2, 2, 0]);
});

test('a 304 after a failed round stands on the last version read', async () => {
  const tagged = (request: any, response: any) =>
    request.headers['if-none-match'] === '"1"'
      ? send(response, 304)
      : send(response, 200, article('bees'), { etag: '"1"' });
  const web = await site({ '/p': tagged });
  const t = watching(web.urls);
  for (const entry of [tagged, 500, tagged, tagged]) {
    web.pages['/p'] = entry;
    await runRound(t.workspace, 't');
  }
  const rows = await t.rows('observations');
  expect(rows.map(({ fate, type }) => [fate, type].join())).toEqual([
    'trel,html',
    'disappeared,',
    'intermittent,html',
    'intermittent,html',
  ]);
  expect(rows.map(({ round }) => String(round).slice(10))).toEqual(['', '-2', '-3', '-4']);
});

test('retry mends a failure for seven days, and asks nothing else again', async () => {
  let shift = 0;
  const web = await site({ '/well': 'bees', '/nightly': 404 });
  const t = watching(web.urls, {}, { clock: { ...systemClock, now: () => Date.now() + shift } });
  await runRound(t.workspace, 't', { label: 'a' });
  web.pages['/nightly'] = 'bees';
  shift = 2 * DAY;
  await retryRound(t.workspace, 't');
  expect(await t.seen('a')).toEqual(['match', 'match']);
  expect(web.times('/well')).toBe(1);

  const { stdout } = await t.ok('history', 't', web.urls[1]!, '--json');
  expect(JSON.parse(stdout).attempts.map((attempt: any) => attempt.status)).toEqual([404, 404, 200]);
  shift = 8 * DAY;
  await expect(retryRound(t.workspace, 't')).rejects.toThrow('is sealed');
});

test('pages are requested once robots.txt has failed for 30 days', async () => {
  let shift = 0;
  const web = await site({ '/p': 'bees' });
  web.pages['/robots.txt'] = 503;
  const t = watching(web.urls, {}, { clock: { ...systemClock, now: () => Date.now() + shift } });
  for (const days of [0, 29, 31]) {
    shift = days * DAY;
    await runRound(t.workspace, 't');
  }
  expect((await t.rows('observations')).map(({ outcome }) => outcome)).toEqual(['unknown', 'unknown', 'match']);
});

test.each([
  ['at its own address', '/robots.txt'],
  ['behind a redirect', '/rules.txt'],
])('the 30 days start again after each usable robots.txt %s', async (_, path) => {
  let shift = 0;
  const web = await site({ '/p': 'bees' });
  web.pages['/robots.txt'] = (_request, response) => send(response, 301, '', { location: '/rules.txt' });
  const forbids: Handler = (_request, response) => send(response, 200, 'User-agent: *\nDisallow: /\n');
  const t = watching(web.urls, {}, { clock: { ...systemClock, now: () => Date.now() + shift } });
  for (const day of [0, 20, 39, 40, 69, 71, 72]) {
    shift = day * DAY;
    web.pages[path] = day === 20 || day === 39 ? forbids : 500;
    await runRound(t.workspace, 't');
  }
  const failed = 'robots-unavailable';
  const reasons = (await t.rows('observations')).map(({ reason }) => reason);
  expect(reasons).toEqual([failed, 'robots', 'robots', failed, failed, null, null]);
});

test('a changed query is refused, but not a respelled one', async () => {
  const t = watching((await site({ '/p': 'bees' })).urls, { query: 'bees OR hives' });
  await t.ok('run', 't');
  t.define({ query: '"Hives"  OR bees' });
  await t.ok('run', 't');
  for (const change of [{ query: 'bees' }, { match: 'substring' }, { query: undefined }]) {
    t.define(change);
    expect(await t.run('run', 't')).toMatchObject({ code: 2, stderr: expect.stringContaining('start a new topic') });
  }
  expect(await t.rows('observations')).toHaveLength(2);
});

test('a renamed source keeps its history', async () => {
  const { urls } = await site({ '/a': 'bees', '/b': 'bees' });
  const t = watching(urls);
  await runRound(t.workspace, 't');
  t.define({ sources: [{ type: 'list', name: 'mine', formerNames: ['list'], urls: urls.slice(0, 1) }] });
  await runRound(t.workspace, 't');
  expect((await t.rows('classes')).map((row) => row.mine)).toEqual([
    'retrieved',
    'retrieved',
    'retrieved',
    'forgotten',
  ]);
});

test('a label that is taken or unfit is refused', async () => {
  const t = watching((await site({ '/p': 'bees' })).urls);
  await runRound(t.workspace, 't', { label: '2026' });
  await expect(runRound(t.workspace, 't', { label: '2026' })).rejects.toThrow('already a round');
  await expect(runRound(t.workspace, 't', { label: 'a\nb' })).rejects.toThrow('cannot be');
});

test('a round that a setting left unknown says how to mend it, and retry then judges it', async () => {
  const web = await site({ '/a': 'bees', '/b': `bees ${'and more '.repeat(500)}` });
  const t = watching(web.urls, { query: 'bees -wasps', fetch: { hostDelay: '0s', secondAttempt: '0s' } });
  const { stderr } = await t.ok('run', 't', '--label', 'a');
  expect(stderr).toMatch(/2 URLs could not be judged \(private-address\)[^]*fetch\.allowPrivate[^]*topictrail retry t/);

  t.define({ fetch: { ...LOOPBACK, maxMegabytes: 0.003 } });
  expect((await retryRound(t.workspace, 't')).unknownReasons).toEqual({ oversized: 1 });
  await retryRound(t.workspace, 't');
  expect(web.times('/b')).toBe(1);

  t.define({ fetch: { ...LOOPBACK, maxMegabytes: 200 } });
  await retryRound(t.workspace, 't');
  expect(await t.seen('a')).toEqual(['match', 'match']);
  expect(web.times('/a')).toBe(1);
});
