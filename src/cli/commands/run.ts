import type { Command } from 'commander';
import { runRound } from '../../round/round.js';
import { announce, watched } from '../collecting.js';
import { workspaceOf } from '../workspace.js';

export interface RunFlags {
  readonly label?: string;
  readonly assumeOnline?: boolean;
}

export async function run(name: string, flags: RunFlags, command: Command): Promise<void> {
  const summary = await watched(name, (options) => runRound(workspaceOf(command), name, { ...flags, ...options }));
  process.exitCode = announce(name, summary);
}
