import { meaningOf } from '../model/outcome.js';
import { counted } from '../system/printable.js';
import type { CollectOptions } from '../rounds/collect/collect.js';
import type { RoundSummary } from '../rounds/progress.js';
import { REMEDIES } from '../rounds/collect/remedies.js';
import { sum } from '../system/sum.js';
import type { Workspace } from '../workspace/workspace.js';
import { runByHand } from '../schedule/supervised-run.js';
import { EXIT, interruptibly } from './exit.js';
import { say, warn } from './output.js';
import { progressDisplay } from './progress.js';

export const KEPT = 'All that was collected is kept. Run the same command to go on.';

/** When one reason leaves this share of a round unknown, the cause is probably on this computer, and can be fixed. */
const NOTABLE_SHARE = 0.2;

function warnOfUnknown(topic: string, { unknownReasons }: RoundSummary, total: number): void {
  const [reason, count] = Object.entries(unknownReasons)[0] ?? [];
  if (!reason || !count || count < NOTABLE_SHARE * total) return;
  const advice = REMEDIES[reason]?.advice;
  const fix = advice ? `\n${advice}. Then "topictrail retry ${topic}" judges them, for seven days.` : '';
  warn(`${counted(count, 'URL')} could not be judged (${reason}). ${meaningOf(reason) ?? ''}${fix}`);
}

/** Says how a round ended, and returns the exit status. */
export function showSummary(topic: string, summary: RoundSummary): number {
  const { label, outcomes, searches, finished } = summary;
  const total = sum(Object.values(outcomes));
  const counts = Object.entries(outcomes).map(([outcome, count]) => `${count.toLocaleString('en')} ${outcome}`);
  say(`Round ${label} of ${topic} is stored. ${counted(total, 'URL')}: ${counts.join(', ')}.`);
  warnOfUnknown(topic, summary, total);
  if (finished) return EXIT.done;
  const names = searches.filter((search) => !search.finished).map(({ source }) => source);
  warn(
    `Not searched to the end: ${names.join(', ')}. Pages absent there count as unknown, unless probes showed them gone.\n` +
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

/** Runs or retries a round with its log and alerts, shows its progress and its summary, and returns the exit status. */
export async function showRound(
  workspace: Workspace,
  topic: string,
  work: (options: CollectOptions) => Promise<RoundSummary>,
): Promise<number> {
  const display = progressDisplay(topic);
  const summary = await interruptibly(KEPT, (signal) =>
    runByHand(workspace, topic, { signal, onProgress: display.show }, work),
  ).finally(display.stop);
  return showSummary(topic, summary);
}
