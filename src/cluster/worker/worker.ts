import { once } from 'node:events';
import { Worker } from 'bullmq';
import { counted } from '../../system/printable.js';
import type { Workspace } from '../../workspace/workspace.js';
import { objection } from '../card.js';
import { KEYS } from '../keys.js';
import type { Term } from '../term.js';
import { Engagement } from './engagement.js';

/** Does the jobs in this term's queue, for any number of coordinators, until the term ends. */
export async function takeJobs(term: Term, workspace: Workspace, tell: (message: string) => void): Promise<void> {
  const { address, card, warn } = term.member;
  const engagements = new Map<string, { readonly name: string; readonly engagement?: Engagement }>();

  function meetCoordinators(): void {
    for (const [id, { name, engagement }] of engagements) {
      if (term.others.has(id)) continue;
      engagements.delete(id);
      if (engagement) tell(`Made ${counted(engagement.visits, 'visit')} for the coordinator ${name}.`);
      engagement?.close().catch(term.end);
    }
    for (const [id, coordinator] of term.others) {
      if (engagements.has(id)) continue;
      const { name } = coordinator;
      const refusal = objection(card, coordinator);
      if (refusal) warn(`Refused by the coordinator ${name}: ${refusal}.`);
      else tell(`Working for the coordinator ${name}.`);
      engagements.set(id, { name, engagement: refusal ? undefined : new Engagement(term, workspace, id) });
    }
  }

  async function work(id: string, data: { readonly coordinator: string }): Promise<void> {
    // It may have joined since the last beat. If it is gone, so is its job.
    if (!term.others.has(data.coordinator)) await term.beat();
    await engagements.get(data.coordinator)?.engagement?.work(id, data);
  }

  const worker = new Worker<{ coordinator: string }>(term.id, ({ id = '', data }) => work(id, data), {
    connection: term.redis,
    prefix: KEYS.queues,
    concurrency: card.slots,
    // Nobody else reads this queue. A coordinator takes back the jobs of a worker whose term has ended.
    skipStalledCheck: true,
    skipVersionCheck: true,
  });
  worker.on('error', term.end);
  try {
    tell(`Ready for jobs from ${address.label}, for up to ${counted(card.slots, 'host')} at once.`);
    term.watch(meetCoordinators);
    if (!term.signal.aborted) await once(term.signal, 'abort');
  } finally {
    const closing = [...engagements.values()].map(async ({ engagement }) => engagement?.close());
    await Promise.all([worker.close(true), ...closing]);
  }
}
