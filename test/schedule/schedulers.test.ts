import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { load } from 'cheerio';
import { describe, expect, test } from 'vitest';
import { HOUR } from '../../src/system/duration.js';
import { workspaceAt } from '../../src/workspace/workspace.js';
import { lastChecks } from '../../src/schedule/state-files.js';
import { testScheduler } from '../../src/health/doctor/scheduler.js';
import { installSchedule, removeSchedule, scheduleEntries } from '../../src/schedule/schedulers/install.js';
import { windows } from '../../src/schedule/schedulers/windows.js';
import { LOOPBACK, cli, scratch } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { site } from '../support/site.js';
import { AWKWARD, movableClock, standIns } from '../support/unattended.js';

function space(env: Record<string, string>, topic: object = {}, folder = 'study') {
  const dir = join(scratch(), folder);
  mkdirSync(dir);
  const [command, clock] = [cli(dir, env), movableClock(new Date().toISOString())];
  command.topic('t', { sources: [], schedule: 'yearly', ...topic });
  return { ...command, clock, workspace: workspaceAt(dir, { env, clock }) };
}

/** What cron hands to the shell: all before the first bare %, with \% made %. */
const commandIn = (line: string) =>
  /^(?:\S+ ){5}((?:\\.|[^%\\])*)/s.exec(line)![1]!.replace(/\\(.)/g, (both, mark) => (mark === '%' ? mark : both));

describe.skipIf(process.platform === 'win32')('with stand-ins for the schedulers', () => {
  test("cron's line collects a round from an awkward folder with an empty environment", async () => {
    const [system, web] = [standIns('crontab'), await site({ '/a': 'bees' })];
    const t = space(system.env, { sources: [{ type: 'list', urls: web.urls }], fetch: LOOPBACK }, AWKWARD);
    await t.ok('schedule', 'install', '--scheduler', 'cron');
    expect((await testScheduler(t.workspace))[0]).toEqual({
      level: 'note',
      text: 'cron is to call every hour, and has not yet.',
    });

    await promisify(execFile)('/bin/sh', ['-c', commandIn(system.read('crontab'))], { env: {}, cwd: system.home });
    expect([web.times('/a'), Object.keys(lastChecks(t.workspace))]).toEqual([1, ['cron']]);
    expect(existsSync(join(t.dir, 'scheduler.log'))).toBe(true);
    expect((await testScheduler(t.workspace))[0]?.level).toBe('ok');

    t.clock.pass(3 * HOUR);
    expect((await testScheduler(t.workspace))[0]).toMatchObject({
      level: 'problem',
      text: expect.stringContaining('has not for 3.0 h'),
    });
    writeFileSync(join(system.home, 'crontab'), `#${system.read('crontab')}`);
    expect((await testScheduler(t.workspace))[0]?.text).toContain('no longer has');
  });

  test("installing twice and removing leave the user's own lines, and other workspaces', byte for byte", async () => {
    const system = standIns('crontab');
    const own = '# caf\xe9\n\nMAILTO=ada\n0 1 * * * backup\n';
    writeFileSync(join(system.home, 'crontab'), own, 'latin1');
    const [a, b] = [space(system.env).workspace, space(system.env).workspace];
    for (const workspace of [a, b, a]) await installSchedule(workspace, { scheduler: 'cron' });
    expect(system.read('crontab').match(/--due/g)).toHaveLength(2);
    expect([await removeSchedule(a), await removeSchedule(a)]).toEqual([['cron'], []]);
    expect(system.read('crontab')).toContain(b.dir);
    await removeSchedule(b);
    expect(system.read('crontab', 'latin1')).toBe(own);
  });

  test('a crontab that cannot be read is never replaced', async () => {
    const system = standIns('crontab');
    writeFileSync(join(system.home, 'locked'), '');
    await expect(installSchedule(space(system.env).workspace, { scheduler: 'cron' })).rejects.toThrow(
      'permission denied',
    );
    expect(existsSync(join(system.home, 'crontab'))).toBe(false);
  });

  test('another scheduler takes the place of the first, and a key that is not in .env is warned of', async () => {
    const system = standIns('crontab', 'systemctl');
    const { workspace } = space(
      { ...system.env, BRAVE_API_KEY: 's3cret' },
      { sources: [{ type: 'brave', url: 'http://127.0.0.1:9' }] },
    );
    const units = () => readdirSync(join(system.home, '.config/systemd/user'));
    const { cautions } = await installSchedule(workspace, { scheduler: 'systemd' });
    expect(cautions.join('\n')).toMatch(/enable-linger[^]*Add to .env: BRAVE_API_KEY/);
    expect(units()).toHaveLength(2);
    await installSchedule(workspace, { scheduler: 'cron' });
    expect(units()).toEqual([]);
    expect(system.read('crontab')).not.toContain('s3cret');
  });

  test('a scheduler that is absent is named, and nothing is left behind', async () => {
    const system = standIns();
    const { code, stderr } = await inProcess(space(system.env), system.env).run(
      'schedule',
      'install',
      '--scheduler',
      'systemd',
    );
    expect([code, readdirSync(system.home)]).toEqual([1, ['bin']]);
    expect(stderr).toMatch(/no "systemctl"[^]*schedule watch/);
  });

  test("launchd's and Task Scheduler's files carry the folder unchanged", async () => {
    const system = standIns('launchctl', 'schtasks');
    const mac = space(system.env, {}, AWKWARD);
    await installSchedule(mac.workspace, { scheduler: 'launchd' });
    const [plist] = readdirSync(join(system.home, 'Library/LaunchAgents'));
    expect(
      load(system.read(`Library/LaunchAgents/${plist}`), { xml: true })('array string')
        .eq(3)
        .text(),
    ).toBe(mac.dir);
    expect(await removeSchedule(mac.workspace)).toEqual(['launchd']);

    const pc = space(system.env, {}, "Ada's R&D 100%");
    await installSchedule(pc.workspace, { scheduler: 'windows' });
    expect(load(system.read('task.xml', 'utf16le'), { xml: true })('Arguments').text()).toContain(
      `"--dir" "${pc.dir}"`,
    );
  });
});

test('Windows arguments survive a final backslash, and a name that would be expanded is refused', () => {
  const entry = (dir: string) =>
    windows.entries({ id: 'x', dir, command: ['node', 'main.js', dir], env: {}, minutes: 60 })[0]!.text;
  expect(load(entry('D:\\'), { xml: true })('Arguments').text()).toBe('"main.js" "D:\\\\"');
  expect(() => entry('D:\\%TEMP%')).toThrow('variable');
});

test.each([
  ['yearly', /^\d+ \* \* \* \* /],
  ['15m', /^\*\/5 \* /],
  ['30 2 * * *', /^\*\/15 \* /],
])('the pace of calls suits the schedule %s', async (schedule, times) => {
  const [entry] = await scheduleEntries(space({}, { schedule }).workspace, { scheduler: 'cron' });
  expect(entry!.text).toMatch(times);
});

test("GitHub's workflow names the secrets that the topics need, and holds none", async () => {
  const t = space({}, { sources: [{ type: 'brave', url: 'http://127.0.0.1:9' }], alerts: { webhook: true } });
  const { stdout } = await inProcess(t, { BRAVE_API_KEY: 's3cret' }).ok('schedule', 'print', '--scheduler', 'github');
  expect(stdout).toContain('BRAVE_API_KEY: ${{ secrets.BRAVE_API_KEY }}\n          TOPICTRAIL_WEBHOOK:');
  expect(stdout).not.toContain('s3cret');
});
