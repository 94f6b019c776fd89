import type { Command } from 'commander';
import { closeRound } from '../../rounds/collect/round.js';
import { announce } from '../collecting.js';
import { workspaceOf } from '../workspace.js';

export async function closeCommand(name: string, _flags: object, command: Command): Promise<void> {
  process.exitCode = announce(name, await closeRound(workspaceOf(command), name));
}
