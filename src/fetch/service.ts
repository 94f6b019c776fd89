/**
 * Requests to a service that the user has chosen, such as an engine's API. It is plain axios. Pages need `client.ts`
 * instead, since their addresses cannot be trusted and each way in which they fail decides a verdict.
 */
import { Agent as HttpAgent, type ClientRequest, type IncomingMessage } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { unescape } from 'node:querystring';
import { TLSSocket } from 'node:tls';
import type { AxiosProxyConfig, AxiosStatic } from 'axios';
import { bareHost } from '../http/private-address.js';
import type { HttpExchange } from '../model/http.js';
import type { Clock } from '../system/clock.js';
import { errorMessage } from '../system/errors.js';
import type { Environment } from '../system/secrets.js';
import { systemTimer } from '../system/timer.js';
import { userAgent } from '../system/version.js';
import { isFromProxy, proxyChooser } from './proxy.js';
import { headOf, requestOf } from './transfer.js';
import { commonJs } from '../system/commonjs.js';

const axios = commonJs('axios') as AxiosStatic;

export interface ServiceRequest {
  readonly url: string;
  /** Those with no value are left out. */
  readonly headers?: Readonly<Record<string, string | undefined>>;
  /** A body to POST. */
  readonly json?: unknown;
  /** A form to POST instead. */
  readonly form?: Readonly<Record<string, string>>;
  /** How long the whole exchange may take, in milliseconds. */
  readonly timeout: number;
  readonly signal?: AbortSignal;
}

/** The service's reply, or why there is none. */
export type ServiceReply = HttpExchange | { readonly failure: string };

export interface ServiceClient {
  /** One request, with no redirect followed. The body is as it was sent: see `decodeBody`. Rejects only on abort. */
  send(request: ServiceRequest): Promise<ServiceReply>;
  close(): void;
}

export const MAX_REPLY_BYTES = 64 * 1024 * 1024;

function proxyConfig(proxy: URL): AxiosProxyConfig {
  const { protocol, port, username, password } = proxy;
  return {
    protocol,
    host: bareHost(proxy),
    port: Number(port) || (protocol === 'https:' ? 443 : 80),
    auth: username ? { username: unescape(username), password: unescape(password) } : undefined,
  };
}

function bodyOf({ json, form }: Pick<ServiceRequest, 'json' | 'form'>): { data?: Buffer; type?: string } {
  if (form) return { data: Buffer.from(String(new URLSearchParams(form))), type: 'application/x-www-form-urlencoded' };
  return json === undefined ? {} : { data: Buffer.from(JSON.stringify(json)), type: 'application/json' };
}

/** Throws an `InputError` if a proxy setting cannot be used. */
export function createServiceClient({ env, clock }: { env: Environment; clock: Clock }): ServiceClient {
  // axios would read the proxy from `process.env`, and so miss a workspace's `.env`.
  const proxyFor = proxyChooser(env);
  const httpAgent = new HttpAgent({ keepAlive: true });
  const httpsAgent = new HttpsAgent({ keepAlive: true, rejectUnauthorized: true });
  const http = axios.create({
    httpAgent,
    httpsAgent,
    headers: { 'User-Agent': userAgent(env['TOPICTRAIL_CONTACT']), 'Accept-Encoding': 'gzip, deflate, br' },
    maxContentLength: MAX_REPLY_BYTES,
    maxRedirects: 0,
    validateStatus: null,
    // A reply is kept as evidence, byte for byte.
    responseType: 'arraybuffer',
    decompress: false,
  });

  async function send({ url, headers, timeout, signal, ...request }: ServiceRequest): Promise<ServiceReply> {
    const address = new URL(url);
    const proxy = proxyFor(address);
    const { data, type } = bodyOf(request);
    const timedOut = new AbortController();
    const deadline = timedOut.signal;
    const cancelTimeout = systemTimer.after(timeout, () => timedOut.abort());
    const at = clock.now();
    try {
      const response = await http.request<Buffer>({
        url,
        method: data ? 'POST' : 'GET',
        headers: { ...(type && { 'Content-Type': type }), ...headers },
        data,
        proxy: proxy ? proxyConfig(proxy) : false,
        signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
      });
      const { status, data: body } = response;
      const sent = response.request as ClientRequest & { res: IncomingMessage };
      const exchange = { url, at, request: requestOf(sent, data), status, head: headOf(sent.res), body };
      // A proxy that refuses a tunnel answers in the clear, and axios hands that on as the service's reply.
      const isRefusal = address.protocol === 'https:' ? !(sent.socket instanceof TLSSocket) : isFromProxy(exchange);
      return proxy && isRefusal ? { failure: `the proxy answered HTTP ${status}` } : exchange;
    } catch (error) {
      signal?.throwIfAborted();
      if (deadline.aborted) return { failure: `no reply in ${timeout / 1000} s` };
      const code = axios.isAxiosError(error) ? error.code : undefined;
      return { failure: `${proxy ? 'through the proxy, ' : ''}${errorMessage(error) || code}` };
    } finally {
      cancelTimeout();
    }
  }

  return {
    send,
    close() {
      httpAgent.destroy();
      httpsAgent.destroy();
    },
  };
}
