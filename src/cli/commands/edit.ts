import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { InputError } from '../../system/errors.js';
import { decodeSaved } from '../../workspace/saved-text.js';
import { readWrittenTopic, requireTopic, type WrittenTopic } from '../../workspace/topic-file.js';
import { topicFile, type Workspace } from '../../workspace/workspace.js';
import { complain } from '../output.js';
import { Draft, isRecord } from '../prompt/draft.js';
import { finish } from '../prompt/finish.js';
import { applyFlags, type TopicFlags } from '../prompt/flags.js';
import { hasTerminal, noTerminal } from '../prompt/terminal.js';
import { workspaceOf } from '../workspace.js';

/** A file that is not even JSON can only be mended as text. */
async function open(workspace: Workspace, name: string, canAsk: boolean): Promise<WrittenTopic> {
  try {
    const { written } = readWrittenTopic(workspace, name);
    if (isRecord(written)) return written;
    throw new InputError(`topics/${name}.json is not a topic.`, 'A topic is a set of keys in curly brackets.');
  } catch (error) {
    if (!canAsk || !(error instanceof InputError)) throw error;
    complain(error.message, error.advice);
    return (await import('../prompt/review.js')).editAsText(decodeSaved(readFileSync(topicFile(workspace, name))));
  }
}

export async function editCommand(name: string, flags: TopicFlags, command: Command): Promise<void> {
  const workspace = workspaceOf(command);
  requireTopic(workspace, name);
  if (!flags.yes && !hasTerminal())
    throw noTerminal(['the changes as flags', '--yes'], `edit ${name} --schedule yearly --yes`);
  const draft = new Draft(workspace, name, await open(workspace, name, !flags.yes));
  await applyFlags(draft, flags);
  if (!flags.yes) {
    const { mendKeys, review } = await import('../prompt/review.js');
    await mendKeys(draft);
    await review(draft);
  }
  await finish(draft, flags, command);
}
