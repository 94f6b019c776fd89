import { once } from 'node:events';
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';
import { createHttpClient, type HttpClientOptions, type HttpRequest } from '../../src/fetch/client.js';
import { systemClock } from '../../src/system/clock.js';

export const text = (bytes: Uint8Array) => Buffer.from(bytes).toString('latin1');

export const coded = (code: string) => Object.assign(new Error(code), { code });

/** A resolver for which every name is the loopback address. */
export const loopback = async () => ['127.0.0.1'];

/** A timer that moves only when it is told to, so that no test races a real time-out. */
export function manualTimer() {
  let time = 0;
  let sleeps = 0;
  const pending = new Set<{ at: number; run: () => void }>();
  return {
    now: () => time,
    sleeps: () => sleeps,
    sleepAndWake: () => void (sleeps += 1),
    after(ms: number, run: () => void) {
      const entry = { at: time + ms, run };
      pending.add(entry);
      return () => void pending.delete(entry);
    },
    /** Resolves once the time-outs that fall due have had their effect. */
    async advance(ms: number) {
      time += ms;
      for (const entry of [...pending].filter(({ at }) => at <= time)) if (pending.delete(entry)) entry.run();
      await new Promise(setImmediate);
    },
  };
}

/** A client that closes when the test ends, and never asks a real resolver. */
export function client(options: Partial<HttpClientOptions> = {}) {
  const http = createHttpClient({ env: {}, clock: systemClock, lookup: loopback, ...options });
  onTestFinished(() => http.close());
  const get = (url: string, request: Partial<HttpRequest> = {}) =>
    http.send({ url, timeout: 30_000, maxBytes: 10_000_000, allowPrivate: true, ...request });
  async function reply(url: string, request?: Partial<HttpRequest>) {
    const result = await get(url, request);
    if ('reason' in result) throw new Error(`${result.reason}: ${result.detail}`);
    return result;
  }
  return { get, reply };
}

/** Puts a server on loopback until the test ends, and gives its port. */
export async function listen(server: Server) {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return (server.address() as AddressInfo).port;
}

/** A server that answers with whatever bytes it likes. Gives its origin. */
export async function serveRaw(answer: (socket: Socket, path: string) => unknown) {
  const server = createServer((socket) => socket.on('data', (request) => answer(socket, text(request).split(' ')[1]!)));
  return `http://127.0.0.1:${await listen(server)}`;
}
