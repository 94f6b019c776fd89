// Collecting with nobody at the terminal. One call of `run --due` is a "check". The system's scheduler (schedulers/)
// or `schedule watch` (watch.ts) makes one every so often. For each topic, due-work.ts says what is due and
// due-topic.ts does it. Every run, by hand too, goes through supervised-run.ts, which writes the log (log.ts) and gives
// the result to notifier.ts for the alerts. state-files.ts holds what one check leaves for the next.
import { existsSync } from 'node:fs';
import { InputError } from '../system/errors.js';
import type { CollectOptions } from '../rounds/collect/collect.js';
import type { Progress } from '../rounds/progress.js';
import { archivesWithoutTopic, topicNames } from '../workspace/topic-file.js';
import { topicsFolder, type Workspace } from '../workspace/workspace.js';
import { HEARTBEAT, pingHeartbeat } from '../alerts/webhook.js';
import { roundsOf } from './due-work.js';
import { recordCheck } from './state-files.js';
import { explain } from '../system/secrets.js';
import { runTopicIfDue, type DueResult } from './due-topic.js';

export interface DueOptions extends Omit<CollectOptions, 'onProgress'> {
  /** Who makes the check, so that `doctor` can tell a scheduler from a person. */
  readonly caller?: string;
  readonly onProgress?: (topic: string, progress: Progress) => void;
  readonly onResult?: (topic: string, result: DueResult) => void;
  /** Trouble that belongs to no topic, such as a heartbeat that could not be sent. */
  readonly onWarning?: (message: string) => void;
}

/** An archive that was on a schedule when its topic file went. Checking it fails, and so its owner is told. */
function wasScheduled(workspace: Workspace, name: string): boolean {
  try {
    return roundsOf(workspace, name).at(-1)?.topic.schedule !== undefined;
  } catch {
    return true;
  }
}

export function requireTopics(workspace: Workspace): void {
  if (existsSync(topicsFolder(workspace)) || archivesWithoutTopic(workspace).length > 0) return;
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
  const abandoned = archivesWithoutTopic(workspace).filter((name) => wasScheduled(workspace, name));
  for (const name of [...topicNames(workspace), ...abandoned]) {
    options.signal?.throwIfAborted();
    const result = await runTopicIfDue(workspace, name, {
      ...collecting,
      onProgress: (event) => onProgress?.(name, event),
    });
    results.set(name, result);
    onResult?.(name, result);
  }
  if (!workspace.env[HEARTBEAT]) return results;
  // When no alert can be sent, a missing heartbeat still makes the monitoring service raise the alarm.
  const isUntold = [...results.values()].some((result) => result.kind === 'failed' && !result.told);
  if (isUntold) onWarning?.('The heartbeat was not sent, because a topic has failed and nobody could be told.');
  else await pingHeartbeat(workspace).catch(warn);
  return results;
}
