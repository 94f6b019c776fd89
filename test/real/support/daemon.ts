import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';

/** Starts a server program and waits until `url` answers. Returns the function that stops it. */
export async function daemon(url: string, command: string, args: string[], options: SpawnOptions = {}) {
  const child = spawn(command, args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
  let said = '';
  child.stderr!.on('data', (text) => (said = `${said}${text}`.slice(-2000)));
  await once(child, 'spawn');
  const ended = once(child, 'exit');
  const answers = () =>
    fetch(url).then(
      (reply) => reply.arrayBuffer(),
      () => undefined,
    );
  while (!(await answers())) {
    if (child.exitCode !== null) throw new Error(`${command} ended: ${said}`);
    await setTimeout(100);
  }
  return async () => {
    child.kill('SIGKILL');
    await ended;
  };
}
