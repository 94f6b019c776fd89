import { existsSync } from 'node:fs';
import { InputError } from '../system/errors.js';
import type { CollectOptions } from '../rounds/collect/collect.js';
import type { Progress } from '../rounds/progress.js';
import { topicNames } from '../workspace/topic-file.js';
import { topicsFolder, type Workspace } from '../workspace/workspace.js';
import { HEARTBEAT, pingHeartbeat } from '../alerts/webhook.js';
import { recordCheck } from './scheduler-state.js';
import { explain } from '../system/secrets.js';
import { runTopicIfDue, type DueResult } from './due-topic.js';

export interface DueOptions extends Omit<CollectOptions, 'onProgress'> {
  /** Who calls, so that `doctor` can tell a scheduler from a person. */
  readonly caller?: string;
  readonly onProgress?: (topic: string, progress: Progress) => void;
  readonly onResult?: (topic: string, result: DueResult) => void;
  /** Trouble that belongs to no topic, such as a heartbeat that was not heard. */
  readonly onWarning?: (message: string) => void;
}

export function requireTopics(workspace: Workspace): void {
  if (existsSync(topicsFolder(workspace))) return;
  throw new InputError(
    `There is no topics folder in ${workspace.dir}.`,
    'Define a topic with "topictrail new", or name the workspace with --dir.',
  );
}

/** Does all that is due in a workspace, a topic at a time. It is safe to call at any moment, and twice at once. */
export async function runDue(workspace: Workspace, options: DueOptions = {}): Promise<Map<string, DueResult>> {
  const { caller = 'hand', onProgress, onResult, onWarning, ...collecting } = options;
  const warn = (error: unknown): void => onWarning?.(explain(error, workspace.env));
  requireTopics(workspace);
  try {
    recordCheck(workspace, caller);
  } catch (error) {
    warn(error);
  }
  const results = new Map<string, DueResult>();
  for (const name of topicNames(workspace)) {
    options.signal?.throwIfAborted();
    const result = await runTopicIfDue(workspace, name, {
      ...collecting,
      onProgress: (event) => onProgress?.(name, event),
    });
    results.set(name, result);
    onResult?.(name, result);
  }
  if (!workspace.env[HEARTBEAT]) return results;
  // Silence is the one way left to raise the alarm when no alert can.
  const isUntold = [...results.values()].some((result) => result.kind === 'failed' && !result.told);
  if (isUntold) onWarning?.('The heartbeat is withheld, since a topic has failed and nobody could be told.');
  else await pingHeartbeat(workspace).catch(warn);
  return results;
}
