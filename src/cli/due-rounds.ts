import { localTime } from '../workspace/due.js';
import type { Workspace } from '../workspace/workspace.js';
import { runDue, type DueOptions } from '../schedule/run-due.js';
import type { DueResult } from '../schedule/due-topic.js';
import { KEPT, dispatcherAt, showSummary } from './rounds.js';
import { EXIT, interruptibly } from './exit.js';
import { complain, hasTerminal, say, warn } from './output.js';
import { progressDisplay, type ProgressDisplay } from './progress.js';

function describeIdle(topic: string, { due, timeZone, open }: DueResult & { kind: 'idle' }): string {
  if (due !== undefined) return `${topic} is next due ${localTime(due, timeZone)}.`;
  return `${topic} has no schedule${open ? `, so its open round ${open} waits for "topictrail run ${topic}"` : ''}.`;
}

/** Shows the progress and results of `run --due`. `status` gives the exit status for all that has happened so far. */
export function dueDisplay(): { options: DueOptions; stop: () => void; status: () => number } {
  const lastSaid = new Map<string, string>();
  const statuses = new Set<number>();
  let display: ProgressDisplay | undefined;

  function stop(): void {
    display?.stop();
    display = undefined;
  }

  /** `schedule watch` runs for years, and should not repeat itself. */
  function once(topic: string, text: string, show: (text: string) => void): void {
    if (lastSaid.get(topic) !== text) show(text);
    lastSaid.set(topic, text);
  }

  function onResult(topic: string, result: DueResult): void {
    stop();
    if (result.kind === 'idle') return once(topic, describeIdle(topic, result), say);
    if (result.kind === 'busy') return once(topic, `${topic} is being used by another topictrail process.`, say);
    if (result.kind !== 'failed') {
      lastSaid.delete(topic);
      return void statuses.add(showSummary(topic, result.summary));
    }
    statuses.add(EXIT.failed);
    const pause = result.nextTry
      ? `\nAfter so many failures, the next try waits until ${localTime(result.nextTry, 'UTC')}.`
      : '';
    once(topic, `${topic}: ${result.problem}${pause}`, complain);
  }

  return {
    options: {
      onProgress: (topic, event) => (display ??= progressDisplay(topic)).show(event),
      onResult,
      onWarning: warn,
    },
    stop,
    status: () => [EXIT.failed, EXIT.unfinished].find((status) => statuses.has(status)) ?? EXIT.done,
  };
}

/** `run --due`. */
export async function showDueRounds(
  workspace: Workspace,
  { redis, ...flags }: DueOptions & { readonly redis?: string },
): Promise<void> {
  const { options, stop, status } = dueDisplay();
  const caller = flags.caller ?? (hasTerminal() ? undefined : 'a script');
  // Redis is contacted only when a topic is due. If it fails, that topic fails, with the usual alert.
  const dispatcher: DueOptions['dispatcher'] = async (context) =>
    (await dispatcherAt(workspace, redis))?.(context) ?? context.local;
  await interruptibly(KEPT, (signal) =>
    runDue(workspace, { ...flags, ...options, caller, dispatcher, signal }),
  ).finally(stop);
  process.exitCode = status();
}
