import { once } from 'node:events';
import { Worker } from 'bullmq';
import { counted } from '../../system/printable.js';
import type { Workspace } from '../../workspace/workspace.js';
import { incompatibility } from '../member-info.js';
import { KEYS } from '../keys.js';
import type { Membership } from '../membership.js';
import { JobRunner } from './job-runner.js';

/** Does the jobs in this membership's queue, for any number of coordinators, until the membership ends. */
export async function takeJobs(
  membership: Membership,
  workspace: Workspace,
  tell: (message: string) => void,
): Promise<void> {
  const { address, info, warn } = membership.member;
  const runners = new Map<string, { readonly name: string; readonly runner?: JobRunner }>();

  function meetCoordinators(): void {
    for (const [id, { name, runner }] of runners) {
      if (membership.others.has(id)) continue;
      runners.delete(id);
      if (runner) tell(`Made ${counted(runner.visits, 'visit')} for the coordinator ${name}.`);
      runner?.close().catch(membership.end);
    }
    for (const [id, coordinator] of membership.others) {
      if (runners.has(id)) continue;
      const { name } = coordinator;
      const refusal = incompatibility(info, coordinator);
      if (refusal) warn(`Refused by the coordinator ${name}: ${refusal}.`);
      else tell(`Working for the coordinator ${name}.`);
      runners.set(id, { name, runner: refusal ? undefined : new JobRunner(membership, workspace, id) });
    }
  }

  async function work(id: string, data: { readonly coordinator: string }): Promise<void> {
    // It may have joined since the last beat. If it is gone, so is its job.
    if (!membership.others.has(data.coordinator)) await membership.beat();
    await runners.get(data.coordinator)?.runner?.work(id, data);
  }

  const worker = new Worker<{ coordinator: string }>(membership.id, ({ id = '', data }) => work(id, data), {
    connection: membership.redis,
    prefix: KEYS.queues,
    concurrency: info.slots,
    // Nobody else reads this queue. A coordinator takes back the jobs of a worker whose membership has ended.
    skipStalledCheck: true,
    skipVersionCheck: true,
  });
  worker.on('error', membership.end);
  try {
    tell(`Ready for jobs from ${address.label}, for up to ${counted(info.slots, 'host')} at once.`);
    membership.watch(meetCoordinators);
    if (!membership.signal.aborted) await once(membership.signal, 'abort');
  } finally {
    const closing = [...runners.values()].map(async ({ runner }) => runner?.close());
    await Promise.all([worker.close(true), ...closing]);
  }
}
