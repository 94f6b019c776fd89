import type { Command } from 'commander';
import { runRound } from '../../round/round.js';
import { announce, dispatcherAt, watched } from '../collecting.js';
import { workspaceOf } from '../workspace.js';

export interface RunFlags {
  readonly label?: string;
  readonly assumeOnline?: boolean;
  readonly redis?: string;
}

export async function run(name: string, flags: RunFlags, command: Command): Promise<void> {
  const workspace = workspaceOf(command);
  const dispatcher = await dispatcherAt(workspace, flags.redis);
  const summary = await watched(name, (options) => runRound(workspace, name, { ...flags, ...options, dispatcher }));
  process.exitCode = announce(name, summary);
}
