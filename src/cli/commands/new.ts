import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { InputError } from '../../system/errors.js';
import { describeSources } from '../../sources/catalog.js';
import { topicFile, type Workspace } from '../../workspace/workspace.js';
import { Draft } from '../prompt/draft.js';
import { isKeyless } from '../prompt/facts.js';
import { finish } from '../prompt/finish.js';
import { applyFlags, type TopicFlags } from '../prompt/flags.js';
import { hasTerminal, noTerminal } from '../prompt/terminal.js';
import { workspaceOf } from '../workspace.js';

const EXAMPLE = 'new bees --query "bees OR beekeeping" --source mediawiki --schedule monthly --yes';

function requireFree(workspace: Workspace, name: string): void {
  if (!existsSync(topicFile(workspace, name))) return;
  throw new InputError(
    `There is already a topic "${name}".`,
    `Change it with "topictrail edit ${name}", or replace it with --force.`,
  );
}

async function byFlags(workspace: Workspace, name: string | undefined, flags: TopicFlags): Promise<Draft> {
  const draft = new Draft(workspace, name ?? 'unnamed');
  if (name !== undefined && !flags.force) requireFree(workspace, name);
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

export async function newCommand(given: string | undefined, flags: TopicFlags, command: Command): Promise<void> {
  const workspace = workspaceOf(command);
  if (flags.yes || !hasTerminal()) return finish(await byFlags(workspace, given, flags), flags, command);

  const { askName, confirmReplacing, interview } = await import('../prompt/interview.js');
  const draft = new Draft(workspace, given ?? (await askName(workspace, flags)));
  await applyFlags(draft, flags);
  const replaces = existsSync(topicFile(workspace, draft.name));
  if (replaces && !flags.force) await confirmReplacing(draft.name);
  await interview(draft, flags);
  // Someone may have made one while the questions were being answered.
  if (!replaces && existsSync(topicFile(workspace, draft.name))) await confirmReplacing(draft.name);
  await finish(draft, flags, command);
}
