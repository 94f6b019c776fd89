import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { setTimeout } from 'node:timers/promises';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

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
