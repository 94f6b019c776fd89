import { execFile, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createPool } from '../../src/extract/isolation/pool.js';
import { scratch } from '../support/cli.js';

const WORKER = new URL('../support/unruly-worker.mjs', import.meta.url);
const AMPLE = { cpuSeconds: 100, memoryBytes: 1e9 };
const SOON = { timeout: 60_000 };

function poolOfOne() {
  const pool = createPool<object, { pid: number; key?: string }>(WORKER, 1);
  onTestFinished(() => pool.close());
  return pool;
}

/** The arguments of a Node process that gives a job to a pool, and never closes it. */
const parentOf = (job: object) => [
  '--input-type=module',
  '-e',
  `import { createPool } from '${new URL('../../dist/extract/isolation/pool.js', import.meta.url).href}';
   await createPool(new URL('${WORKER.href}')).run(${JSON.stringify(job)}, ${JSON.stringify(AMPLE)});`,
];

function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    // Where nothing reaps orphans, a dead one stays listed.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

const pidIn = (file: string) =>
  vi.waitFor(() => {
    const pid = Number(readFileSync(file, 'utf8'));
    expect(pid).toBeGreaterThan(0);
    return pid;
  }, SOON);

test.each([
  ['hang', { cpuSeconds: 0.5 }, /too long/],
  ['crash', {}, /crashed/],
  ['hoard', { memoryBytes: 300e6 }, /memory/],
])('a job that does %s fails alone, and the one queued behind it is done', async (act, limits, message) => {
  const pool = poolOfOne();
  const [bad, good] = [pool.run({ act }, { ...AMPLE, ...limits }), pool.run({}, { ...AMPLE, cpuSeconds: 0.5 })];
  await expect(bad).rejects.toThrow(message);
  expect((await good).pid).not.toBe(process.pid);
});

test('time spent waiting does not count', async () => {
  await expect(poolOfOne().run({ act: 'wait' }, { ...AMPLE, cpuSeconds: 1 })).resolves.toBeDefined();
});

test('a job is not blamed for a process that was killed under it', async () => {
  const pidFile = join(scratch(), 'pid');
  const result = poolOfOne().run({ act: 'wait', pidFile }, AMPLE);
  process.kill(await pidIn(pidFile), 'SIGKILL');
  await expect(result).resolves.toBeDefined();
});

test('a process is used again, and sees no API key', async () => {
  vi.stubEnv('BRAVE_API_KEY', 'secret');
  const pool = poolOfOne();
  const first = await pool.run({}, AMPLE);
  expect(await pool.run({}, AMPLE)).toEqual({ pid: first.pid, key: undefined });
});

test('closing stops the job in hand and those that wait', async () => {
  const [pool, pidFile] = [poolOfOne(), join(scratch(), 'pid')];
  const results = Promise.allSettled([pool.run({ act: 'hang', pidFile }, AMPLE), pool.run({ act: 'hang' }, AMPLE)]);
  const pid = await pidIn(pidFile);
  await pool.close();
  expect((await results).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  expect(isRunning(pid)).toBe(false);
});

test('an idle pool neither keeps its parent alive nor prints', async () => {
  const output = await promisify(execFile)(process.execPath, parentOf({}), { timeout: 25_000 });
  expect(output).toEqual({ stdout: '', stderr: '' });
});

test('a hanging process ends when its parent is killed', async () => {
  const pidFile = join(scratch(), 'pid');
  const parent = spawn(process.execPath, parentOf({ act: 'hang', pidFile }), { stdio: 'ignore' });
  onTestFinished(() => void parent.kill('SIGKILL'));
  const pid = await pidIn(pidFile);
  parent.kill('SIGKILL');
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false), SOON);
});
