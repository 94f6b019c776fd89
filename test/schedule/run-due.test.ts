import { readFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { DAY, HOUR } from '../../src/system/duration.js';
import { runRound } from '../../src/rounds/collect/round.js';
import { roundsOf } from '../../src/schedule/due-work.js';
import { runDue } from '../../src/schedule/run-due.js';
import { diagnose } from '../../src/health/doctor/doctor.js';
import { statusOf } from '../../src/health/status.js';
import { LOOPBACK, cli } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { send, serve } from '../support/server.js';
import { article, site, watching } from '../support/site.js';
import { engineOf, movableClock, webhook } from '../support/unattended.js';

async function scheduled(urls: string[], more: object = {}, env: object = {}) {
  const [clock, hook] = [movableClock('2027-01-31T09:00Z'), await webhook()];
  const t = watching(
    urls,
    { schedule: 'monthly', alerts: { webhook: true }, ...more },
    { clock, env: { ...hook.env, ...env } },
  );
  const warnings: string[] = [];
  async function tick(after = 0) {
    clock.pass(after);
    return (await runDue(t.workspace, { onWarning: (message) => warnings.push(message) })).get('t')!.kind;
  }
  return { ...t, hook, tick, warnings, labels: () => roundsOf(t.workspace, 't').map(({ label }) => label) };
}

test('ten years of ticks collect ten yearly and 120 monthly rounds', async () => {
  const clock = movableClock('2027-01-31T09:00Z');
  const t = watching(['http://127.0.0.1/'], { schedule: 'yearly', fetch: {} }, { clock });
  // A private address is declined at once, so each round is stored without a download.
  t.topic('m', { sources: [{ type: 'list', urls: ['http://127.0.0.1/'] }], schedule: 'monthly' });
  for (; clock.now() < Date.parse('2037-01-31'); clock.pass(20 * DAY)) await runDue(t.workspace);
  expect([roundsOf(t.workspace, 't').length, roundsOf(t.workspace, 'm').length]).toEqual([10, 120]);
});

test('two calls at once make one round, and both succeed', async () => {
  const web = await site({ '/a': 'bees' });
  const t = watching(web.urls, { schedule: 'yearly' });
  await Promise.all([t.ok('run', '--due'), t.ok('run', '--due')]);
  expect([roundsOf(t.workspace, 't').length, web.times('/a')]).toEqual([1, 1]);
});

test('an invalid topic fails the call but stops no other, and one with no schedule is left alone', async () => {
  const web = await site({ '/a': 'bees' });
  const t = inProcess(watching(web.urls, { schedule: 'yearly' }));
  t.write('topics/a-broken.json', '{ "sources": [');
  t.topic('by-hand', { sources: [{ type: 'list', urls: web.urls }], fetch: LOOPBACK });
  const { code, stderr } = await t.run('run', '--due');
  expect([code, web.times('/a')]).toEqual([1, 1]);
  expect(stderr).toMatch(/a-broken: .*not valid JSON[^]*by-hand has no schedule[^]*of t is stored/);
  expect(readdirSync(join(t.dir, 'archive'))).not.toContain('by-hand');
});

test('a folder that is no workspace is refused, and left empty', async () => {
  const space = inProcess(cli());
  expect((await space.run('run', '--due')).code).toBe(2);
  expect(readdirSync(space.dir)).toEqual([]);
});

test('the retry comes two days after a round, once', async () => {
  const web = await site({ '/a': 'bees', '/b': 503 });
  const t = await scheduled(web.urls);
  expect([await t.tick(), await t.tick(47 * HOUR)]).toEqual(['collected', 'idle']);
  web.pages['/b'] = 'bees';
  expect([await t.tick(2 * HOUR), await t.tick(HOUR)]).toEqual(['retried', 'idle']);
  expect(await t.seen('2027-01-31')).toEqual(['match', 'match']);
  expect([web.times('/a'), t.hook.posts.length]).toEqual([1, 1]);
  const log = readFileSync(join(t.archive, 'logs', 'round-2027-01-31.log'), 'utf8');
  expect(log).toMatch(/begins[^]*Stored: 1 match[^]*was sent[^]*2027-02-02.*retry[^]*Stored: 2 match/);
});

test('a sealed round gets no retry', async () => {
  const t = await scheduled((await site({ '/b': 503 })).urls);
  expect([await t.tick(), await t.tick(8 * DAY)]).toEqual(['collected', 'idle']);
});

test('a source that fails is asked again at the retry, and not at every call', async () => {
  const [web, engine] = [await site({ '/a': 'bees' }), await engineOf([])];
  engine.state.status = 403;
  const t = await scheduled([], { sources: [engine.source, { type: 'list', urls: web.urls }] });
  const asked: number[] = [];
  for (const pause of [0, HOUR, DAY, DAY, HOUR, DAY]) {
    const before = engine.asked.length;
    await t.tick(pause);
    asked.push(Math.sign(engine.asked.length - before));
  }
  expect(asked).toEqual([1, 0, 0, 1, 0, 0]);
  expect(t.hook.subjects()).toEqual(['t, round 2027-01-31: 1 new, search unfinished']);
  expect(statusOf(t.workspace, 't').health).toBe('unfinished');
});

test('an outage is told once, tried less and less often, and then resumed', async () => {
  const sites = await Promise.all([1, 2, 3, 4].map(() => site({ '/p': 'bees' })));
  const t = await scheduled(sites.flatMap(({ urls }) => urls));
  await t.tick();
  await Promise.all(sites.map((each) => each.down()));
  expect([await t.tick(30 * DAY), await t.tick(), await t.tick()]).toEqual(['failed', 'failed', 'failed']);
  expect(statusOf(t.workspace, 't')).toMatchObject({ health: 'failing', openRound: '2027-03-02' });

  await Promise.all(sites.map((each) => each.up()));
  expect([await t.tick(HOUR / 2), await t.tick(HOUR)]).toEqual(['failed', 'collected']);
  expect(t.hook.subjects().slice(1)).toEqual(['t has failed', 't, round 2027-03-02: no change']);
  expect(statusOf(t.workspace, 't').health).toBe('ok');
});

test('a topic that is no longer JSON is told to those last named in it, weekly', async () => {
  const t = await scheduled((await site({ '/a': 'bees' })).urls);
  await t.tick();
  t.write('topics/t.json', '\0\0\0\0');
  for (const pause of [HOUR, HOUR, 3 * DAY, 4 * DAY]) expect(await t.tick(pause)).toBe('failed');
  expect(t.hook.subjects().slice(1)).toEqual(['t has failed', 't is still failing']);
});

test('a round that was killed is told of and resumed', async () => {
  const [web, hook] = [await site({ '/a': () => {} }), await webhook()];
  const t = watching(web.urls, { schedule: 'yearly', alerts: { webhook: true } });
  t.write('.env', `TOPICTRAIL_WEBHOOK=${hook.url}`);
  const first = t.start('run', '--due');
  await vi.waitFor(() => expect(web.times('/a')).toBe(1), { timeout: 60_000 });
  expect(statusOf(t.workspace, 't').health).toBe('running');
  first.child.kill('SIGKILL');
  await first.done;
  web.pages['/a'] = (_, response) => send(response, 200, article('bees'));

  await t.ok('run', '--due');
  expect(hook.posts.map(({ topictrail }) => topictrail.event)).toEqual(['failure', 'round']);
  expect(roundsOf(t.workspace, 't')).toMatchObject([{ closedAt: expect.any(Number) }]);
});

test('the open round of a topic with no schedule is left to its owner', async () => {
  const t = await scheduled((await site({ '/a': 'bees' })).urls, { schedule: undefined });
  const stop = new AbortController();
  await expect(runRound(t.workspace, 't', { signal: stop.signal, onProgress: () => stop.abort() })).rejects.toThrow(
    'abort',
  );
  expect((await runDue(t.workspace)).get('t')).toMatchObject({ kind: 'idle', open: '2027-01-31' });
  t.define({ schedule: 'yearly' });
  expect(await t.tick()).toBe('collected');
});

test.each(['', '\0\0\0\0', '{ "outbox": [{ "by": "em', '[]'])(
  'a state file damaged to %j costs no round',
  async (damaged) => {
    const t = await scheduled((await site({ '/a': 'bees' })).urls);
    await t.tick();
    t.write('archive/t/unattended.json', damaged);
    t.write('archive/calls.json', damaged);
    expect([await t.tick(30 * DAY), await t.tick()]).toEqual(['collected', 'idle']);
    expect(t.labels()).toHaveLength(2);
    expect(readFileSync(join(t.archive, 'logs', 'between-rounds.log'), 'utf8').match(/was damaged/g)).toHaveLength(1);
  },
);

test('engines are tested two weeks before a yearly round, and again three days before if that failed', async () => {
  const engine = await engineOf((await site({ '/a': 'bees' })).urls);
  const t = await scheduled([], { schedule: 'yearly', sources: [engine.source] });
  await t.tick();
  engine.state.status = 403;
  for (const days of [350, 2, 1, 5]) await t.tick(days * DAY);
  expect(t.hook.subjects().slice(1)).toEqual(['t is not ready for its next round']);
  expect(statusOf(t.workspace, 't').notes).toEqual([expect.stringContaining('searxng')]);
  engine.state.status = 200;
  for (const days of [5, 1]) await t.tick(days * DAY);
  expect(t.hook.subjects().slice(2)).toEqual(['t is ready for its next round']);
});

test('each call pings the heartbeat, whose failure is only a warning that keeps its address secret', async () => {
  const monitor = await serve((_, response) => send(response, 200));
  const t = await scheduled([], { schedule: undefined }, { TOPICTRAIL_HEARTBEAT: `${monitor.origin}/ping/abc123` });
  await t.tick();
  expect(monitor.asked).toEqual(['/ping/abc123']);
  await monitor.down();
  expect(await t.tick()).toBe('idle');
  expect(t.warnings).toEqual([
    expect.stringMatching(/^The address in TOPICTRAIL_HEARTBEAT failed: connect ECONNREFUSED [\d.:]+\.\n/),
  ]);
});

test('the heartbeat is withheld while a failure reaches nobody', async () => {
  const monitor = await serve((_, response) => send(response, 200));
  const t = await scheduled([], { schedule: 'sometimes' }, { TOPICTRAIL_HEARTBEAT: monitor.origin });
  t.hook.state.status = 500;
  await t.tick();
  expect(monitor.asked).toEqual([]);
  t.hook.state.status = 200;
  await t.tick();
  expect([monitor.asked, t.hook.subjects()]).toEqual([['/'], ['t has failed']]);
});

test('watching collects rounds as they fall due, until it is stopped', async () => {
  const t = watching((await site({ '/a': 'bees' })).urls, { schedule: '1s' });
  const { child, output, done } = t.start('schedule', 'watch');
  await vi.waitFor(() => expect(output.stderr).toMatch(/is stored[^]*is stored/), { timeout: 60_000 });
  child.kill('SIGTERM');
  if (process.platform !== 'win32') expect((await done).code).toBe(0);
});

test('a round that is nearly a month late serves for the next due date too', async () => {
  const t = await scheduled((await site({ '/a': 'bees' })).urls);
  await t.tick();
  await t.tick(54 * DAY);
  expect(t.labels()).toEqual(['2027-01-31', '2027-03-26']);
  expect(statusOf(t.workspace, 't').nextDue).toMatch(/^2027-04-30/);
});

test('an extra round by hand does not put the due one off', async () => {
  const t = await scheduled((await site({ '/a': 'bees' })).urls);
  await t.tick();
  await t.tick(25 * DAY);
  await runRound(t.workspace, 't');
  expect(statusOf(t.workspace, 't').nextDue).toMatch(/^2027-02-28/);
});

test('a clock that is behind the last round collects nothing, and its owner is told why', async () => {
  const t = await scheduled((await site({ '/a': 'bees' })).urls);
  await t.tick();
  expect(await t.tick(-400 * DAY)).toBe('failed');
  await expect(runRound(t.workspace, 't')).rejects.toThrow(/dated 2027-01-31 09:00 UTC.*clock says 2025-12-27/);
  expect(t.hook.subjects().at(-1)).toBe('t has failed');
  expect(statusOf(t.workspace, 't')).toMatchObject({
    health: 'invalid',
    notes: [expect.stringContaining('in the future')],
  });
});

test('a scheduled topic whose file is gone fails the check, and its owner is told', async () => {
  const t = await scheduled((await site({ '/a': 'bees' })).urls);
  await t.tick();
  rmSync(join(t.dir, 'topics'), { recursive: true });
  expect(await t.tick(HOUR)).toBe('failed');
  expect(t.hook.posts.at(-1).text).toMatch(/^t has failed[^]*no topic file/);
  for (const command of ['status', 'doctor'])
    expect((await inProcess(t).run(command)).stdout).toMatch(/no topic\s+file/);
});

test.each([
  [403, '6 of 10 URLs could not be read', 1],
  [404, 'a sudden mass lapse, 6 disappeared', 0],
])(
  'when most pages turn %i, the alert, status and doctor say so until the round is sealed',
  async (status, headline, problems) => {
    const paths = Array.from({ length: 10 }, (_, n) => `/${n}`);
    const web = await site(Object.fromEntries(paths.map((path) => [path, 'bees'])));
    const t = await scheduled(web.urls, { alerts: { webhook: true, onlyNews: true } });
    await t.tick();
    for (const path of paths.slice(4)) web.pages[path] = status;
    await t.tick(30 * DAY);
    expect(t.hook.subjects().at(-1)).toBe(`t, round 2027-03-02: ${headline}`);
    expect(statusOf(t.workspace, 't')).toMatchObject({
      health: 'doubtful',
      notes: [expect.stringContaining('retry t')],
    });
    const said = [];
    for await (const { diagnoses } of diagnose(t.workspace, 't', { offline: true })) said.push(...diagnoses);
    expect(said.filter(({ text }) => text.includes('retry t'))).toMatchObject([
      { level: problems ? 'problem' : 'warning' },
    ]);
    await t.tick(8 * DAY);
    expect(statusOf(t.workspace, 't').health).toBe('ok');
  },
);
