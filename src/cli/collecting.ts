import { counted } from '../model/printable.js';
import type { CollectOptions } from '../round/collect.js';
import type { RoundSummary } from '../round/progress.js';
import type { Workspace } from '../topic/workspace.js';
import { EXIT } from './exit.js';
import { interruptibly } from './interrupt.js';
import { say, warn } from './output.js';
import { progressDisplay } from './progress.js';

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

/** Runs or retries a round with its progress on show, and with Ctrl-C stopping it cleanly. */
export async function watched<T>(topic: string, work: (options: CollectOptions) => Promise<T>): Promise<T> {
  const display = progressDisplay(topic);
  try {
    return await interruptibly('All that was collected is kept. Run the same command to go on.', (signal) =>
      work({ signal, onProgress: display.show }),
    );
  } finally {
    display.stop();
  }
}
