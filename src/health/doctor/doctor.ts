// `doctor` tests what a round needs before it is needed, and gives a diagnosis for each test: of the workspace and the
// optional programs (workspace.ts), each topic (schedule/readiness.ts) and its alerts (alerts.ts), and the scheduler
// (scheduler.ts). `status` (../status.ts) tests nothing: it only reads how each topic stands.
import { readTopic, topicNames } from '../../workspace/topic-file.js';
import type { Workspace } from '../../workspace/workspace.js';
import { explain } from '../../system/secrets.js';
import { testAlerts, type AlertTestOptions } from './alerts.js';
import { problem, type Diagnosis } from '../../schedule/diagnosis.js';
import { testScheduler } from './scheduler.js';
import { testReadiness, type TestOptions } from '../../schedule/readiness.js';
import { testPrograms, testWorkspace } from './workspace.js';

export interface SubjectDiagnoses {
  readonly subject: 'workspace' | 'programs' | 'topic' | 'scheduler';
  readonly topic?: string;
  readonly diagnoses: readonly Diagnosis[];
}

export type DoctorOptions = TestOptions & AlertTestOptions;

async function diagnoseTopic(workspace: Workspace, name: string, options: DoctorOptions): Promise<Diagnosis[]> {
  try {
    const topic = readTopic(workspace, name);
    return [...(await testReadiness(workspace, topic, options)), ...(await testAlerts(workspace, topic, options))];
  } catch (error) {
    return [problem(explain(error, workspace.env))];
  }
}

/** Tests all that a round with no one at the terminal depends on, for one topic or for all. */
export async function* diagnose(
  workspace: Workspace,
  name: string | undefined,
  options: DoctorOptions,
): AsyncIterable<SubjectDiagnoses> {
  yield { subject: 'workspace', diagnoses: await testWorkspace(workspace) };
  yield { subject: 'programs', diagnoses: await testPrograms(workspace) };
  for (const topic of name === undefined ? topicNames(workspace) : [name]) {
    yield { subject: 'topic', topic, diagnoses: await diagnoseTopic(workspace, topic, options) };
  }
  yield { subject: 'scheduler', diagnoses: await testScheduler(workspace) };
}
