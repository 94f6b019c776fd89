// `doctor` tests what a round needs before it is needed, and gives a diagnosis for each test: of the workspace and the
// optional programs (workspace.ts), each topic (schedule/readiness.ts) and its alerts (alerts.ts), and the scheduler
// (scheduler.ts). `status` (../status.ts) tests nothing: it only reads how each topic stands.
import { concernsAbout } from '../../alerts/concerns.js';
import { lostFilesWarning } from '../../archive/evidence/lost-files.js';
import { ArchiveReader } from '../../archive/reader.js';
import { readTopic, studyNames } from '../../workspace/topic-file.js';
import { archiveFolder, type Workspace } from '../../workspace/workspace.js';
import { explain } from '../../system/secrets.js';
import { testAlerts, type AlertTestOptions } from './alerts.js';
import { problem, warning, type Diagnosis } from '../../schedule/diagnosis.js';
import { testScheduler } from './scheduler.js';
import { testReadiness, type TestOptions } from '../../schedule/readiness.js';
import { testPrograms, testWorkspace } from './workspace.js';

export interface SubjectDiagnoses {
  readonly subject: 'workspace' | 'programs' | 'topic' | 'scheduler';
  readonly topic?: string;
  readonly diagnoses: readonly Diagnosis[];
}

export type DoctorOptions = TestOptions & AlertTestOptions;

function testArchive(workspace: Workspace, name: string): Diagnosis[] {
  const archive = new ArchiveReader(archiveFolder(workspace, name));
  try {
    const concerns = concernsAbout(name, archive, workspace.clock.now());
    const lost = lostFilesWarning(archive.lostFiles());
    // A mass lapse may be true, and then there is nothing to fix.
    const diagnoses = concerns.map(({ kind, text }) => (kind === 'unread' ? problem(text) : warning(text)));
    return lost ? [...diagnoses, warning(lost)] : diagnoses;
  } finally {
    archive.close();
  }
}

async function diagnoseTopic(workspace: Workspace, name: string, options: DoctorOptions): Promise<Diagnosis[]> {
  try {
    const topic = readTopic(workspace, name);
    return [
      ...(await testReadiness(workspace, topic, { ...options, selfTest: true })),
      ...testArchive(workspace, name),
      ...(await testAlerts(workspace, topic, options)),
    ];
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
  for (const topic of name === undefined ? studyNames(workspace) : [name]) {
    yield { subject: 'topic', topic, diagnoses: await diagnoseTopic(workspace, topic, options) };
  }
  yield { subject: 'scheduler', diagnoses: await testScheduler(workspace) };
}
