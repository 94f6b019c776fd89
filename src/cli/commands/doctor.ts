import type { Command } from 'commander';
import { counted } from '../../system/printable.js';
import { requireTopic } from '../../workspace/topic-file.js';
import { diagnose } from '../../health/doctor/doctor.js';
import { EXIT } from '../exit.js';
import { hanging } from '../layout.js';
import { print, printJson } from '../output.js';
import { workspaceOf } from '../workspace.js';

export interface DoctorFlags {
  readonly offline?: boolean;
  readonly sendTest?: boolean;
  readonly json?: boolean;
}

const HEADINGS = { workspace: 'Workspace', programs: 'Programs', topic: 'Topic', scheduler: 'Scheduler' };

export async function doctorCommand(
  name: string | undefined,
  { json, ...options }: DoctorFlags,
  command: Command,
): Promise<void> {
  const workspace = workspaceOf(command);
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
}
