import { subscribe } from 'node:diagnostics_channel';
import { Worker } from 'node:worker_threads';

/** What one job may use. */
export interface JobLimits {
  readonly cpuSeconds: number;
  readonly memoryBytes: number;
}

export interface Guarded<Job> {
  readonly job: Job;
  readonly allowance: JobLimits;
}

/** What the watchdog is told: a job's limits, a program that the job has started, or that either has ended. */
export type Notice =
  { readonly limits: { cpuDeadline: number; memoryBytes: number } | null } | { readonly program: number | null };

export const cpuSecondsUsed = (): number => {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
};

/** Programs announce themselves on this channel, so that they end with the process that started them. */
export const PROGRAM_CHANNEL = 'topictrail:program';

/**
 * Makes this child process a pool's worker. A second thread ends it if a job passes its allowance or the parent dies.
 */
export function guard<Job, Result>(work: (job: Job) => Promise<Result>): (task: Guarded<Job>) => Promise<Result> {
  const watchdog = new Worker(new URL('watchdog.js', import.meta.url), { workerData: process.ppid });
  watchdog.unref();
  const tell = (notice: Notice): void => watchdog.postMessage(notice);
  subscribe(PROGRAM_CHANNEL, (program) => tell({ program: program as number | null }));
  // Ctrl-C reaches the whole process group, but only the parent knows when to stop.
  process.on('SIGINT', () => {});
  // Libraries print warnings, and the parent's output is its user's data.
  process.stdout.write = process.stderr.write = () => true;
  // Sending an answer fails if the parent has died. There is then nobody to tell.
  process.on('error', () => process.exit());

  return async ({ job, allowance: { cpuSeconds, memoryBytes } }) => {
    tell({ limits: { cpuDeadline: cpuSecondsUsed() + cpuSeconds, memoryBytes } });
    try {
      return await work(job);
    } finally {
      tell({ limits: null });
    }
  };
}
