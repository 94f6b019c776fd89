// `new` and `edit`. Both fill in a `TopicDraft` (draft.ts): first from the flags (flags.ts), and then, at a terminal, from
// questions. interview.ts asks a new topic's questions in order, and review.ts lets the user go back to any of them.
// The questions are in questions.ts, sources.ts and alerts.ts, and ask.ts puts them on the screen. Nothing is written
// until finish.ts saves the draft.
import { existsSync, readFileSync } from 'node:fs';
import { describeSources } from '../../sources/catalog.js';
import { InputError } from '../../system/errors.js';
import { readWrittenTopic, requireTopic, unicodeIn, type WrittenTopic } from '../../workspace/topic-file.js';
import { topicFile, type Workspace } from '../../workspace/workspace.js';
import { complain, hasTerminal } from '../output.js';
import { TopicDraft, isRecord } from './draft.js';
import { isKeyless } from './prices.js';
import { finish } from './finish.js';
import { applyFlags, type TopicFlags } from './flags.js';

const EXAMPLE = 'new bees --query "bees OR beekeeping" --source mediawiki --schedule monthly --yes';

const noTerminal = (missing: readonly string[], example: string): InputError =>
  new InputError(
    `There is no terminal to ask on, so give ${missing.join(' and ')}.`,
    `For example: topictrail ${example}`,
  );

function requireUnusedName(workspace: Workspace, name: string): void {
  if (!existsSync(topicFile(workspace, name))) return;
  throw new InputError(
    `There is already a topic "${name}".`,
    `Change it with "topictrail edit ${name}", or replace it with --force.`,
  );
}

async function draftFromFlags(workspace: Workspace, name: string | undefined, flags: TopicFlags): Promise<TopicDraft> {
  const draft = new TopicDraft(workspace, name ?? 'unnamed');
  if (name !== undefined && !flags.force) requireUnusedName(workspace, name);
  await applyFlags(draft, flags);
  const kinds = draft.sources.map((source) => draft.describe(source)?.kind);
  const needsQuery = flags.query === undefined && (kinds.length === 0 ? !flags.source : kinds.includes('engine'));
  const missing = [name === undefined && 'a name', needsQuery && '--query', !flags.yes && '--yes'].filter(
    (flag) => flag !== false,
  );
  if (missing.length > 0 && !flags.yes) throw noTerminal(missing, EXAMPLE);
  if (missing.length > 0)
    throw new InputError(
      `With --yes nothing is asked, so give ${missing.join(' and ')}.`,
      `For example: topictrail ${EXAMPLE}`,
    );
  if (flags.query && !flags.source && kinds.length === 0) {
    for (const { type } of describeSources(workspace.engines).filter(isKeyless)) draft.addSource({ type });
  }
  return draft;
}

export async function newTopic(workspace: Workspace, given: string | undefined, flags: TopicFlags): Promise<void> {
  if (flags.yes || !hasTerminal()) return finish(await draftFromFlags(workspace, given, flags), flags);

  const { askName, confirmReplacing, interview } = await import('./interview.js');
  const draft = new TopicDraft(workspace, given ?? (await askName(workspace, flags)));
  await applyFlags(draft, flags);
  const replaces = existsSync(topicFile(workspace, draft.name));
  if (replaces && !flags.force) await confirmReplacing(draft.name);
  await interview(draft, flags);
  // Someone may have made one while the questions were being answered.
  if (!replaces && existsSync(topicFile(workspace, draft.name))) await confirmReplacing(draft.name);
  await finish(draft, flags);
}

/** A file that is not even JSON can only be fixed as text. */
async function writtenTopic(workspace: Workspace, name: string, canAsk: boolean): Promise<WrittenTopic> {
  try {
    const { written } = readWrittenTopic(workspace, name);
    if (isRecord(written)) return written;
    throw new InputError(`topics/${name}.json is not a topic.`, 'A topic is a set of keys in curly brackets.');
  } catch (error) {
    if (!canAsk || !(error instanceof InputError)) throw error;
    complain(error.message, error.advice);
    return (await import('./review.js')).editAsText(
      unicodeIn(readFileSync(topicFile(workspace, name)), `topics/${name}.json`),
    );
  }
}

export async function editTopic(workspace: Workspace, name: string, flags: TopicFlags): Promise<void> {
  requireTopic(workspace, name);
  if (!flags.yes && !hasTerminal())
    throw noTerminal(['the changes as flags', '--yes'], `edit ${name} --schedule yearly --yes`);
  const draft = new TopicDraft(workspace, name, await writtenTopic(workspace, name, !flags.yes));
  await applyFlags(draft, flags);
  if (!flags.yes) {
    const { fixMistypedKeys, review } = await import('./review.js');
    await fixMistypedKeys(draft);
    await review(draft);
  }
  await finish(draft, flags);
}
