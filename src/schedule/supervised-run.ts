import type { CollectOptions } from '../rounds/collect/collect.js';
import type { Progress, RoundSummary } from '../rounds/progress.js';
import { BusyError } from '../system/errors.js';
import { readTopic } from '../workspace/topic-file.js';
import type { Workspace } from '../workspace/workspace.js';
import { Log } from './log.js';
import { Notifier } from './notifier.js';
import { explain } from '../system/secrets.js';

type NotifierUse = (notifier: Notifier) => Promise<void> | void;

/** Where the progress and the result of a run go. */
export interface Supervision {
  readonly log: Log;
  readonly options: CollectOptions;
  readonly withNotifier: (use: NotifierUse) => Promise<void>;
}

/**
 * Collects or retries a round, writes its log, and queues its summary or the alert of its failure. An error that
 * comes before the round has begun is only thrown, because nothing has changed yet.
 */
export async function supervisedRun<Summary extends RoundSummary | undefined>(
  { log, options, withNotifier }: Supervision,
  run: (options: CollectOptions) => Promise<Summary>,
): Promise<Summary> {
  function onProgress(progress: Progress): void {
    log.progress(progress);
    options.onProgress?.(progress);
  }

  try {
    const summary = await run({ ...options, onProgress });
    if (!summary) return summary;
    log.stored(summary);
    await withNotifier((notifier) => notifier.recordSuccess());
    return summary;
  } catch (error) {
    if (!log.hasRound) throw error;
    if (options.signal?.aborted) log.write('Stopped.');
    else await withNotifier((notifier) => notifier.recordFailure(error, { beganWork: true }));
    throw error;
  }
}

/** A supervised run that a person started. It takes the notifier only at the end, so `run --due` never blocks it. */
export function runByHand(
  workspace: Workspace,
  name: string,
  options: CollectOptions,
  run: (options: CollectOptions) => Promise<RoundSummary>,
): Promise<RoundSummary> {
  const log = new Log(workspace, name);
  const { alerts } = readTopic(workspace, name);
  const warn = (message: string): void => options.onProgress?.({ kind: 'warning', message });

  async function withNotifier(use: NotifierUse): Promise<void> {
    let notifier: Notifier | undefined;
    try {
      notifier = new Notifier(workspace, name, log, warn);
      notifier.state.alerts = alerts;
      notifier.state.working = undefined;
      await use(notifier);
      await notifier.send();
    } catch (error) {
      // If `run --due` has the notifier, it sends the summary itself, now or at its next check.
      if (!(error instanceof BusyError)) warn(`No alert could be sent: ${explain(error, workspace.env)}`);
    } finally {
      notifier?.close();
    }
  }

  return supervisedRun({ log, options, withNotifier }, run);
}
