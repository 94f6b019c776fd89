import type { Command } from 'commander';
import { MINUTE, SECOND, parseDuration } from '../../system/duration.js';
import { InputError } from '../../system/errors.js';
import { describeSchedule } from '../../workspace/schedule.js';
import type { Workspace } from '../../workspace/workspace.js';
import { requireTopics } from '../../schedule/run-due.js';
import {
  installSchedule,
  removeSchedule,
  scheduleEntries,
  type ScheduleOptions,
} from '../../schedule/schedulers/install.js';
import { watchSchedules } from '../../schedule/watch.js';
import { interruptibly } from '../interrupt.js';
import { print as printData, say, warn } from '../output.js';
import { dueDisplay } from '../ticking.js';
import { workspaceOf } from '../workspace.js';

function workspaceWithTopics(command: Command): Workspace {
  const workspace = workspaceOf(command);
  requireTopics(workspace);
  return workspace;
}

export async function install(flags: ScheduleOptions, command: Command): Promise<void> {
  const { scheduler, minutes, cautions } = await installSchedule(workspaceWithTopics(command), flags);
  const every = describeSchedule({ kind: 'interval', ms: minutes * MINUTE });
  say(`${scheduler} now looks for due rounds ${every}.\n"topictrail doctor" tests whether it really does.`);
  cautions.forEach(warn);
}

export async function remove(_flags: object, command: Command): Promise<void> {
  const holders = await removeSchedule(workspaceWithTopics(command));
  say(holders.length > 0 ? `Removed from ${holders.join(' and ')}.` : 'No scheduler has a job for this workspace.');
}

export async function print(flags: ScheduleOptions, command: Command): Promise<void> {
  const entries = await scheduleEntries(workspaceWithTopics(command), flags);
  const named = entries.map(({ name, text }) => (entries.length > 1 ? `# ${name}\n${text}` : text));
  printData(named.join('\n').trimEnd());
}

export async function watch({ every }: { every?: string }, command: Command): Promise<void> {
  const { dir } = workspaceWithTopics(command);
  const pause = every === undefined ? undefined : parseDuration(every);
  if (pause !== undefined && pause < SECOND) throw new InputError(`--every ${every} is too short.`, 'Give 1s or more.');
  const { options, stop } = dueDisplay();
  say(`Watching ${dir} for due rounds. Ctrl-C stops.`);
  await interruptibly('', (signal) =>
    watchSchedules(() => workspaceOf(command), { ...options, pause, signal }).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    }),
  ).finally(stop);
  say('Stopped. All that was collected is kept.');
}
