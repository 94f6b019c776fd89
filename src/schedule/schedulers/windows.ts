import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../system/errors.js';
import { tryProgram, runProgram, xmlText, type ScheduledTask, type Scheduler } from './scheduler.js';

/** As a Windows program splits its command line: backslashes are doubled only before a quote. */
const quoted = (word: string): string =>
  `"${word.replace(/(\\*)("|$)/g, (_, run, end) => run + run + (end && '\\"'))}"`;

function taskXml({ dir, command, minutes }: ScheduledTask): string {
  const [program, ...args] = command;
  const variable = /%\w+%/.exec(command.join(' '))?.[0];
  if (variable) {
    throw new InputError(
      `Task Scheduler would take the ${variable} in a folder's name for a variable, and has no way to escape it.`,
      'Rename the folder, or keep "topictrail schedule watch" running.',
    );
  }
  // By default a task is skipped on battery power, and stopped after three days.
  return `<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>topictrail: collect the rounds that are due in ${xmlText(dir)}</Description>
  </RegistrationInfo>
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT${minutes}M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author"><LogonType>InteractiveToken</LogonType></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>Parallel</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>${xmlText(quoted(program))}</Command>
      <Arguments>${xmlText(args.map(quoted).join(' '))}</Arguments>
    </Exec>
  </Actions>
</Task>
`;
}

export const windows: Scheduler = {
  entries: (task) => [{ name: `${task.id}.xml`, text: taskXml(task) }],

  async install(task, env) {
    const text = `\ufeff<?xml version="1.0" encoding="UTF-16"?>\n${taskXml(task)}`;
    const folder = mkdtempSync(join(tmpdir(), 'topictrail-'));
    try {
      writeFileSync(join(folder, 'task.xml'), text, 'utf16le');
      await runProgram(['schtasks', '/Create', '/F', '/TN', task.id, '/XML', join(folder, 'task.xml')], env);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
    return [
      'The task runs while you are logged on, in a window of its own. To run it unseen and at all times, open it in ' +
        'Task Scheduler and choose "Run whether user is logged on or not".',
    ];
  },

  remove: (id, env) => runProgram(['schtasks', '/Delete', '/F', '/TN', id], env),

  has: async (id, env) => (await tryProgram(['schtasks', '/Query', '/TN', id], env)).ok,
};
