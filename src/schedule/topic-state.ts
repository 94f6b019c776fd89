import { join } from 'node:path';
import { LowSync } from 'lowdb';
import { z } from 'zod';
import { InputError } from '../system/errors.js';
import { alertsSchema } from '../workspace/alerts.js';
import { DurableJson } from '../workspace/topic-file.js';
import { archiveFolder, type Workspace } from '../workspace/workspace.js';
import type { Alert } from '../alerts/alert.js';

const failure = z.object({
  message: z.string(),
  since: z.number(),
  /** When it last happened, and how many tries in a row have begun work and failed. */
  at: z.number(),
  tries: z.number(),
  told: z.object({ at: z.number(), message: z.string() }).optional(),
});

const delivery = z.object({
  by: z.enum(['email', 'webhook']),
  to: z.string(),
  alert: z.custom<Alert>((value) => value instanceof Object),
  since: z.number(),
  problem: z.string().optional(),
});

const schema = z.object({
  /** The id of the last round whose digest was written. */
  digested: z.number().optional(),
  /** The label of the round in hand. If it is found set, the process that set it was killed. */
  working: z.string().optional(),
  failure: failure.optional(),
  /** The last test of keys and engines, and the due date for which it was made. */
  tested: z.object({ at: z.number(), due: z.number(), problems: z.array(z.string()) }).optional(),
  /** As they last were, so that someone can be told when the topic's file is broken. */
  alerts: alertsSchema.optional(),
  outbox: z.array(delivery).default([]),
});

export type Failure = z.output<typeof failure>;

/** What one call of `run --due` leaves for the next. No fact of the study is in it, and no secret. */
export type Memory = z.output<typeof schema>;

export const MEMORY_FILE = 'unattended.json';

/** A small file of our own. Damage must not cost a round, so it is reported and the file starts afresh. */
export function openSmallFile<T>(path: string, shape: z.ZodType<T>): { db: LowSync<T>; damaged: boolean } {
  const db = new LowSync(new DurableJson<T>(path), shape.parse({}));
  try {
    db.read();
    db.data = shape.parse(db.data);
    return { db, damaged: false };
  } catch (error) {
    if (!(error instanceof InputError || error instanceof z.ZodError)) throw error;
    db.data = shape.parse({});
    return { db, damaged: true };
  }
}

export const openMemory = (workspace: Workspace, name: string): { db: LowSync<Memory>; damaged: boolean } =>
  openSmallFile(join(archiveFolder(workspace, name), MEMORY_FILE), schema);
