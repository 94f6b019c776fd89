import { Study, type Scopes, type View } from '../analysis/study.js';
import { ArchiveReader } from '../archive/reader.js';
import type { StoredContents } from '../content/stored.js';
import { InputError } from '../system/errors.js';
import { Judgements } from '../model/judgements.js';
import { entryOf } from '../system/maps.js';
import { counted } from '../system/printable.js';
import { contentCacheOf } from './contents/cache.js';
import { contentsOf } from './contents/contents.js';
import { readJudgements } from './judgements/read.js';
import { shownResultsIn } from './shown-results.js';
import { readTopic } from './topic-file.js';
import type { Topic } from './topic.js';
import { archiveFolder, type Workspace } from './workspace.js';

/** A topic with all that was recorded for it. Close it when done. */
export interface OpenStudy {
  readonly topic: Topic;
  readonly archive: ArchiveReader;
  /** The study through a view, with the judgements beside the topic applied. Views share the archive. */
  study(view?: View): Study;
  close(): void;
}

const scopesOf = ({ sources }: Topic): Scopes =>
  new Map(sources.flatMap(({ name, scope }) => (typeof scope === 'string' ? [[name, scope]] : [])));

/** The judgements without their verdicts on rounds that exist, but are discarded or left out of view. */
function forRoundsIn({ rounds }: ArchiveReader, judgements: Judgements, labels: readonly string[]): Judgements {
  const leftOut = new Set(labels);
  for (const { label } of rounds) leftOut.delete(label);
  if (leftOut.size === 0) return judgements;
  return new Judgements(
    judgements.all.map((each) =>
      each.correction && leftOut.has(each.correction.round) ? { ...each, correction: undefined } : each,
    ),
  );
}

export function openStudy(workspace: Workspace, name: string): OpenStudy {
  const topic = readTopic(workspace, name);
  const archive = new ArchiveReader(archiveFolder(workspace, name));
  const labels = [...archive.rounds, ...archive.discarded].map(({ label }) => label);
  let judgements: Judgements | undefined;
  const earlier = new Map<string, ArchiveReader>();

  const cache = contentCacheOf(workspace, name);
  const contents = new Map<ArchiveReader, StoredContents>();

  function factsFor({ beforeRejudging, withoutPastRounds }: View): ArchiveReader {
    if (beforeRejudging === undefined && !withoutPastRounds) return archive;
    if (beforeRejudging !== undefined && !archive.rejudgings[beforeRejudging - 1]) {
      const had = counted(archive.rejudgings.length, 'rejudging');
      throw new InputError(`There is no rejudging ${beforeRejudging}.`, `"${name}" has had ${had}.`);
    }
    const options = { beforeRejudging, withoutPastRounds };
    return entryOf(earlier, JSON.stringify(options), () => new ArchiveReader(archive.dir, options));
  }

  return {
    topic,
    archive,
    study(view = {}) {
      const facts = factsFor(view);
      const applied = view.withoutJudgements ? undefined : (judgements ??= readJudgements(workspace, name, { labels }));
      return new Study(
        facts,
        view,
        entryOf(contents, facts, () => contentsOf(facts, cache)),
        applied && forRoundsIn(facts, applied, labels),
        scopesOf(topic),
        shownResultsIn(archive, workspace.engines),
      );
    },
    close: () => [cache, archive, ...earlier.values()].forEach((each) => each.close()),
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
