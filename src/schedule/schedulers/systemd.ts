import { rmSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import { replaceFile } from '../../system/atomic-file.js';
import type { Environment } from '../../system/secrets.js';
import { tryProgram, runProgram, type SchedulerFile, type ScheduledTask, type Scheduler } from './scheduler.js';

const quoted = (word: string): string => `"${word.replace(/["\\]/g, '\\$&').replaceAll('%', '%%')}"`;

function calendar(minutes: number): string {
  if (minutes < 60) return `*:0/${minutes}`;
  return minutes === 24 * 60 ? 'daily' : `0/${minutes / 60}:00`;
}

function entries({ id, command, env, minutes }: ScheduledTask): SchedulerFile[] {
  const service = [
    '[Unit]',
    'Description=topictrail: collect the rounds that are due',
    '',
    '[Service]',
    'Type=oneshot',
    ...Object.entries(env).map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`),
    // systemd refuses a program whose own path holds a quote, but takes any argument.
    `ExecStart=/usr/bin/env ${command.map((word) => quoted(word).replaceAll('$', '$$$$')).join(' ')}`,
    'SuccessExitStatus=3',
    'Nice=10',
  ];
  const timer = [
    '[Unit]',
    'Description=topictrail: look for rounds that are due',
    '',
    '[Timer]',
    `OnCalendar=${calendar(minutes)}`,
    'Persistent=true',
    '',
    '[Install]',
    'WantedBy=timers.target',
  ];
  return [
    { name: `${id}.service`, text: `${service.join('\n')}\n` },
    { name: `${id}.timer`, text: `${timer.join('\n')}\n` },
  ];
}

const unitFolder = (env: Environment): string =>
  join(env.XDG_CONFIG_HOME || join(env.HOME ?? homedir(), '.config'), 'systemd', 'user');

function removeUnits(id: string, env: Environment): void {
  for (const kind of ['service', 'timer']) rmSync(join(unitFolder(env), `${id}.${kind}`), { force: true });
}

export const systemd: Scheduler = {
  entries,

  async install(task, env) {
    // Fails where there is no user manager, before any file is written.
    await runProgram(['systemctl', '--user', 'show-environment'], env);
    for (const { name, text } of entries(task)) replaceFile(join(unitFolder(env), name), text);
    await runProgram(['systemctl', '--user', 'daemon-reload'], env);
    await runProgram(['systemctl', '--user', 'enable', '--now', `${task.id}.timer`], env);
    const { stdout } = await tryProgram(['loginctl', 'show-user', String(userInfo().uid), '--property=Linger'], env);
    if (stdout.includes('Linger=yes')) return [];
    return ['The timer runs only while you are logged in. To keep it running, type: loginctl enable-linger'];
  },

  async remove(id, env) {
    await runProgram(['systemctl', '--user', 'disable', '--now', `${id}.timer`], env);
    removeUnits(id, env);
    await runProgram(['systemctl', '--user', 'daemon-reload'], env);
  },

  has: async (id, env) => (await tryProgram(['systemctl', '--user', 'is-active', `${id}.timer`], env)).ok,
};
