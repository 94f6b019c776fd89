import { describe, expect, test } from 'vitest';
import { OutageDetector } from '../../src/rounds/collect/outage-detector.js';
import { closeRound, retryRound, runRound } from '../../src/rounds/collect/round.js';
import { site, watching } from '../support/site.js';

async function fourSites() {
  const sites = await Promise.all([1, 2, 3, 4].map(() => site({ '/p': 'bees' })));
  const t = watching(sites.flatMap(({ urls }) => urls));
  await runRound(t.workspace, 't', { label: 'a' });
  return { sites, t, all: (act: 'up' | 'down') => Promise.all(sites.map((each) => each[act]())) };
}

test('with the network down the round stays open, and resumes as if nothing had happened', async () => {
  const { t, all, sites } = await fourSites();
  await all('down');
  expect(await t.run('run', 't', '--label', 'b')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('network'),
  });
  expect(await t.rows('observations')).toHaveLength(4);
  expect((await t.run('run', 't', '--label', 'c')).code).toBe(2);

  await all('up');
  await t.ok('run', 't');
  expect(await t.seen('b', 'fate')).toEqual(['trel', 'trel', 'trel', 'trel']);
  expect((await t.ok('history', 't', sites[0]!.urls[0]!)).stdout).toContain('void: our network was in doubt');
});

test('an outage between the first attempt and the second marks nothing as gone', async () => {
  const { t, all, sites } = await fourSites();
  sites[0]!.pages['/p'] = 500;
  const onProgress = ({ kind }: { kind: string }) => void (kind === 'second-attempt' && all('down'));
  await expect(runRound(t.workspace, 't', { label: 'b', onProgress })).rejects.toThrow('our own network');
  await closeRound(t.workspace, 't');
  expect(await t.seen('b', 'fate')).toEqual(['unknown', 'trel', 'trel', 'trel']);
});

test('dead hosts are inaccessible while others answer', async () => {
  const { t, sites } = await fourSites();
  await Promise.all(sites.slice(1).map((each) => each.down()));
  await runRound(t.workspace, 't', { label: 'b' });
  expect(await t.seen('b', 'reason')).toEqual([null, 'refused', 'refused', 'refused']);
});

test('the user may vouch for the network', async () => {
  const { t, all } = await fourSites();
  await all('down');
  await t.ok('run', 't', '--label', 'b', '--assume-online');
  expect(await t.seen('b', 'fate')).toEqual(Array(4).fill('disappeared'));
});

test('a retry during an outage leaves outcomes as they were', async () => {
  const { t, all, sites } = await fourSites();
  sites[0]!.pages['/p'] = 403;
  await runRound(t.workspace, 't', { label: 'b' });
  await all('down');
  await expect(retryRound(t.workspace, 't')).rejects.toThrow('our own network');
  expect(await t.seen('b')).toEqual(['unknown', 'match', 'match', 'match']);
});

describe('the outage detector', () => {
  const hosts = (name: string, count: number) => Array.from({ length: count }, (_, n) => `http://${name}${n}.example`);

  function detector({ answered = [], silent = [], engines = [], alive = [], reason = 'refused' }: any) {
    const asked: string[] = [];
    const clock = { now: () => 0, sleep: async () => {} };
    const watch = new OutageDetector({
      reach: async (origin) => asked.push(origin) > 0 && alive.includes(origin),
      engines,
      clock,
    });
    for (const origin of answered) watch.answered(`${origin}/`);
    for (const origin of silent) watch.unanswered(`${origin}/`, reason);
    return { asked, check: (final: boolean) => watch.check(final) };
  }

  const [good, dead] = [hosts('good', 20), hosts('dead', 40)];
  const [remote, local] = ['https://engine.example', 'http://127.0.0.1:8888'];

  test.each([
    ['hosts that answered still do', { answered: good, silent: dead, alive: good }, 'working', 'working'],
    ['hosts that answered no longer do', { answered: good, silent: dead }, 'down', 'down'],
    ['one host in 41 answers', { answered: [good[0]], silent: dead, alive: good }, 'unsure', 'down'],
    ['only an engine answers', { silent: dead, engines: [remote], alive: [remote] }, 'working', 'working'],
    ['only an engine on this machine answers', { silent: dead, engines: [local], alive: [local] }, 'unsure', 'down'],
    ['the only host is silent', { silent: [dead[0]] }, 'unsure', 'working'],
    ['the only host has no route', { silent: [dead[0]], reason: 'our-network' }, 'unsure', 'down'],
    ['the only engine is silent', { engines: [remote] }, 'unsure', 'down'],
  ])('where %s', async (_, scene, midway, atTheEnd) => {
    expect([await detector(scene).check(false), await detector(scene).check(true)]).toEqual([midway, atTheEnd]);
  });

  test('asks two witnesses when two will do', async () => {
    const { asked, check } = detector({ answered: good, silent: dead, engines: [remote], alive: good });
    await check(true);
    expect(asked).toEqual([good[19], good[18]]);
  });
});
