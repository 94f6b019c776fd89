import { execFile } from 'node:child_process';
import { channel } from 'node:diagnostics_channel';
import { LIMITS } from '../limits.js';
import { PROGRAM_CHANNEL } from './guard.js';

export interface Invocation {
  readonly command: string;
  readonly args: readonly string[];
  readonly input: Uint8Array;
  readonly seconds: number;
  readonly env?: Readonly<Record<string, string>>;
}

/** Feeds a program and gathers its output, which may be of use even if it fails. */
export function runProgram({
  command,
  args,
  input,
  seconds,
  env,
}: Invocation): Promise<{ ok: boolean; output: Buffer }> {
  const announce = (pid: number | undefined): void => channel(PROGRAM_CHANNEL).publish(pid ?? null);
  return new Promise((resolve) => {
    const child = execFile(
      command,
      args,
      {
        encoding: 'buffer',
        timeout: 1000 * seconds,
        killSignal: 'SIGKILL',
        maxBuffer: LIMITS.expandedBytes,
        windowsHide: true,
        env: { ...process.env, ...env },
      },
      (error, output) => {
        announce(undefined);
        process.off('SIGTERM', stop);
        resolve({ ok: !error, output });
      },
    );
    function stop(): void {
      child.kill('SIGKILL');
      process.exit();
    }
    process.once('SIGTERM', stop);
    announce(child.pid);
    // A program may stop reading at the first fault.
    child.stdin?.on('error', () => {}).end(input);
  });
}
