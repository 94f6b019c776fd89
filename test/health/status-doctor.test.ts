import { expect, test } from 'vitest';
import { DAY } from '../../src/system/duration.js';
import { runDue } from '../../src/schedule/run-due.js';
import { statusOf } from '../../src/health/status.js';
import { cli, jsonLines } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { site, watching } from '../support/site.js';
import { engineOf, mailServer, movableClock, standIns, webhook } from '../support/unattended.js';

test('a topic is new, ok, due and then overdue', async () => {
  const clock = movableClock('2027-01-31T09:00Z');
  const t = watching((await site({ '/a': 'bees', '/b': 404 })).urls, { schedule: 'monthly' }, { clock });
  const health = (days: number) => (clock.pass(days * DAY), statusOf(t.workspace, 't').health);
  expect(health(0)).toBe('new');
  await runDue(t.workspace);
  expect(statusOf(t.workspace, 't')).toMatchObject({
    lastRound: { label: '2027-01-31', outcomes: { match: 1, inaccessible: 1 } },
    nextDue: expect.stringMatching(/^2027-02-28T09/),
    secondAttempt: expect.stringMatching(/^2027-02-02T09/),
  });
  expect([health(0), health(28.5), health(1)]).toEqual(['ok', 'due', 'overdue']);
  t.define({ query: 'wasps' });
  expect(health(0)).toBe('invalid');
});

test('status lists a broken topic beside the others, as text and as JSON', async () => {
  const t = inProcess(watching((await site({ '/a': 'bees' })).urls));
  t.topic('broken', { sources: [], schedual: 'yearly' });
  await t.ok('run', 't', '--label', 'one');
  expect((await t.ok('status')).stdout).toMatch(/broken +invalid\nt +ok +1 +one +1 +by hand\n[^]*"schedule"/);
  expect(jsonLines((await t.ok('status', 't', '--json')).stdout)).toMatchObject([
    { topic: 't', nextDue: null, rounds: [{ label: 'one' }] },
  ]);
  expect((await t.run('status', 'tt')).code).toBe(2);
});

async function diagnoses(space: ReturnType<typeof inProcess>, ...flags: string[]) {
  const { code, stdout } = await space.run('doctor', '--json', ...flags);
  const all = jsonLines(stdout);
  return { code, stdout, problems: all.filter(({ level }) => level === 'problem').map(({ text }) => text) };
}

test('doctor passes a sound workspace, and sends a test only when asked', async () => {
  const [engine, smtp, hook] = [await engineOf([]), await mailServer(), await webhook()];
  const space = inProcess(cli(), { ...standIns().env, ...smtp.env, ...hook.env });
  space.topic('t', { query: 'bees', sources: [engine.source], alerts: { email: ['ada@example.org'], webhook: true } });
  expect(await diagnoses(space, '--offline')).toMatchObject({ code: 0 });
  expect(engine.asked).toEqual([]);
  expect(await diagnoses(space)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/searxng answers[^]*accepts the login/),
  });
  expect([smtp.mails.length, hook.posts.length]).toEqual([0, 0]);
  await diagnoses(space, '--send-test');
  expect([smtp.mails.length, hook.posts.length]).toEqual([1, 1]);
});

test('doctor names a missing key, a failing engine, a wrong password and a scheduler that never calls', async () => {
  const [engine, smtp] = [await engineOf([]), await mailServer()];
  engine.state.status = 403;
  const space = inProcess(cli(), {
    ...standIns().env,
    ...smtp.env,
    TOPICTRAIL_SMTP_PASSWORD: 'wrong-sesame',
    BRAVE_API_KEY: '',
  });
  const sources = [{ type: 'brave', url: engine.origin }, engine.source];
  space.topic('t', { query: 'bees', sources, schedule: 'yearly', alerts: { email: ['ada@example.org'] } });
  space.write('topics/my topic.json', '{}');
  const { code, stdout, problems } = await diagnoses(space);
  expect(code).toBe(1);
  expect(problems).toEqual(
    [/BRAVE_API_KEY/, /^searxng/, /SMTP_PASSWORD/, /No scheduler/].map((text) => expect.stringMatching(text)),
  );
  expect(stdout).toContain('my topic.json is not taken for a topic');
  expect(stdout).not.toContain('sesame');
});
