import { readTopic, topicNames } from '../../workspace/topic-file.js';
import type { Workspace } from '../../workspace/workspace.js';
import { explain } from '../../schedule/secrets.js';
import { testAlerts, type AlertTestOptions } from './alerts.js';
import { problem, type Finding } from './finding.js';
import { testScheduler } from './scheduler.js';
import { testTopic, type TestOptions } from './topic.js';
import { testPrograms, testWorkspace } from './workspace.js';

export interface Examination {
  readonly subject: 'workspace' | 'programs' | 'topic' | 'scheduler';
  readonly topic?: string;
  readonly findings: readonly Finding[];
}

export type DoctorOptions = TestOptions & AlertTestOptions;

async function examineTopic(workspace: Workspace, name: string, options: DoctorOptions): Promise<Finding[]> {
  try {
    const topic = readTopic(workspace, name);
    return [...(await testTopic(workspace, topic, options)), ...(await testAlerts(workspace, topic, options))];
  } catch (error) {
    return [problem(explain(error, workspace.env))];
  }
}

/** Tests all that a round with no one at the terminal depends on, for one topic or for all. */
export async function* examine(
  workspace: Workspace,
  name: string | undefined,
  options: DoctorOptions,
): AsyncIterable<Examination> {
  yield { subject: 'workspace', findings: await testWorkspace(workspace) };
  yield { subject: 'programs', findings: await testPrograms(workspace) };
  for (const topic of name === undefined ? topicNames(workspace) : [name]) {
    yield { subject: 'topic', topic, findings: await examineTopic(workspace, topic, options) };
  }
  yield { subject: 'scheduler', findings: await testScheduler(workspace) };
}
