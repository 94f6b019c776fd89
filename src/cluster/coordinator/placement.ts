import { LRUCache } from 'lru-cache';

export interface Candidate {
  readonly id: string;
  readonly jobCount: number;
  readonly info: { readonly slots: number };
}

const REMEMBERED_HOSTS = 200_000;
/** A host leaves its worker only if that has so many times the idlest one's jobs, and a few more. */
const IMBALANCE = 1.25;
const SLACK_JOBS = 4;
const MOST_SLACK = 0.5;

const loadOf = ({ jobCount, info }: Candidate): number => jobCount / info.slots;

/** A host and its `www.` twin often redirect to each other, so one worker should keep the pauses for both. */
const familyOf = (host: string): string => host.replace(/^www\./, '');

/** Keeps each host with one worker, which then has its robots.txt and probes, unless that unbalances the pool. */
export class Placement {
  private readonly homes = new LRUCache<string, string>({ max: REMEMBERED_HOSTS });

  /** Returns nothing if no worker has a free slot, unless the host should wait for its usual worker. */
  choose<Worker extends Candidate>(host: string, workers: readonly Worker[]): Worker | undefined {
    const [first] = workers;
    if (!first) return undefined;
    const idlest = workers.reduce((best, worker) => (loadOf(worker) < loadOf(best) ? worker : best), first);
    const homeId = this.homes.get(familyOf(host));
    const home = workers.find(({ id }) => id === homeId);
    const slack = (worker: Candidate): number => Math.min(SLACK_JOBS / worker.info.slots, MOST_SLACK);
    if (home && loadOf(home) <= IMBALANCE * loadOf(idlest) + slack(home)) return home;
    if (loadOf(idlest) >= 1) return undefined;
    this.homes.set(familyOf(host), idlest.id);
    return idlest;
  }
}
