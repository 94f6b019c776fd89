import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Tinypool } from 'tinypool';
import { HOUR, SECOND } from '../../system/duration.js';
import type { JobLimits, Guarded } from './guard.js';

export interface Pool<Job, Result> {
  /** Rejects, with a sentence for people, if the job hangs, passes its allowance or crashes its process. */
  run(job: Job, allowance: JobLimits): Promise<Result>;
  /** Stops the processes at once. Unfinished jobs reject. */
  close(): Promise<void>;
}

const IDLE_MS = 30 * SECOND;
/** The watchdog counts processor time. This only ends a job that waits for ever without using any. */
const JOB_TIMEOUT_MS = HOUR;
/** A job that died after this share of its allowed time was most likely ended by the watchdog. */
const NEARLY_ALL = 0.9;
/** What readers and their programs need. API keys stay out of a process that parses strangers' files. */
const PASSED_ON =
  /^(?:PATH|PATHEXT|SYSTEMROOT|WINDIR|HOME|TE?MP|TMPDIR|LANG|LC_\w+|(?:DY)?LD_LIBRARY_PATH|TESSDATA_PREFIX|GS_LIB)$/i;

async function start(worker: URL, size: number): Promise<Tinypool> {
  const { Tinypool } = await import('tinypool');
  const passed = Object.entries(process.env).filter(([name]) => PASSED_ON.test(name));
  const pool = new Tinypool({
    filename: worker.href,
    runtime: 'child_process',
    serialization: 'advanced',
    minThreads: 0,
    maxThreads: size,
    idleTimeout: IDLE_MS,
    env: Object.fromEntries(passed) as Record<string, string>,
    // The heap may outgrow the watchdog's limit, which then ends the process without V8's report on our terminal.
    execArgv: ['--max-old-space-size=4096', '--no-warnings'],
  });
  // A process died while it had no job. Any job that was waiting for it must not wait for ever.
  return pool.on('error', () => pool.cancelPendingTasks());
}

/** Runs jobs in child processes, one at a time in each. They start when needed and stop when idle. */
export function createPool<Job, Result>(worker: URL, size = Math.min(4, availableParallelism())): Pool<Job, Result> {
  // Jobs wait here, so that no clock runs for one that is queued behind a slow one.
  const turn = pLimit(size);
  let closed = false;
  let started: Promise<Tinypool> | undefined;

  async function attempt(task: Guarded<Job>): Promise<Result> {
    const pool = closed ? undefined : await (started ??= start(worker, size));
    if (!pool || closed) throw new Error('closed');
    return (await pool.run(task, { signal: AbortSignal.timeout(JOB_TIMEOUT_MS) })) as Result;
  }

  async function run(job: Job, allowance: JobLimits): Promise<Result> {
    for (let tries = 1; ; tries++) {
      const began = performance.now();
      try {
        return await attempt({ job, allowance });
      } catch (error) {
        if (closed) throw new Error('the reader was stopped');
        // tinypool hands back what a job threw as a plain object; its own errors are about the process.
        if (!(error instanceof Error)) throw new Error(`the reader failed: ${(error as { message?: string }).message}`);
        if (performance.now() - began > NEARLY_ALL * allowance.cpuSeconds * SECOND)
          throw new Error('the reader took too long');
        // A first crash may be caused by an earlier file, or by a signal. A second one is caused by this file.
        if (tries === 2) throw new Error('the reader crashed or ran out of memory');
      }
    }
  }

  return {
    run: (job, allowance) => turn(run, job, allowance),
    async close() {
      if (closed) return;
      closed = true;
      // It rejects if a process dies by itself while it is being stopped.
      await (await started)?.destroy().catch(() => {});
    },
  };
}
