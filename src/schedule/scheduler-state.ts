import { join } from 'node:path';
import { z } from 'zod';
import type { Workspace } from '../workspace/workspace.js';
import { openSmallFile } from './topic-state.js';
import { SCHEDULER_NAMES } from './schedulers/scheduler.js';

const calls = z.record(z.string(), z.number());

const installed = z.object({
  job: z
    .object({
      scheduler: z.enum(SCHEDULER_NAMES),
      id: z.string(),
      command: z.array(z.string()),
      minutes: z.number(),
      at: z.number(),
    })
    .optional(),
});

export type InstalledTask = NonNullable<z.output<typeof installed>['job']>;

// A name with a dot in it is no topic's.
const callsFile = ({ dir }: Workspace): string => join(dir, 'archive', 'calls.json');
const installedFile = ({ dir }: Workspace): string => join(dir, 'archive', 'scheduler.json');

/** When `run --due` was last called, by each caller. */
export const lastChecks = (workspace: Workspace): Record<string, number> =>
  openSmallFile(callsFile(workspace), calls).db.data;

export function recordCheck(workspace: Workspace, caller: string): void {
  openSmallFile(callsFile(workspace), calls).db.update((data) => (data[caller] = workspace.clock.now()));
}

/** What `schedule install` last did here. Only the scheduler itself knows whether that still holds. */
export const installedTask = (workspace: Workspace): InstalledTask | undefined =>
  openSmallFile(installedFile(workspace), installed).db.data.job;

export function recordInstalled(workspace: Workspace, job: InstalledTask | undefined): void {
  openSmallFile(installedFile(workspace), installed).db.update((data) => (data.job = job));
}
