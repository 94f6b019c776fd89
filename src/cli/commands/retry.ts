import type { Command } from 'commander';
import { retryRound } from '../../rounds/collect/round.js';
import { announce, dispatcherAt, watched } from '../collecting.js';
import { workspaceOf } from '../workspace.js';

export interface RetryFlags {
  readonly assumeOnline?: boolean;
  readonly redis?: string;
}

export async function retryCommand(name: string, flags: RetryFlags, command: Command): Promise<void> {
  const workspace = workspaceOf(command);
  const dispatcher = await dispatcherAt(workspace, flags.redis);
  const summary = await watched(workspace, name, (options) =>
    retryRound(workspace, name, { ...flags, ...options, dispatcher }),
  );
  process.exitCode = announce(name, summary);
}
