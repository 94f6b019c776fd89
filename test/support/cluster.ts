import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import Database from 'better-sqlite3';
import { Redis } from 'ioredis';
import { onTestFinished, vi } from 'vitest';
import { databaseFile } from '../../src/archive/database.js';
import { redisDispatcher, runWorker } from '../../src/cluster/cluster.js';
import { runRound, type RoundOptions } from '../../src/rounds/collect/round.js';
import { workspaceAt, type WorkspaceSettings } from '../../src/workspace/workspace.js';
import { scratch } from './cli.js';
import { freePort } from './ports.js';
import { send } from './server.js';
import { article, type watching } from './site.js';

export const TAKEOVER = 4000;

export const until = (holds: () => unknown) => vi.waitUntil(holds, { timeout: 120_000, interval: 20 });

const listens = (port: number) =>
  new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(socket.destroy())).on('error', () => resolve(false));
  });

/** A redis-server of the test's own. It keeps nothing unless it is told to SAVE. */
export async function redisServer(flags: (port: number) => string[] = () => []) {
  const [port, dir] = [await freePort(), scratch()];
  let server: ChildProcess;
  async function start() {
    const common = ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '', '--dir', dir];
    server = spawn('redis-server', [...common, ...flags(port)], { stdio: 'ignore' });
    await once(server, 'spawn');
    await until(() => listens(port));
  }
  async function ask<T>(question: (redis: Redis) => Promise<T>) {
    const redis = new Redis(port, '127.0.0.1');
    return question(redis).finally(() => redis.disconnect());
  }
  await start();
  onTestFinished(() => void server.kill('SIGKILL'));
  return {
    url: `redis://127.0.0.1:${port}`,
    port,
    ask,
    keys: () => ask((redis) => redis.keys('*')),
    /** Waits until so many workers are on the roster. */
    enlisted: (count: number) => until(async () => (await ask((redis) => redis.hlen('topictrail:workers'))) === count),
    async restart() {
      server.kill('SIGKILL');
      await once(server, 'exit');
      await start();
    },
  };
}

interface Hit {
  host: string;
  path: string;
  /** The contact of the process that asked. */
  by: string | undefined;
  at: number;
}

/** Hosts on 127.0.0.2 and up, each with articles on bees at /0, /1 and so on. `answer` returns true where it has answered. */
export async function hosts(count: number, pages: number, answer?: (hit: Hit, response: ServerResponse) => unknown) {
  const hits: Hit[] = [];
  const urls: string[] = [];
  for (let n = 0; n < count; n += 1) {
    const host = `127.0.0.${n + 2}`;
    async function handle(request: IncomingMessage, response: ServerResponse) {
      const by = /; (.*)\)/.exec(request.headers['user-agent']!)?.[1];
      const hit = { host, path: request.url!, by, at: performance.now() };
      hits.push(hit);
      if ((await answer?.(hit, response)) === true) return;
      if (isPage(hit)) send(response, 200, article(`bees of ${host}${hit.path}`));
      else send(response, 404);
    }
    const server = createServer((request, response) => void handle(request, response));
    await once(server.listen(0, host), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const { port } = server.address() as AddressInfo;
    urls.push(...Array.from({ length: pages }, (_, page) => `http://${host}:${port}/${page}`));
  }
  /** The shortest time between two requests to one host. */
  function leastPause() {
    const last = new Map<string, number>();
    let least = Infinity;
    for (const { host, at } of hits) {
      least = Math.min(least, at - (last.get(host) ?? -Infinity));
      last.set(host, at);
    }
    return least;
  }
  return { urls, hits, pageHits: () => hits.filter(isPage), leastPause };
}

export const isPage = ({ path }: Hit) => /^\/\d+$/.test(path);

/** A worker in this process, whose contact is its name. */
export function worker(redis: string, name: string, options: WorkspaceSettings = {}, takeover = TAKEOVER) {
  const stopping = new AbortController();
  const messages: string[] = [];
  const workspace = workspaceAt(scratch(), { ...options, env: { TOPICTRAIL_CONTACT: name, ...options.env } });
  const onMessage = ({ message }: { message: string }) => void messages.push(message);
  const running = runWorker(workspace, { redis, takeover, signal: stopping.signal, onMessage });
  const stop = () => (stopping.abort(), running);
  onTestFinished(stop);
  return { messages, stop };
}

/** Coordinates a round of the topic `t` in this process. */
export function coordinate(
  redis: string,
  { workspace }: ReturnType<typeof watching>,
  options: RoundOptions = {},
  takeover = TAKEOVER,
) {
  const warnings: string[] = [];
  const done = redisDispatcher(workspace, { redis, takeover }).then((dispatcher) =>
    runRound(workspace, 't', {
      label: 'r1',
      dispatcher,
      onProgress: (progress) => progress.kind === 'warning' && warnings.push(progress.message),
      ...options,
    }),
  );
  return { done, warnings, warned: (pattern: RegExp) => until(() => warnings.some((text) => pattern.test(text))) };
}

const built = (path: string) => JSON.stringify(new URL(`../../dist/${path}`, import.meta.url).href);

function launch(name: string, dir: string, redis: string, body: string) {
  const script = `
    import { redisDispatcher, runWorker } from ${built('cluster/cluster.js')};
    import { workspaceAt } from ${built('workspace/workspace.js')};
    const workspace = workspaceAt('.', { env: { TOPICTRAIL_CONTACT: '${name}' } });
    const options = { redis: '${redis}', takeover: ${TAKEOVER} };
    ${body}`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script], { cwd: dir, stdio: 'inherit' });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

/** A worker that can be killed or frozen. */
export const workerProcess = (redis: string, name: string) =>
  launch(name, scratch(), redis, 'await runWorker(workspace, options);');

/** A coordinator that can be killed or frozen. */
export const coordinatorProcess = (redis: string, dir: string) =>
  launch(
    'coordinator',
    dir,
    redis,
    `const { runRound } = await import(${built('rounds/collect/round.js')});
     await runRound(workspace, 't', { label: 'r1', dispatcher: await redisDispatcher(workspace, options) });`,
  );

/** Every attempt in a topic's archive. */
export function attemptsIn({ archive }: ReturnType<typeof watching>) {
  const db = new Database(databaseFile(archive), { readonly: true });
  // An attempt that was in doubt when its round was killed is void, and is made again.
  const select = `SELECT u.url, a.at, a.outcome, a.reason FROM attempts a JOIN urls u ON u.id = a.url
                  WHERE a.void IS NOT 1 ORDER BY a.id`;
  const rows = db.prepare<[], { url: string; at: number; outcome: string; reason: string | null }>(select).all();
  db.close();
  return rows;
}
