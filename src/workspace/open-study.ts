import { Study, type View } from '../analysis/study.js';
import { Snapshot } from '../archive/snapshot.js';
import { InputError } from '../system/errors.js';
import type { Judgements } from '../model/judgements.js';
import { counted } from '../system/printable.js';
import { readJudgements } from './judgements-file.js';
import { readTopic } from './topic-file.js';
import type { Topic } from './topic.js';
import { archiveFolder, type Workspace } from './workspace.js';
import { mainContentIn } from './main-content.js';

/** A topic with all that was recorded for it. Close it when done. */
export interface OpenStudy {
  readonly topic: Topic;
  readonly snapshot: Snapshot;
  /** The study through a view, with the judgements beside the topic applied. Views share the snapshot. */
  study(view?: View): Study;
  close(): void;
}

export function openStudy(workspace: Workspace, name: string): OpenStudy {
  const topic = readTopic(workspace, name);
  const snapshot = new Snapshot(archiveFolder(workspace, name));
  const labels = snapshot.rounds.map(({ label }) => label);
  let judgements: Judgements | undefined;
  const earlier = new Map<number, Snapshot>();

  function before(rejudging: number): Snapshot {
    const count = snapshot.rejudgings.length;
    if (!snapshot.rejudgings[rejudging - 1]) {
      throw new InputError(`There is no rejudging ${rejudging}.`, `"${name}" has had ${counted(count, 'rejudging')}.`);
    }
    const facts = earlier.get(rejudging) ?? new Snapshot(snapshot.dir, rejudging);
    earlier.set(rejudging, facts);
    return facts;
  }

  return {
    topic,
    snapshot,
    study(view = {}) {
      const facts = view.beforeRejudging === undefined ? snapshot : before(view.beforeRejudging);
      const applied = view.withoutJudgements ? undefined : (judgements ??= readJudgements(workspace, name, { labels }));
      return new Study(facts, view, mainContentIn(snapshot), applied);
    },
    close: () => [snapshot, ...earlier.values()].forEach((each) => each.close()),
  };
}

/** Opens a study for as long as `use` takes. */
export async function withStudy<T>(
  workspace: Workspace,
  name: string,
  use: (open: OpenStudy) => T | Promise<T>,
): Promise<T> {
  const open = openStudy(workspace, name);
  try {
    return await use(open);
  } finally {
    open.close();
  }
}
