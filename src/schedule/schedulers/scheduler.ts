import { execFile } from 'node:child_process';
import { RunError, errorCode } from '../../system/errors.js';
import type { Environment } from '../../system/secrets.js';

export const SCHEDULER_NAMES = ['cron', 'systemd', 'launchd', 'windows'] as const;
export type SchedulerName = (typeof SCHEDULER_NAMES)[number];

/** What a scheduler is asked to do for one workspace. Every path in it is absolute. */
export interface ScheduledTask {
  /** Different for each workspace, and safe in any file name. */
  readonly id: string;
  readonly dir: string;
  /** Node, our script, and its arguments. */
  readonly command: readonly [string, string, ...string[]];
  /** Settings that hold no secret, and that must be there before Node starts. */
  readonly env: Readonly<Record<string, string>>;
  /** The minutes between calls: a divisor of an hour, or a whole number of hours that divides a day. */
  readonly minutes: number;
}

/** A file of a scheduler's, or a part of one. */
export interface SchedulerFile {
  readonly name: string;
  readonly text: string;
}

/** One of the system's schedulers. `env` is the user's own, and says where its programs and files are. */
export interface Scheduler {
  entries(task: ScheduledTask): SchedulerFile[];
  /** Replaces any earlier entry of the task's, and returns what the user should know. */
  install(task: ScheduledTask, env: Environment): Promise<string[]>;
  remove(id: string, env: Environment): Promise<void>;
  /** Whether the scheduler itself says that it has the task. */
  has(id: string, env: Environment): Promise<boolean>;
}

/** In the workspace: what the last call printed, where the scheduler keeps no journal. */
export const SCHEDULER_LOG = 'scheduler.log';

export interface Reply {
  readonly ok: boolean;
  readonly missing: boolean;
  readonly stdout: Buffer;
  readonly stderr: string;
}

type Command = readonly [string, ...string[]];

/** Runs one of the system's programs, with no shell. */
export function ask([program, ...args]: Command, env: Environment, input?: Uint8Array): Promise<Reply> {
  const options = { env: { ...env, LC_ALL: 'C' }, encoding: 'buffer', timeout: 60_000, windowsHide: true } as const;
  return new Promise((resolve) => {
    const child = execFile(program, args, options, (error, stdout, stderr) =>
      resolve({ ok: !error, missing: errorCode(error) === 'ENOENT', stdout, stderr: String(stderr).trim() }),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}

export const refusal = (command: Command, { missing, stderr }: Reply): RunError =>
  new RunError(
    missing
      ? `This computer has no "${command[0]}".`
      : `"${command.join(' ')}" failed: ${stderr || 'it gave no cause'}`,
    'Choose another scheduler with --scheduler, or keep "topictrail schedule watch" running.',
  );

/** Like `ask`, for a command that must succeed. */
export async function order(command: Command, env: Environment, input?: Uint8Array): Promise<void> {
  const reply = await ask(command, env, input);
  if (!reply.ok) throw refusal(command, reply);
}

/** The task's times as cron writes them. Each workspace has its own minute, so that ours do not all start on the hour. */
export function cronTimes({ id, minutes }: Pick<ScheduledTask, 'id' | 'minutes'>): string {
  if (minutes < 60) return `${minutes === 1 ? '*' : `*/${minutes}`} * * * *`;
  const hours = minutes / 60;
  return `${Number.parseInt(id.slice(-4), 16) % 60} ${hours === 1 ? '*' : hours === 24 ? '3' : `*/${hours}`} * * *`;
}

export const xmlText = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
