import pLimit from 'p-limit';
import { counted } from '../../system/printable.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Job } from '../job.js';
import { KEYS } from '../keys.js';
import { incompatibility } from '../member-info.js';
import type { Membership } from '../membership.js';
import { JobRunner } from './job-runner.js';

/** Does this worker's jobs, for any number of coordinators. Rejects when the membership ends. */
export async function takeJobs(
  membership: Membership,
  workspace: Workspace,
  tell: (message: string) => void,
): Promise<void> {
  const { address, info, warn } = membership.member;
  const inFreeSlot = pLimit(info.slots);
  /** A coordinator that has refused this worker has no runner. */
  const coordinators = new Map<string, { readonly name: string; readonly runner?: JobRunner }>();

  function updateCoordinators(): void {
    for (const [id, { name, runner }] of coordinators) {
      if (membership.others.has(id)) continue;
      coordinators.delete(id);
      if (runner) tell(`Made ${counted(runner.visits, 'visit')} for the coordinator ${name}.`);
      runner?.close().catch(membership.end);
    }
    for (const [id, coordinator] of membership.others) {
      if (coordinators.has(id)) continue;
      const { name } = coordinator;
      const refusal = incompatibility(info, coordinator);
      if (refusal) warn(`Refused by the coordinator ${name}: ${refusal}.`);
      else tell(`Working for the coordinator ${name}.`);
      coordinators.set(id, { name, runner: refusal ? undefined : new JobRunner(membership, workspace, id) });
    }
  }

  async function work(item: Buffer): Promise<void> {
    membership.check();
    // The runner checks the rest of the job, and tells the coordinator if it is not valid.
    const job = JSON.parse(item.toString()) as Pick<Job, 'id' | 'coordinator'>;
    // The coordinator may have joined since the last heartbeat. If it is gone instead, its job is dropped.
    if (!membership.others.has(job.coordinator)) await membership.beat();
    await coordinators.get(job.coordinator)?.runner?.work(job.id, job);
  }

  try {
    tell(`Ready for jobs from ${address.label}, for up to ${counted(info.slots, 'host')} at once.`);
    membership.watch(updateCoordinators);
    await membership.consume(KEYS.jobs(membership.id), (item) => void inFreeSlot(work, item).catch(membership.end));
  } finally {
    await Promise.all([...coordinators.values()].map(async ({ runner }) => runner?.close()));
  }
}
