// What one check leaves for the next. These files hold no fact of a study and no secret, so losing one costs no round.
// Their names and keys are those of release 1.0.0, whose files must still be read.
import { join } from 'node:path';
import { LowSync } from 'lowdb';
import { z } from 'zod';
import type { Alert } from '../alerts/alert.js';
import { InputError } from '../system/errors.js';
import { alertsSchema } from '../workspace/alerts.js';
import { DurableJson } from '../workspace/topic-file.js';
import { archiveFolder, type Workspace } from '../workspace/workspace.js';
import { SCHEDULER_NAMES } from './schedulers/scheduler.js';

const failureSchema = z.object({
  message: z.string(),
  /** When it first happened, and when it last did. */
  since: z.number(),
  at: z.number(),
  /** How many tries in a row began work and then failed. */
  tries: z.number(),
  /** The last alert about it. */
  told: z.object({ at: z.number(), message: z.string() }).optional(),
});

const deliverySchema = z.object({
  by: z.enum(['email', 'webhook']),
  to: z.string(),
  alert: z.custom<Alert>((value) => value instanceof Object),
  since: z.number(),
  problem: z.string().optional(),
});

const topicStateSchema = z.object({
  /** The id of the last round whose summary was queued. */
  digested: z.number().optional(),
  /** The label of the round being collected. A check that finds it set knows that the last check was killed. */
  working: z.string().optional(),
  failure: failureSchema.optional(),
  /** The last readiness test, and the due date for which it was made. */
  tested: z.object({ at: z.number(), due: z.number(), problems: z.array(z.string()) }).optional(),
  /** A copy of the topic's alert settings, so that someone can be told when the topic file is broken. */
  alerts: alertsSchema.optional(),
  outbox: z.array(deliverySchema).default([]),
});

const installedTaskSchema = z.object({
  scheduler: z.enum(SCHEDULER_NAMES),
  id: z.string(),
  command: z.array(z.string()),
  minutes: z.number(),
  at: z.number(),
});

export type RunFailure = z.output<typeof failureSchema>;
export type TopicState = z.output<typeof topicStateSchema>;
export type InstalledTask = z.output<typeof installedTaskSchema>;

interface StateFile<T> {
  readonly db: LowSync<T>;
  /** The file could not be understood, so `db` starts empty. */
  readonly damaged: boolean;
}

function openStateFile<T>(path: string, schema: z.ZodType<T>): StateFile<T> {
  const db = new LowSync(new DurableJson<T>(path), schema.parse({}));
  try {
    db.read();
    db.data = schema.parse(db.data);
    return { db, damaged: false };
  } catch (error) {
    if (!(error instanceof InputError || error instanceof z.ZodError)) throw error;
    db.data = schema.parse({});
    return { db, damaged: true };
  }
}

export const TOPIC_STATE_FILE = 'unattended.json';

export const openTopicState = (workspace: Workspace, name: string): StateFile<TopicState> =>
  openStateFile(join(archiveFolder(workspace, name), TOPIC_STATE_FILE), topicStateSchema);

// These two lie beside the topics' archives. A topic's name has no dot, so the names cannot clash.
const openChecks = ({ dir }: Workspace): LowSync<Record<string, number>> =>
  openStateFile(join(dir, 'archive', 'calls.json'), z.record(z.string(), z.number())).db;
const openInstalled = ({ dir }: Workspace): LowSync<{ job?: InstalledTask }> =>
  openStateFile(join(dir, 'archive', 'scheduler.json'), z.object({ job: installedTaskSchema.optional() })).db;

/** The time of each caller's last check. */
export const lastChecks = (workspace: Workspace): Record<string, number> => openChecks(workspace).data;

export function recordCheck(workspace: Workspace, caller: string): void {
  openChecks(workspace).update((data) => (data[caller] = workspace.clock.now()));
}

/** What `schedule install` last did here. Only the scheduler itself knows whether the task is still there. */
export const installedTask = (workspace: Workspace): InstalledTask | undefined => openInstalled(workspace).data.job;

export function recordInstalled(workspace: Workspace, task: InstalledTask | undefined): void {
  openInstalled(workspace).update((data) => (data.job = task));
}
