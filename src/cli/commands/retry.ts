import type { Command } from 'commander';
import { retryRound } from '../../round/round.js';
import { announce, watched } from '../collecting.js';
import { workspaceOf } from '../workspace.js';

export interface RetryFlags {
  readonly assumeOnline?: boolean;
}

export async function retry(name: string, flags: RetryFlags, command: Command): Promise<void> {
  const summary = await watched(name, (options) => retryRound(workspaceOf(command), name, { ...flags, ...options }));
  process.exitCode = announce(name, summary);
}
