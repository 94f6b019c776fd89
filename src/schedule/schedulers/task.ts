import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { digestOf } from '../../system/digest.js';
import { HOUR, MINUTE, parseDuration } from '../../system/duration.js';
import { InputError } from '../../system/errors.js';
import { shortestGap } from '../../workspace/due.js';
import { parseSchedule } from '../../workspace/schedule.js';
import { validTopics } from '../../workspace/topic-file.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Environment } from '../../system/secrets.js';
import type { ScheduledTask } from './scheduler.js';

const SCRIPT = fileURLToPath(new URL('../../cli/main.js', import.meta.url));

/** The minutes between checks that every scheduler can keep evenly. */
const CHECK_MINUTES = [1, 2, 5, 10, 15, 20, 30, 60, 120, 180, 240, 360, 480, 720, 1440];

const OPTIONAL_PROGRAMS = ['gs', 'tesseract'];

/** Variables that the task itself must set, because some are read before `.env` is. None holds a secret. */
const EARLY_SETTINGS = /^(NODE_EXTRA_CA_CERTS|TESSDATA_PREFIX|TOPICTRAIL_(GHOSTSCRIPT|TESSERACT|CHROMIUM\w*))$/;

const foldersOn = (env: Environment): string[] => (env.PATH ?? '').split(delimiter).filter(isAbsolute);

/**
 * A path to Node that still works after an upgrade. Node's real path often holds its version, so a link on the PATH is
 * better, unless the link is temporary, as those of fnm and npm are.
 */
function lastingNode(env: Environment): string {
  const links = foldersOn(env).map((folder) => join(folder, basename(process.execPath)));
  const lasts = (link: string): boolean =>
    !/fnm_multishells|node_modules/.test(link) && existsSync(link) && realpathSync(link) === process.execPath;
  return links.find(lasts) ?? process.execPath;
}

/** A scheduler's own PATH is nearly empty, and the user's whole PATH could be too long for a line of a crontab. */
function pathFor(env: Environment): string {
  const found = OPTIONAL_PROGRAMS.flatMap((name) => foldersOn(env).find((dir) => existsSync(join(dir, name))) ?? []);
  return [...new Set([...found, '/usr/bin', '/bin'])].join(':');
}

/** The longest time between checks that misses no round of any topic, and starts none very late. */
export function longestCheckInterval(workspace: Workspace): number {
  const pauses = validTopics(workspace).map((topic) => {
    const atSetTimes = topic.schedule !== undefined && parseSchedule(topic.schedule).kind === 'cron';
    return Math.min(shortestGap(topic, workspace.clock.now()) / 3, atSetTimes ? 15 * MINUTE : Infinity);
  });
  return Math.min(...pauses);
}

function minutesFor(workspace: Workspace, every: string | undefined, atMost: number): number {
  if (every === undefined) {
    const pause = Math.min(longestCheckInterval(workspace), atMost);
    return CHECK_MINUTES.findLast((minutes) => minutes * MINUTE <= pause) ?? 1;
  }
  const minutes = parseDuration(every) / MINUTE;
  if (CHECK_MINUTES.includes(minutes)) return minutes;
  const choices = CHECK_MINUTES.map((each) => (each < 60 ? `${each}m` : `${each / 60}h`));
  throw new InputError(`A scheduler cannot check every ${every}.`, `Choose one of: ${choices.join(', ')}.`);
}

export const taskIdOf = ({ dir }: Workspace): string => `topictrail-${digestOf(realpathSync(dir)).slice(-8)}`;

/** The task that hands this workspace's `run --due` to a scheduler. */
export function taskFor(workspace: Workspace, caller: string, every?: string): ScheduledTask {
  const { dir, env } = workspace;
  const early = Object.entries(env).flatMap(([name, value]) =>
    value && EARLY_SETTINGS.test(name) ? [[name, value]] : [],
  );
  const task: ScheduledTask = {
    id: taskIdOf(workspace),
    dir,
    command: [lastingNode(env), SCRIPT, '--dir', dir, '--quiet', 'run', '--due', '--caller', caller],
    env: { PATH: pathFor(env), ...(Object.fromEntries(early) as Record<string, string>) },
    // GitHub bills each check by the minute.
    minutes: minutesFor(workspace, every, caller === 'github' ? 6 * HOUR : HOUR),
  };
  if ([...task.command, ...Object.values(task.env)].some((word) => /\p{Cc}/u.test(word))) {
    throw new InputError('A scheduler cannot be given a path with a line break or a tab in it.', 'Rename the folder.');
  }
  return task;
}
