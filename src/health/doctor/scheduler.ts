import { existsSync } from 'node:fs';
import { HOUR, MINUTE, formatDuration } from '../../system/duration.js';
import { describeSchedule } from '../../workspace/schedule.js';
import { validTopics } from '../../workspace/topic-file.js';
import type { Workspace } from '../../workspace/workspace.js';
import { HEARTBEAT, secretAddress } from '../../alerts/webhook.js';
import { installedTask, lastChecks, type InstalledTask } from '../../schedule/scheduler-state.js';
import { schedulersHolding } from '../../schedule/schedulers/install.js';
import { taskIdOf, longestCheckInterval } from '../../schedule/schedulers/task.js';
import { SCHEDULER_LOG } from '../../schedule/schedulers/scheduler.js';
import { explain } from '../../system/secrets.js';
import { unsavedVariables } from '../../schedule/variables.js';
import { note, ok, problem, warning, type Diagnosis } from '../../schedule/diagnosis.js';

const AGAIN = 'Type: topictrail schedule install';

async function testInstalled(workspace: Workspace, task: InstalledTask): Promise<Diagnosis[]> {
  const { scheduler, id, command, minutes, at } = task;
  if (id !== taskIdOf(workspace))
    return [problem(`The workspace has moved since ${scheduler} was told of it.\n${AGAIN}`)];
  if (!(await schedulersHolding(workspace)).includes(scheduler)) {
    return [problem(`${scheduler} no longer has this workspace's task, or it belongs to another user.\n${AGAIN}`)];
  }
  const gone = command.slice(0, 2).find((path) => !existsSync(path));
  if (gone) return [problem(`${scheduler} calls ${gone}, which is gone.\n${AGAIN}`)];

  const [now, pause, called = 0] = [workspace.clock.now(), minutes * MINUTE, lastChecks(workspace)[scheduler]];
  const every = describeSchedule({ kind: 'interval', ms: pause });
  const tooSlow = pause > 3 * longestCheckInterval(workspace) && minutes > 1;
  const pace = tooSlow ? [warning(`A call ${every} is too seldom for one of the topics.\n${AGAIN}`)] : [];
  if (now - Math.max(called, at) <= 2 * pause + 5 * MINUTE) {
    const last = `It last did so ${formatDuration(now - called)} ago.`;
    return [
      called < at
        ? note(`${scheduler} is to call ${every}, and has not yet.`)
        : ok(`${scheduler} calls ${every}. ${last}`),
      ...pace,
    ];
  }
  const where =
    scheduler === 'systemd'
      ? `"journalctl --user -u ${id}"`
      : scheduler === 'windows'
        ? `the history of the task ${id}`
        : SCHEDULER_LOG;
  const silence = `${scheduler} should call ${every}, but has not for ${formatDuration(now - Math.max(called, at))}.`;
  return [problem(`${silence}\nUnless the computer was off or a long round is running, look at ${where}.`), ...pace];
}

/** `schedule watch`, GitHub and entries made by hand are known only by their calls. */
function testOthers(workspace: Workspace): Diagnosis {
  const [latest] = Object.entries(lastChecks(workspace))
    .filter(([caller]) => caller !== 'hand')
    .sort(([, a], [, b]) => b - a);
  if (!latest) return problem(`No scheduler calls "topictrail run --due", so no round will start by itself.\n${AGAIN}`);
  const silence = workspace.clock.now() - latest[1];
  const text = `No scheduler is installed from here. The last call was ${formatDuration(silence)} ago, by ${latest[0]}.`;
  return silence <= (latest[0] === 'watch' ? 3 : 26) * HOUR ? ok(text) : problem(`${text}\n${AGAIN}`);
}

function testHeartbeat({ env }: Workspace): Diagnosis {
  if (!env[HEARTBEAT]) return note(`With no ${HEARTBEAT} in .env, nobody notices if this computer stops.`);
  try {
    return ok(`Each call pings ${secretAddress(HEARTBEAT, env).host}.`);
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
    ...(task ? await testInstalled(workspace, task) : [testOthers(workspace)]),
    ...unsaved.map((name) => warning(`${name} is set in this terminal, where no scheduler sees it. Add it to .env.`)),
    testHeartbeat(workspace),
  ];
}
