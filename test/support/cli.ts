import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';

export const BIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Settings that let a round over loopback finish at once. */
export const LOOPBACK = { allowPrivate: true, hostDelay: '0s', timeout: '10s', secondAttempt: '0s' };

/** An empty folder that is removed when the test ends. */
export function scratch() {
  const dir = mkdtempSync(join(tmpdir(), 'topictrail-test-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** A workspace, and the built command run inside it. */
export function cli(dir = scratch(), env: Record<string, string> = {}) {
  function start(...args: string[]) {
    const child = spawn(process.execPath, [BIN, ...args], {
      cwd: dir,
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    const done = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) =>
      child.on('close', (code) => resolve({ code, ...output })),
    );
    return { child, output, done };
  }

  const run = (...args: string[]) => start(...args).done;

  async function ok(...args: string[]) {
    const result = await run(...args);
    expect(result.code, result.stderr).toBe(0);
    return result;
  }

  function write(name: string, content: string | Uint8Array) {
    const path = join(dir, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  return {
    dir,
    start,
    run,
    ok,
    write,
    topic: (name: string, definition: object) => write(`topics/${name}.json`, JSON.stringify(definition)),
    table: async (topic: string, table: string, ...flags: string[]) =>
      jsonLines((await ok('export', topic, table, '--format', 'jsonl', ...flags)).stdout),
  };
}

export const jsonLines = (text: string) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
