import { posix } from 'node:path';
import type { Environment } from '../../system/secrets.js';
import {
  SCHEDULER_LOG,
  tryProgram,
  cronTimes,
  runProgram,
  programError,
  type ScheduledTask,
  type Scheduler,
} from './scheduler.js';

// cron ends a command at a bare %, even inside quotes. Some crons also halve \\, so a backslash is never left before
// another.
const ESCAPES: Readonly<Record<string, string>> = { "'": `'"'"'`, '%': '\\%', '\\': "\\''" };

const quoted = (word: string): string =>
  /^[\w./:-]+$/.test(word) ? word : `'${word.replace(/['%\\]/g, (mark) => ESCAPES[mark] ?? mark)}'`;

function lineOf(task: ScheduledTask): string {
  const settings = Object.entries(task.env).map(([name, value]) => `${name}=${quoted(value)}`);
  // Without this, cron would mail the same error at every check.
  const output = `>${quoted(posix.join(task.dir, SCHEDULER_LOG))} 2>&1`;
  return `${[cronTimes(task), ...settings, ...task.command.map(quoted), output].join(' ')} # ${task.id}\n`;
}

/** The user's crontab, a line at a time. Latin-1 carries every byte of their own lines through unchanged. */
async function crontab(env: Environment): Promise<string[]> {
  const result = await tryProgram(['crontab', '-l'], env);
  if (result.ok) return result.stdout.length > 0 ? result.stdout.toString('latin1').replace(/\n$/, '').split('\n') : [];
  // Taking any other failure for an empty table would wipe the user's other jobs.
  if (/no crontab|no such file/i.test(result.stderr)) return [];
  throw programError(['crontab', '-l'], result);
}

const isOurs = (line: string, id: string): boolean => line.trimEnd().endsWith(`# ${id}`);

async function replace(id: string, line: string, env: Environment): Promise<void> {
  const others = (await crontab(env)).filter((each) => !isOurs(each, id)).map((each) => `${each}\n`);
  await runProgram(['crontab', '-'], env, Buffer.concat([Buffer.from(others.join(''), 'latin1'), Buffer.from(line)]));
}

export const cron: Scheduler = {
  entries: (task) => [{ name: 'crontab', text: lineOf(task) }],
  async install(task, env) {
    await replace(task.id, lineOf(task), env);
    return [];
  },
  remove: (id, env) => replace(id, '', env),
  has: async (id, env) => (await crontab(env).catch(() => [])).some((line) => isOurs(line, id) && !/^\s*#/.test(line)),
};
