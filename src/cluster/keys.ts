import type { Redis } from 'ioredis';

export type Role = 'workers' | 'coordinators';

/** All that we keep in Redis. Versions find each other through the rosters, so those must never change their form. */
export const KEYS = {
  roster: (role: Role): string => `topictrail:${role}`,
  inbox: (coordinator: string): string => `topictrail:inbox:${coordinator}`,
  claim: (host: string): string => `topictrail:host:${host}`,
  /** BullMQ's prefix. Each worker has a queue, named by its id. */
  queues: 'topictrail:jobs',
} as const;

/** Removes the queues of workers that are gone. Every other key expires by itself. */
export async function removeStaleQueues(redis: Redis): Promise<void> {
  for await (const keys of redis.scanStream({ match: `${KEYS.queues}:*`, count: 5000 }) as AsyncIterable<string[]>) {
    if (keys.length === 0) continue;
    // A worker joins the roster before it has a queue, so the roster is read last.
    const alive = new Set(await redis.hkeys(KEYS.roster('workers')));
    const stale = keys.filter((key) => !alive.has(key.split(':')[2] ?? ''));
    if (stale.length > 0) await redis.unlink(stale);
  }
}
