import { existsSync } from 'node:fs';
import { HOUR, MINUTE, formatDuration } from '../../system/duration.js';
import { describeSchedule } from '../../workspace/schedule.js';
import { validTopics } from '../../workspace/topic-file.js';
import type { Workspace } from '../../workspace/workspace.js';
import { HEARTBEAT, secretAddress } from '../../alerts/webhook.js';
import { installedTask, lastChecks, type InstalledTask } from '../../schedule/state-files.js';
import { schedulersWithTask } from '../../schedule/schedulers/install.js';
import { taskIdOf, longestCheckInterval } from '../../schedule/schedulers/task.js';
import { SCHEDULER_LOG } from '../../schedule/schedulers/scheduler.js';
import { explain } from '../../system/secrets.js';
import { unsavedVariables } from '../../schedule/variables.js';
import { note, ok, problem, warning, type Diagnosis } from '../../schedule/diagnosis.js';

const AGAIN = 'Type: topictrail schedule install';

/** `schedule watch` checks at least hourly. Any other caller should check at least daily. */
const LONGEST_WATCH_SILENCE = 3 * HOUR;
const LONGEST_SILENCE = 26 * HOUR;
/** A scheduler may miss one check, and be this late for the next. */
const ALLOWED_DELAY = 5 * MINUTE;
/** So many times the interval that `schedule install` would choose now. */
const TOO_SELDOM = 3;

const describeInterval = ({ minutes }: InstalledTask): string =>
  describeSchedule({ kind: 'interval', ms: minutes * MINUTE });

function logOf({ scheduler, id }: InstalledTask): string {
  if (scheduler === 'systemd') return `"journalctl --user -u ${id}"`;
  return scheduler === 'windows' ? `the history of the task ${id}` : SCHEDULER_LOG;
}

function testLastCheck(workspace: Workspace, task: InstalledTask): Diagnosis {
  const { scheduler, minutes, at: installedAt } = task;
  const checkedAt = lastChecks(workspace)[scheduler] ?? 0;
  const silence = workspace.clock.now() - Math.max(checkedAt, installedAt);
  const every = describeInterval(task);
  if (silence > 2 * minutes * MINUTE + ALLOWED_DELAY) {
    return problem(
      `${scheduler} should call ${every}, but has not for ${formatDuration(silence)}.\n` +
        `Unless the computer was off or a long round is running, look at ${logOf(task)}.`,
    );
  }
  if (checkedAt < installedAt) return note(`${scheduler} is to call ${every}, and has not yet.`);
  return ok(`${scheduler} calls ${every}. It last did so ${formatDuration(silence)} ago.`);
}

async function testInstalled(workspace: Workspace, task: InstalledTask): Promise<Diagnosis[]> {
  const { scheduler, id, command, minutes } = task;
  if (id !== taskIdOf(workspace))
    return [problem(`The workspace has moved since ${scheduler} was told of it.\n${AGAIN}`)];
  if (!(await schedulersWithTask(workspace)).includes(scheduler)) {
    return [problem(`${scheduler} no longer has this workspace's task, or it belongs to another user.\n${AGAIN}`)];
  }
  const gone = command.slice(0, 2).find((path) => !existsSync(path));
  if (gone) return [problem(`${scheduler} calls ${gone}, which is gone.\n${AGAIN}`)];

  const interval = minutes * MINUTE;
  const isTooSeldom = minutes > 1 && interval > TOO_SELDOM * longestCheckInterval(workspace);
  const seldom = warning(`A check ${describeInterval(task)} is too seldom for one of the topics.\n${AGAIN}`);
  return [testLastCheck(workspace, task), ...(isTooSeldom ? [seldom] : [])];
}

/** Of `schedule watch`, GitHub and tasks made by hand we know only when they last checked. */
function testOtherCallers(workspace: Workspace): Diagnosis {
  const [latest] = Object.entries(lastChecks(workspace))
    .filter(([caller]) => caller !== 'hand')
    .sort(([, a], [, b]) => b - a);
  if (!latest) return problem(`No scheduler calls "topictrail run --due", so no round will start by itself.\n${AGAIN}`);
  const [caller, checkedAt] = latest;
  const silence = workspace.clock.now() - checkedAt;
  const text = `No scheduler is installed from here. The last check was ${formatDuration(silence)} ago, by ${caller}.`;
  return silence <= (caller === 'watch' ? LONGEST_WATCH_SILENCE : LONGEST_SILENCE)
    ? ok(text)
    : problem(`${text}\n${AGAIN}`);
}

function testHeartbeat({ env }: Workspace): Diagnosis {
  if (!env[HEARTBEAT]) return note(`With no ${HEARTBEAT} in .env, nobody notices if this computer stops.`);
  try {
    return ok(`Each check pings ${secretAddress(HEARTBEAT, env).host}.`);
  } catch (error) {
    return problem(explain(error, env));
  }
}

/** Whether something really calls `run --due`, with the settings that it needs. */
export async function testScheduler(workspace: Workspace): Promise<Diagnosis[]> {
  const task = installedTask(workspace);
  if (!task && validTopics(workspace).every(({ schedule }) => schedule === undefined)) {
    return [note('No topic has a schedule.')];
  }
  const unsaved = task ? unsavedVariables(workspace) : [];
  return [
    ...(task ? await testInstalled(workspace, task) : [testOtherCallers(workspace)]),
    ...unsaved.map((name) => warning(`${name} is set in this terminal, where no scheduler sees it. Add it to .env.`)),
    testHeartbeat(workspace),
  ];
}
