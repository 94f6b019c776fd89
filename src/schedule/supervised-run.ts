import { BusyError } from '../system/errors.js';
import type { CollectOptions } from '../rounds/collect/collect.js';
import type { Progress, RoundSummary } from '../rounds/progress.js';
import { readTopic } from '../workspace/topic-file.js';
import type { Workspace } from '../workspace/workspace.js';
import { Desk } from './notifier.js';
import { Log } from './log.js';
import { explain } from '../system/secrets.js';

/** Gives a round that is run by hand what a scheduled one has: its log, and its digest or the news of its failure. */
export async function runByHand(
  workspace: Workspace,
  name: string,
  options: CollectOptions,
  work: (options: CollectOptions) => Promise<RoundSummary>,
): Promise<RoundSummary> {
  const log = new Log(workspace, name);
  const { alerts } = readTopic(workspace, name);
  const onProgress = (progress: Progress): void => {
    log.progress(progress);
    options.onProgress?.(progress);
  };
  const warn = (message: string): void => options.onProgress?.({ kind: 'warning', message });

  async function tell(note: (desk: Desk) => Promise<void> | void): Promise<void> {
    let desk: Desk | undefined;
    try {
      desk = new Desk(workspace, name, log, warn);
      desk.memory.alerts = alerts;
      desk.memory.working = undefined;
      await note(desk);
      await desk.send();
    } catch (error) {
      // A call of `run --due` that holds the desk sends the digest itself, now or next time.
      if (!(error instanceof BusyError)) warn(`No alert could be sent: ${explain(error, workspace.env)}`);
    } finally {
      desk?.close();
    }
  }

  try {
    const summary = await work({ ...options, onProgress });
    log.stored(summary);
    await tell((desk) => {
      desk.memory.failure = undefined;
      return desk.digest(alerts);
    });
    return summary;
  } catch (error) {
    // A refusal before the round began changes nothing, and the user has just read it.
    if (log.label === undefined) throw error;
    if (options.signal?.aborted) log.write('Stopped.');
    else await tell((desk) => desk.failed(explain(error, workspace.env), { beganWork: true }));
    throw error;
  }
}
