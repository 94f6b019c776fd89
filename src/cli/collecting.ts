import { counted } from '../model/printable.js';
import type { CollectOptions } from '../round/collect.js';
import type { RoundSummary } from '../round/progress.js';
import type { Workspace } from '../topic/workspace.js';
import { attend } from '../unattended/attend.js';
import { EXIT } from './exit.js';
import { interruptibly } from './interrupt.js';
import { say, warn } from './output.js';
import { progressDisplay } from './progress.js';

export const KEPT = 'All that was collected is kept. Run the same command to go on.';

/** Says how a round ended, and returns the exit status. */
export function announce(topic: string, { label, outcomes, searches, finished }: RoundSummary): number {
  const total = Object.values(outcomes).reduce((sum, count) => sum + count, 0);
  const counts = Object.entries(outcomes).map(([outcome, count]) => `${count.toLocaleString('en')} ${outcome}`);
  say(`Round ${label} of ${topic} is stored. ${counted(total, 'URL')}: ${counts.join(', ')}.`);
  if (finished) return EXIT.done;
  const names = searches.filter((search) => !search.finished).map(({ source }) => source);
  warn(
    `Not searched to the end: ${names.join(', ')}. Pages absent there count as unknown, not as forgotten.\n` +
      `"topictrail retry ${topic}" continues the search, for seven days.`,
  );
  return EXIT.unfinished;
}

/** The dispatcher that `--redis` asks for, if it was given. */
export async function dispatcherAt(
  workspace: Workspace,
  redis: string | undefined,
): Promise<CollectOptions['dispatcher']> {
  if (redis === undefined) return undefined;
  const { redisDispatcher } = await import('../cluster/cluster.js');
  return redisDispatcher(workspace, { redis });
}

/** Runs or retries a round with its progress on show, its log and its alerts, and with Ctrl-C stopping it cleanly. */
export async function watched(
  workspace: Workspace,
  topic: string,
  work: (options: CollectOptions) => Promise<RoundSummary>,
): Promise<RoundSummary> {
  const display = progressDisplay(topic);
  try {
    return await interruptibly(KEPT, (signal) => attend(workspace, topic, { signal, onProgress: display.show }, work));
  } finally {
    display.stop();
  }
}
