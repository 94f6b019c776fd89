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
  /** The minutes between checks: a divisor of an hour, or a whole number of hours that divides a day. */
  readonly minutes: number;
}

/** A file that a scheduler reads, or our part of one. */
export interface SchedulerFile {
  readonly name: string;
  readonly text: string;
}

/** One of the system's schedulers. `env` is the user's own, and says where its programs and files are. */
export interface Scheduler {
  entries(task: ScheduledTask): SchedulerFile[];
  /** Replaces any earlier version of the task, and returns what the user should know. */
  install(task: ScheduledTask, env: Environment): Promise<string[]>;
  remove(id: string, env: Environment): Promise<void>;
  /** Whether the scheduler itself says that it has the task. */
  has(id: string, env: Environment): Promise<boolean>;
}

/** In the workspace: what the last check printed, where the scheduler keeps no journal. */
export const SCHEDULER_LOG = 'scheduler.log';

export interface ProgramResult {
  readonly ok: boolean;
  readonly missing: boolean;
  readonly stdout: Buffer;
  readonly stderr: string;
}

const DAILY_HOUR = 3;

type Command = readonly [string, ...string[]];

/** Runs one of the system's programs, with no shell. */
export function tryProgram([program, ...args]: Command, env: Environment, input?: Uint8Array): Promise<ProgramResult> {
  const options = { env: { ...env, LC_ALL: 'C' }, encoding: 'buffer', timeout: 60_000, windowsHide: true } as const;
  return new Promise((resolve) => {
    const child = execFile(program, args, options, (error, stdout, stderr) =>
      resolve({ ok: !error, missing: errorCode(error) === 'ENOENT', stdout, stderr: String(stderr).trim() }),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}

export const programError = (command: Command, { missing, stderr }: ProgramResult): RunError =>
  new RunError(
    missing
      ? `This computer has no "${command[0]}".`
      : `"${command.join(' ')}" failed: ${stderr || 'it gave no cause'}`,
    'Choose another scheduler with --scheduler, or keep "topictrail schedule watch" running.',
  );

/** Like `tryProgram`, for a command that must succeed. */
export async function runProgram(command: Command, env: Environment, input?: Uint8Array): Promise<void> {
  const result = await tryProgram(command, env, input);
  if (!result.ok) throw programError(command, result);
}

/**
 * The task's times as cron writes them. Each workspace has its own minute, so that ours do not all start on the hour.
 */
export function cronTimes({ id, minutes }: Pick<ScheduledTask, 'id' | 'minutes'>): string {
  if (minutes < 60) return `${minutes === 1 ? '*' : `*/${minutes}`} * * * *`;
  const hours = minutes / 60;
  const minute = Number.parseInt(id.slice(-4), 16) % 60;
  if (hours === 24) return `${minute} ${DAILY_HOUR} * * *`;
  return `${minute} ${hours === 1 ? '*' : `*/${hours}`} * * *`;
}

export const xmlText = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
