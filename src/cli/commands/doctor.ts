import { Option } from '@commander-js/extra-typings';
import { counted } from '../../system/printable.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { EXIT } from '../exit.js';
import { hanging, print, printJson } from '../output.js';

const HEADINGS = { workspace: 'Workspace', programs: 'Programs', topic: 'Topic', scheduler: 'Scheduler' };

export function addDoctor(program: Program): void {
  program
    .command('doctor')
    .description('test keys, engines, the disk, optional programs, alerts and the scheduler')
    .argument('[name]', 'one topic (default: all)')
    .option('--offline', 'contact no engine or mail server')
    .addOption(new Option('--send-test', 'send a test alert to each recipient').conflicts('offline'))
    .option('--json', 'print a line of JSON for each diagnosis')
    .addHelpText('after', examples('doctor', 'doctor bees --send-test'))
    .action(async (name, { json, ...options }) => {
      const { diagnose } = await import('../../health/doctor/doctor.js');
      const { requireTopic } = await import('../../workspace/topic-file.js');
      const workspace = await workspaceOf(program);
      if (name !== undefined) requireTopic(workspace, name);
      const count = { ok: 0, note: 0, warning: 0, problem: 0 };
      for await (const { subject, topic = null, diagnoses } of diagnose(workspace, name, options)) {
        if (!json) print(`${HEADINGS[subject]} ${topic ?? ''}`.trim());
        for (const { level, text } of diagnoses) {
          count[level] += 1;
          if (json) printJson({ subject, topic, level, text });
          else print(hanging(`  ${(level === 'problem' ? 'PROBLEM' : level).padEnd(7)}  `, text));
        }
      }
      if (!json) print(`\n${counted(count.problem, 'problem')}, ${counted(count.warning, 'warning')}.`);
      if (count.problem > 0) process.exitCode = EXIT.failed;
    });
}
