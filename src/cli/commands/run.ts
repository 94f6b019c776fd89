import type { Command } from 'commander';
import { InputError } from '../../model/errors.js';
import { runRound } from '../../round/round.js';
import { announce, dispatcherAt, watched } from '../collecting.js';
import { workspaceOf } from '../workspace.js';

export interface RunFlags {
  readonly label?: string;
  readonly due?: boolean;
  readonly caller?: string;
  readonly assumeOnline?: boolean;
  readonly redis?: string;
}

export async function run(
  name: string | undefined,
  { due, caller, ...flags }: RunFlags,
  command: Command,
): Promise<void> {
  const workspace = workspaceOf(command);
  const dispatcher = await dispatcherAt(workspace, flags.redis);
  if (due && name === undefined)
    return (await import('../ticking.js')).tick(workspace, { ...flags, caller, dispatcher });
  if (due || name === undefined) {
    throw new InputError('Name one topic, or give --due for all that are due.', 'For example: topictrail run bees');
  }
  const summary = await watched(workspace, name, (options) =>
    runRound(workspace, name, { ...flags, ...options, dispatcher }),
  );
  process.exitCode = announce(name, summary);
}
