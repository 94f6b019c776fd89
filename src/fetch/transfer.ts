import type { ClientRequest, IncomingMessage, RequestOptions } from 'node:http';
import type { TLSSocket } from 'node:tls';
import type { AxiosStatic, InternalAxiosRequestConfig } from 'axios';
import { errorCode, errorMessage } from '../system/errors.js';
import type { HttpExchange } from '../model/http.js';
import type { Timer } from '../system/timer.js';
import type { Allowance } from './allowance.js';
import type { Connections, Route } from './connections.js';
import { KEPT_OF_OVERSIZED } from '../http/decode.js';
import { NoReplyError, noReplyFrom, type NoReply } from './no-reply.js';
import { proxyFault } from './proxy.js';
import { Watchdog } from './watchdog.js';
import { commonJs } from '../system/commonjs.js';

const axios = commonJs('axios') as AxiosStatic;

export interface HttpRequest {
  readonly url: string;
  readonly method?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string | Uint8Array;
  /** How long the server may be silent, in milliseconds. The whole reply may take four times as long. */
  readonly timeout: number;
  /** A longer body is cut short. */
  readonly maxBytes: number;
  readonly allowPrivate: boolean;
  readonly signal?: AbortSignal;
  /** Accept a reply that breaks HTTP's grammar as old servers do. */
  readonly lenient?: boolean;
  readonly allowance?: Allowance;
}

/** `stale` marks a kept-alive connection that the server had closed: that says nothing of the page. */
export type Transferred = HttpExchange | (NoReply & { readonly stale?: boolean });

interface TransferParts {
  readonly pool: Connections;
  readonly timer: Timer;
  /** The date that the exchange gets. */
  readonly at: number;
}

/** The body of a redirect or an error is no document, and is read only so far. */
export const MAX_ERROR_BYTES = 1024 * 1024;

// Downloads use axios's adapter on our own transport, and not `axios.get`: the evidence needs the bytes as they crossed
// the wire, and axios's merging of defaults and its transforms cost more CPU than the request does.
const adapter = axios.getAdapter('http');

export function headOf({ httpVersion, statusCode, statusMessage, headers, rawHeaders }: IncomingMessage): Buffer {
  let head = `HTTP/${httpVersion} ${statusCode} ${statusMessage}\r\n`;
  for (let i = 0; i < rawHeaders.length; i += 2) head += `${rawHeaders[i]}: ${rawHeaders[i + 1]}\r\n`;
  // Node has removed the chunk framing, which overrides any length (RFC 9112, 6.3). Common Crawl renames the headers
  // too.
  if (headers['transfer-encoding']) head = head.replace(/\n(?=transfer-encoding:|content-length:)/gi, '\nX-Crawler-');
  return Buffer.from(`${head}\r\n`, 'latin1');
}

export function requestOf(outgoing: ClientRequest, body: Buffer | undefined): Buffer {
  const { _header } = outgoing as ClientRequest & { _header: string };
  const head = Buffer.from(_header.replace(/^Proxy-Authorization:.*\r\n/m, ''), 'latin1');
  return body ? Buffer.concat([head, body]) : head;
}

function failureOf(error: unknown, route: Route, outgoing: ClientRequest | undefined, connected: boolean): Transferred {
  const cause = axios.isAxiosError(error) ? (error.cause ?? error) : error;
  const proxyFailed = route.proxy && !connected && route.url.protocol === 'http:';
  if (proxyFailed) return { ...noReplyFrom(proxyFault(cause)), unconnected: true };
  if ((outgoing?.socket as TLSSocket | null | undefined)?.authorizationError) {
    return { reason: 'tls', detail: `${errorCode(cause)}: ${errorMessage(cause).slice(0, 200)}`, unconnected: true };
  }
  const failure = noReplyFrom(cause);
  if (failure.reason === 'reset' && outgoing?.reusedSocket) return { ...failure, stale: true };
  return { ...failure, unconnected: !connected && failure.reason !== 'internal-error' };
}

/** Sends one request and reads its reply. A body that fails midway is kept, and marked as truncated. */
export function transfer(request: HttpRequest, route: Route, { pool, timer, at }: TransferParts): Promise<Transferred> {
  const { url, method = 'GET', headers, timeout, allowance, signal } = request;
  const data = request.body === undefined ? undefined : Buffer.from(request.body);

  return new Promise((resolve, reject) => {
    let outgoing: ClientRequest | undefined;
    let connected = false;
    let settled = false;
    let broken = false;
    let finish: ((truncated?: HttpExchange['truncated']) => void) | undefined;

    function settle(result: Transferred | undefined): void {
      if (settled) return;
      settled = true;
      watchdog.stop();
      signal?.removeEventListener('abort', abort);
      if (!result || 'reason' in result || result.truncated) outgoing?.destroy();
      if (result) resolve(result);
      else reject(signal?.reason);
    }
    const abort = (): void => settle(undefined);
    const fail = (error: unknown): void => settle(failureOf(error, route, outgoing, connected));
    const watchdog = new Watchdog(timer, Math.max(timeout, 1), () => {
      if (finish) finish('time');
      else fail(new NoReplyError('no-answer', `no ${connected ? 'reply' : 'connection'} in ${timeout / 1000} s`));
    });
    signal?.addEventListener('abort', abort);

    function read(reply: IncomingMessage, sent: ClientRequest): void {
      const chunks: Buffer[] = [];
      const status = reply.statusCode ?? 0;
      const maxBytes = status < 300 ? request.maxBytes : Math.min(request.maxBytes, MAX_ERROR_BYTES);
      const kept = Math.min(maxBytes, KEPT_OF_OVERSIZED);
      const announced = reply.headers['transfer-encoding'] ? 0 : Number(reply.headers['content-length']);
      const limit = announced > maxBytes ? kept : maxBytes;
      const address = route.proxy ? undefined : sent.socket?.remoteAddress;
      let size = 0;
      const end = (truncated?: HttpExchange['truncated']): void => {
        if (settled) return;
        const body = Buffer.concat(chunks.splice(0), truncated === 'length' ? kept : size);
        settle({ url, at, address, request: requestOf(sent, data), status, head: headOf(reply), body, truncated });
      };
      finish = end;
      watchdog.heard();
      reply.on('data', (chunk: Buffer) => {
        if (settled) return;
        watchdog.heard();
        chunks.push(chunk);
        size += chunk.length;
        if (size > limit) return end('length');
        const pause = allowance?.take(chunk.length);
        if (!pause) return;
        reply.pause();
        void watchdog.suspendDuring(pause).then(() => reply.resume());
      });
      reply.on('end', () => end(broken ? 'disconnect' : undefined));
      reply.on('error', () => end('disconnect'));
    }

    const transport = {
      request(options: RequestOptions, onReply: (reply: IncomingMessage) => void): ClientRequest {
        let incoming: IncomingMessage | undefined;
        outgoing = pool.open(route, options, (reply) => onReply((incoming = reply)));
        outgoing.on('socket', (socket) => {
          connected = !socket.connecting;
          if (!connected) socket.once('connect', () => (connected = true));
        });
        // Bytes after the end of a reply mean that its Content-Length was too small, and the body is not all there.
        outgoing.on(
          'error',
          (error) => (broken ||= !incoming?.complete || noReplyFrom(error).reason === 'malformed-reply'),
        );
        outgoing.on('upgrade', (_reply, socket) => {
          socket.destroy();
          fail(new NoReplyError('malformed-reply', 'a change of protocol that was not asked for'));
        });
        return outgoing;
      },
    };
    const config = {
      url,
      method,
      headers,
      data,
      transport,
      proxy: false,
      responseType: 'stream',
      decompress: false,
      insecureHTTPParser: request.lenient,
    };
    adapter(config as InternalAxiosRequestConfig)
      .then((response) => read(response.data as IncomingMessage, response.request as ClientRequest))
      .catch(fail);
  });
}
