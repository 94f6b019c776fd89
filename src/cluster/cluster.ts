// Spreads a round's visits over several machines. The coordinator (coordinator/) is the process that runs the round:
// it alone writes the archive. It gives each worker (worker/) jobs of one host's URLs (job.ts), and gets each visit
// back as a message (messages.ts). Both kinds of process show that they are alive by a heartbeat (membership.ts).
//
// Redis holds only plain lists and leases (keys.ts), and no job queue such as BullMQ is used. The archive is already
// the durable queue. And such a library runs a stalled job again while its first worker may still be sending requests,
// which would break the pause that a host is owed.
import { createRequire } from 'node:module';
import { createHttpClient } from '../fetch/client.js';
import { SECOND } from '../system/duration.js';
import { InputError } from '../system/errors.js';
import type { CollectOptions } from '../rounds/collect/collect.js';
import type { Workspace } from '../workspace/workspace.js';
import { parseAddress, type Address } from './address.js';
import { coordinatorInfo, workerInfo } from './member-info.js';

const TAKEOVER = 15 * SECOND;
const HOSTS_AT_ONCE = 512;
const MOST_HOSTS = 10_000;

export interface ClusterOptions {
  /** `redis://[user:password@]host[:port][/database]`, or `rediss://` for TLS. */
  readonly redis: string;
  readonly signal?: AbortSignal;
  /** The milliseconds of silence after which a process is taken for dead. Give every process the same. */
  readonly takeover?: number;
}

export interface WorkerOptions extends ClusterOptions {
  /** How many hosts to serve at once. */
  readonly hosts?: number;
  readonly onMessage?: (message: { readonly kind: 'notice' | 'warning'; readonly message: string }) => void;
}

/** Checks all that can be checked before any work. ioredis is not loaded before this. */
async function usableAddress({ env }: Workspace, redis: string, signal: AbortSignal): Promise<Address> {
  const address = parseAddress(redis, env);
  try {
    createRequire(import.meta.url).resolve('ioredis');
  } catch {
    throw new InputError(
      'Workers need the optional package ioredis, which is not installed.',
      'Install topictrail again without --omit=optional.',
    );
  }
  const { requireRedis } = await import('./connection.js');
  await requireRedis(address, signal);
  return address;
}

/** The `dispatcher` with which `runRound` and `retryRound` have their visits made by workers. */
export async function redisDispatcher(
  workspace: Workspace,
  { redis, signal = new AbortController().signal, takeover = TAKEOVER }: ClusterOptions,
): Promise<NonNullable<CollectOptions['dispatcher']>> {
  const address = await usableAddress(workspace, redis, signal);
  const { Coordinator } = await import('./coordinator/coordinator.js');
  const { timingFor } = await import('./membership.js');
  return async (context) => {
    const info = await coordinatorInfo(context.workspace, context.settings);
    const warn = (message: string): void => context.report({ kind: 'warning', message });
    const timing = timingFor(takeover);
    return new Coordinator({ role: 'coordinators', address, info, timing, signal: context.signal, warn }, context);
  };
}

/**
 * Makes visits for every coordinator on a Redis, until the signal aborts. It uses only the workspace's `env` and
 * `readers`.
 */
export async function runWorker(workspace: Workspace, options: WorkerOptions): Promise<void> {
  const { redis, signal = new AbortController().signal, takeover = TAKEOVER, hosts = HOSTS_AT_ONCE } = options;
  if (!Number.isInteger(hosts) || hosts < 1 || hosts > MOST_HOSTS) {
    throw new InputError(
      `A worker serves from 1 to ${MOST_HOSTS} hosts at once.`,
      'Give a whole number in that range.',
    );
  }
  // A bad proxy setting is refused now, and not with every job.
  createHttpClient(workspace).close();
  const address = await usableAddress(workspace, redis, signal);
  const { takeJobs } = await import('./worker/worker.js');
  const { stayJoined, timingFor } = await import('./membership.js');
  const info = await workerInfo(workspace, hosts);
  const warn = (message: string): void => options.onMessage?.({ kind: 'warning', message });
  const tell = (message: string): void => options.onMessage?.({ kind: 'notice', message });
  await stayJoined({ role: 'workers', address, info, timing: timingFor(takeover), signal, warn }, (membership) =>
    takeJobs(membership, workspace, tell),
  );
}
