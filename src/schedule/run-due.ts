import { existsSync } from 'node:fs';
import { InputError } from '../system/errors.js';
import type { CollectOptions } from '../rounds/collect/collect.js';
import type { Progress } from '../rounds/progress.js';
import { topicNames } from '../workspace/topic-file.js';
import { topicsFolder, type Workspace } from '../workspace/workspace.js';
import { HEARTBEAT, pingHeartbeat } from '../alerts/webhook.js';
import { noteCall } from './calls.js';
import { explain } from './secrets.js';
import { tend, type Tended } from './tend.js';

export interface DueOptions extends Omit<CollectOptions, 'onProgress'> {
  /** Who calls, so that `doctor` can tell a scheduler from a person. */
  readonly caller?: string;
  readonly onProgress?: (topic: string, progress: Progress) => void;
  readonly onTended?: (topic: string, tended: Tended) => void;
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
export async function runDue(workspace: Workspace, options: DueOptions = {}): Promise<Map<string, Tended>> {
  const { caller = 'hand', onProgress, onTended, onWarning, ...collecting } = options;
  const warn = (error: unknown): void => onWarning?.(explain(error, workspace.env));
  requireTopics(workspace);
  try {
    noteCall(workspace, caller);
  } catch (error) {
    warn(error);
  }
  const results = new Map<string, Tended>();
  for (const name of topicNames(workspace)) {
    options.signal?.throwIfAborted();
    const tended = await tend(workspace, name, { ...collecting, onProgress: (event) => onProgress?.(name, event) });
    results.set(name, tended);
    onTended?.(name, tended);
  }
  if (!workspace.env[HEARTBEAT]) return results;
  // Silence is the one way left to raise the alarm when no alert can.
  const isUntold = [...results.values()].some((tended) => tended.kind === 'failed' && !tended.told);
  if (isUntold) onWarning?.('The heartbeat is withheld, since a topic has failed and nobody could be told.');
  else await pingHeartbeat(workspace).catch(warn);
  return results;
}
