import { InputError } from '../../system/errors.js';
import { ignoreInGit } from '../../workspace/dot-env.js';
import { validTopics } from '../../workspace/topic-file.js';
import type { Workspace } from '../../workspace/workspace.js';
import { installedTask, recordInstalled } from '../state-files.js';
import { unsavedVariables, variablesOf } from '../variables.js';
import { cron } from './cron.js';
import { githubWorkflow } from './github.js';
import { taskFor, taskIdOf } from './task.js';
import { launchd } from './launchd.js';
import {
  SCHEDULER_LOG,
  SCHEDULER_NAMES,
  tryProgram,
  type SchedulerFile,
  type Scheduler,
  type SchedulerName,
} from './scheduler.js';
import { systemd } from './systemd.js';
import { windows } from './windows.js';

const SCHEDULERS: Readonly<Record<SchedulerName, Scheduler>> = { cron, systemd, launchd, windows };

export interface ScheduleOptions {
  /** The default is the one last installed here, or else the system's usual one. */
  readonly scheduler?: SchedulerName | 'github';
  /** The time between checks. The default suits the topics' schedules. */
  readonly every?: string;
}

/** cron comes first where there is a choice: unlike a user's systemd timers, it runs while they are logged out. */
async function usualScheduler(workspace: Workspace): Promise<SchedulerName> {
  const before = installedTask(workspace);
  if (before?.id === taskIdOf(workspace)) return before.scheduler;
  if (process.platform === 'win32') return 'windows';
  if (process.platform === 'darwin') return 'launchd';
  return (await tryProgram(['crontab', '-l'], workspace.env)).missing ? 'systemd' : 'cron';
}

/** The schedulers that say that they have this workspace's task. */
export async function schedulersWithTask(workspace: Workspace): Promise<SchedulerName[]> {
  const id = taskIdOf(workspace);
  const held = await Promise.all(SCHEDULER_NAMES.map((name) => SCHEDULERS[name].has(id, workspace.env)));
  return SCHEDULER_NAMES.filter((_, place) => held[place]);
}

export async function scheduleEntries(
  workspace: Workspace,
  { scheduler, every }: ScheduleOptions,
): Promise<SchedulerFile[]> {
  const name = scheduler ?? (await usualScheduler(workspace));
  const task = taskFor(workspace, name, every);
  if (name !== 'github') return SCHEDULERS[name].entries(task);
  return [{ name: 'topictrail.yml', text: githubWorkflow(task, variablesOf(workspace)) }];
}

function cautionsFor(workspace: Workspace, script: string): string[] {
  const unsaved = unsavedVariables(workspace);
  const cautions = [
    unsaved.length > 0 && `A scheduler does not see this terminal's settings. Add to .env: ${unsaved.join(', ')}.`,
    script.includes('_npx') && "topictrail is running from npx's cache, which may be emptied. Install it with npm.",
    validTopics(workspace).every(({ schedule }) => schedule === undefined) &&
      'No topic has a schedule yet, so nothing will fall due. Give one with "topictrail edit".',
  ];
  return cautions.filter((caution) => caution !== false);
}

/** Has the system call `run --due` for this workspace, in place of any earlier arrangement of ours. */
export async function installSchedule(
  workspace: Workspace,
  { scheduler, every }: ScheduleOptions = {},
): Promise<{ scheduler: SchedulerName; minutes: number; cautions: string[] }> {
  if (scheduler === 'github') {
    throw new InputError(
      'A GitHub workflow is not installed, but committed.',
      'Type: topictrail schedule print --scheduler github > .github/workflows/topictrail.yml',
    );
  }
  const name = scheduler ?? (await usualScheduler(workspace));
  const task = taskFor(workspace, name, every);
  const { id, command, minutes } = task;
  const notes = await SCHEDULERS[name].install(task, workspace.env);
  for (const other of await schedulersWithTask(workspace)) {
    if (other !== name) await SCHEDULERS[other].remove(id, workspace.env);
  }
  recordInstalled(workspace, { scheduler: name, id, command: [...command], minutes, at: workspace.clock.now() });
  ignoreInGit(workspace.dir, SCHEDULER_LOG);
  return { scheduler: name, minutes, cautions: [...notes, ...cautionsFor(workspace, command[1])] };
}

/** Returns the schedulers from which the task was taken. */
export async function removeSchedule(workspace: Workspace): Promise<SchedulerName[]> {
  const holders = await schedulersWithTask(workspace);
  for (const name of holders) await SCHEDULERS[name].remove(taskIdOf(workspace), workspace.env);
  if (installedTask(workspace)) recordInstalled(workspace, undefined);
  return holders;
}
