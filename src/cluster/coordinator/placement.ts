import { LRUCache } from 'lru-cache';

export interface Candidate {
  readonly id: string;
  readonly jobCount: number;
  readonly info: { readonly slots: number };
}

const REMEMBERED_HOSTS = 200_000;
/** A host leaves its worker only if that has so many times the idlest one's jobs, and a few more. */
const [IMBALANCE, SLACK] = [1.25, 4];

const loadOf = ({ jobCount, info }: Candidate): number => jobCount / info.slots;

/** These two often redirect to each other, and one worker keeps the pauses for both. */
const familyOf = (host: string): string => host.replace(/^www\./, '');

/** Keeps each host with one worker, which then has its robots.txt and probes, unless that unbalances the pool. */
export class Placement {
  private readonly homes = new LRUCache<string, string>({ max: REMEMBERED_HOSTS });

  /** Nobody, if the host has no reason to queue at one worker and none has a free slot. */
  choose<Worker extends Candidate>(host: string, workers: readonly Worker[]): Worker | undefined {
    const [first] = workers;
    if (!first) return undefined;
    const idlest = workers.reduce((best, worker) => (loadOf(worker) < loadOf(best) ? worker : best), first);
    const homeId = this.homes.get(familyOf(host));
    const home = workers.find(({ id }) => id === homeId);
    const slack = (worker: Candidate): number => Math.min(SLACK / worker.info.slots, 0.5);
    if (home && loadOf(home) <= IMBALANCE * loadOf(idlest) + slack(home)) return home;
    if (loadOf(idlest) >= 1) return undefined;
    this.homes.set(familyOf(host), idlest.id);
    return idlest;
  }
}
