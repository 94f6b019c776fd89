import type { Command } from 'commander';
import { InputError } from '../../system/errors.js';
import { suggest } from '../../system/nearest.js';
import { previewTopic } from '../../rounds/preview.js';
import { readTopic } from '../../workspace/topic-file.js';
import { EXIT } from '../exit.js';
import { print, printJson, say } from '../output.js';
import { describePreview } from '../preview.js';
import { workspaceOf } from '../workspace.js';

export interface PreviewFlags {
  readonly source?: string;
  readonly json?: boolean;
}

export async function previewCommand(name: string, { source, json }: PreviewFlags, command: Command): Promise<void> {
  const workspace = workspaceOf(command);
  const topic = readTopic(workspace, name);
  const names = topic.sources.map((each) => each.name);
  if (names.length === 0) throw new InputError(`"${name}" has no source.`, `Add one with "topictrail edit ${name}".`);
  if (source !== undefined && !names.includes(source))
    throw new InputError(`"${name}" has no source "${source}".`, suggest(source, names));

  const sources = topic.sources.filter((each) => each.name === (source ?? each.name));
  say(`Asking ${sources.map((each) => each.name).join(', ')}. Nothing is stored.`);
  const previews = await previewTopic(workspace, { ...topic, sources });
  if (json) previews.forEach(printJson);
  else print(previews.map(describePreview).join('\n\n'));
  if (previews.some(({ problem }) => problem)) process.exitCode = EXIT.unfinished;
}
