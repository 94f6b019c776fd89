import { HOUR, SECOND } from '../system/duration.js';
import type { Workspace } from '../workspace/workspace.js';
import { runDue, type DueOptions } from './run-due.js';
import { longestCheckInterval } from './schedulers/task.js';
import { explain } from '../system/secrets.js';

const SHORTEST_WAIT = SECOND / 4;

export interface WatchOptions extends DueOptions {
  readonly signal: AbortSignal;
  /** The milliseconds between checks. The default suits the topics' schedules. */
  readonly pause?: number;
}

/**
 * Calls `runDue` until the signal aborts. The workspace is opened anew each time, so a corrected `.env` takes effect.
 */
export async function watchSchedules(open: () => Workspace, { pause, ...options }: WatchOptions): Promise<never> {
  const { clock, env } = open();
  for (;;) {
    let wait = HOUR;
    try {
      const workspace = open();
      const results = await runDue(workspace, { caller: 'watch', ...options });
      const untilDue = [...results.values()].map((result) =>
        result.kind === 'idle' ? (result.due ?? Infinity) - clock.now() : Infinity,
      );
      wait = Math.min(HOUR, longestCheckInterval(workspace), ...untilDue);
    } catch (error) {
      options.signal.throwIfAborted();
      // A network drive may be missing for a while, so keep watching.
      options.onWarning?.(explain(error, env));
    }
    await clock.sleep(pause ?? Math.max(wait, SHORTEST_WAIT), options.signal);
  }
}
