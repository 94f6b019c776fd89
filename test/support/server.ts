import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { onTestFinished } from 'vitest';
import { freePort } from './ports.js';

export type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

/** An HTTP server on loopback, which notes what it is asked for and closes when the test ends. */
export async function serve(handler: Handler, host = '127.0.0.1') {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url!);
    handler(request, response);
  });
  const port = await freePort();
  const up = () => once(server.listen(port, host), 'listening');
  async function down() {
    if (!server.listening) return;
    const closed = once(server.close(), 'close');
    server.closeAllConnections();
    await closed;
  }
  await up();
  onTestFinished(down);
  return { origin: `http://${host}:${port}`, port, asked, down, up };
}

export function send(response: ServerResponse, status: number, body: string | Uint8Array = '', headers = {}) {
  response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(body);
}

export const page = (title: string, body: string) =>
  `<!doctype html><html><head><title>${title}</title></head><body><h1>${title}</h1><p>${body}</p></body></html>`;
