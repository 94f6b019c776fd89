import type { Command } from 'commander';
import { InputError } from '../../system/errors.js';
import type { CollectOptions } from '../../rounds/collect/collect.js';
import { runRound } from '../../rounds/collect/round.js';
import { announce, dispatcherAt, watched } from '../collecting.js';
import { workspaceOf } from '../workspace.js';

export interface RunFlags {
  readonly label?: string;
  readonly due?: boolean;
  readonly caller?: string;
  readonly assumeOnline?: boolean;
  readonly redis?: string;
}

export async function runCommand(
  name: string | undefined,
  { due, caller, ...flags }: RunFlags,
  command: Command,
): Promise<void> {
  const workspace = workspaceOf(command);
  if (due && name === undefined) {
    // Redis matters only once a topic is due, and its failure is then that topic's, with the usual alert.
    const dispatcher: CollectOptions['dispatcher'] = async (context) =>
      (await dispatcherAt(workspace, flags.redis))?.(context) ?? context.local;
    return (await import('../ticking.js')).tick(workspace, { ...flags, caller, dispatcher });
  }
  if (due || name === undefined) {
    throw new InputError('Name one topic, or give --due for all that are due.', 'For example: topictrail run bees');
  }
  const dispatcher = await dispatcherAt(workspace, flags.redis);
  const summary = await watched(workspace, name, (options) =>
    runRound(workspace, name, { ...flags, ...options, dispatcher }),
  );
  process.exitCode = announce(name, summary);
}
