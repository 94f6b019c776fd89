import type { Command } from 'commander';
import { runWorker } from '../../cluster/cluster.js';
import { interruptibly } from '../interrupt.js';
import { say, warn } from '../output.js';
import { workspaceOf } from '../workspace.js';

export interface WorkerFlags {
  readonly redis: string;
  readonly hosts?: number;
}

export async function workerCommand(flags: WorkerFlags, command: Command): Promise<void> {
  await interruptibly('No job had been taken.', (signal) =>
    runWorker(workspaceOf(command), {
      ...flags,
      signal,
      onMessage: ({ kind, message }) => (kind === 'warning' ? warn : say)(message),
    }),
  );
  say('Stopped. Unfinished jobs go to other workers.');
}
