import { expect, vi } from 'vitest';
import { reportFailure } from '../../src/cli/exit.js';
import { createProgram } from '../../src/cli/program.js';

/** A workspace whose commands run in the test's own process, one at a time. That saves a second of start-up on each. */
export function inProcess<Space extends { dir: string }>(space: Space, env: Record<string, string> = {}) {
  async function run(...args: string[]) {
    const output = { stdout: '', stderr: '' };
    const spies = (['stdout', 'stderr'] as const).map((stream) =>
      vi.spyOn(process[stream], 'write').mockImplementation((text) => Boolean((output[stream] += String(text)))),
    );
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const code = await createProgram()
      .parseAsync(['--dir', space.dir, ...args], { from: 'user' })
      .then(() => process.exitCode ?? 0, reportFailure);
    process.exitCode = undefined;
    vi.unstubAllEnvs();
    for (const spy of spies) spy.mockRestore();
    return { code, ...output };
  }

  async function ok(...args: string[]) {
    const result = await run(...args);
    expect(result.code, result.stderr).toBe(0);
    return result;
  }

  return { ...space, run, ok };
}
