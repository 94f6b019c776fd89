// The choice of a proxy is our own code. proxy-from-env 2.1.0 reads only `process.env`, so it would miss a workspace's
// .env file, and it gets 4 of the 9 NO_PROXY cases in our tests wrong: subdomains, `.domain`, ranges and `::1`.
// The tunnel is our own too, because a fault of the proxy must not be recorded as a dead host.
import http from 'node:http';
import https from 'node:https';
import { isIPv6, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import type Ipaddr from 'ipaddr.js';
import type { Environment } from '../system/secrets.js';
import { errorCode, InputError } from '../system/errors.js';
import { headerOf } from '../http/headers.js';
import type { HttpExchange } from '../model/http.js';
import { bareHost } from '../http/private-address.js';
import { NoReplyError } from './no-reply.js';
import { commonJs } from '../system/commonjs.js';

const ipaddr = commonJs('ipaddr.js') as typeof Ipaddr;

const setting = (env: Environment, name: string): string => (env[name.toLowerCase()] || env[name] || '').trim();

function proxyNamed(env: Environment, name: string): URL | undefined {
  const value = setting(env, name);
  if (!value) return undefined;
  const proxy = URL.parse(value.includes('://') ? value : `http://${value}`);
  if (proxy?.protocol === 'http:' || proxy?.protocol === 'https:') return proxy;
  // The value may hold a password, so it is not repeated.
  throw new InputError(
    `${name} is not the address of an http or https proxy.`,
    'Set it to an address such as "http://proxy.example.org:3128", or unset it.',
  );
}

/** Whether one entry of NO_PROXY covers a URL: `*`, a domain or address with an optional port, or an address range. */
function covers(entry: string, url: URL): boolean {
  const host = bareHost(url);
  if (entry === '*') return true;
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    const address = ipaddr.isValid(host) ? ipaddr.parse(host) : undefined;
    return address?.kind() === range[0].kind() && address.match(range);
  }
  const [, name = entry, port] = isIPv6(entry) ? [] : (/^(?:\*?\.)?\[?(.+?)\]?(?::(\d+))?$/.exec(entry) ?? []);
  const ownPort = url.port || (url.protocol === 'https:' ? '443' : '80');
  return `.${host}`.endsWith(`.${name}`) && (port === undefined || port === ownPort);
}

/** Tells which proxy, if any, HTTP_PROXY, HTTPS_PROXY and NO_PROXY give a URL. */
export function proxyChooser(env: Environment): (url: URL) => URL | undefined {
  const plain = proxyNamed(env, 'HTTP_PROXY');
  const secure = proxyNamed(env, 'HTTPS_PROXY');
  const exempt = setting(env, 'NO_PROXY')
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  return (url) => {
    const proxy = url.protocol === 'https:' ? secure : plain;
    return proxy && !exempt.some((entry) => covers(entry, url)) ? proxy : undefined;
  };
}

/** Node's options for sending `headers` and a request for `path` to the proxy itself. */
export function toProxy(proxy: URL, path: string, headers: http.OutgoingHttpHeaders): https.RequestOptions {
  const credentials = Buffer.from(`${unescape(proxy.username)}:${unescape(proxy.password)}`).toString('base64');
  const hostname = bareHost(proxy);
  return {
    protocol: proxy.protocol,
    hostname,
    port: proxy.port,
    // Node would otherwise check the proxy's certificate against the Host header.
    servername: ipaddr.isValid(hostname) ? '' : hostname,
    path,
    headers: proxy.username ? { ...headers, 'Proxy-Authorization': `Basic ${credentials}` } : headers,
  };
}

export const proxyFault = (error: unknown): NoReplyError =>
  new NoReplyError('our-network', `proxy: ${errorCode(error) ?? 'no answer'}`);

/** Whether a proxy wrote this reply itself, having got none from the host. */
export const isFromProxy = (reply: HttpExchange): boolean =>
  reply.status === 407 ||
  (reply.status >= 400 &&
    (headerOf(reply, 'x-squid-error') !== undefined || /\berror=/.test(headerOf(reply, 'proxy-status') ?? '')));

/** What it means when the proxy answers in the host's place. */
export const proxyRefusal = (status: number): NoReplyError =>
  status >= 502 && status <= 504
    ? new NoReplyError('no-answer', `the proxy could not reach the host (${status})`)
    : new NoReplyError('our-network', `proxy: HTTP ${status}`);

/** Opens a connection to `authority` through the proxy, keeping the proxy's own faults apart from the host's. */
export function tunnel(
  proxy: URL,
  authority: string,
  settings: Pick<https.RequestOptions, 'timeout' | 'ca' | 'rejectUnauthorized'>,
): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const options = { ...toProxy(proxy, authority, { Host: authority }), ...settings, method: 'CONNECT', agent: false };
    const request = (proxy.protocol === 'https:' ? https : http).request(options);
    request.on('connect', ({ statusCode = 0 }, socket) => {
      if (statusCode >= 200 && statusCode < 300) return resolve(socket.setTimeout(0));
      socket.destroy();
      reject(proxyRefusal(statusCode));
    });
    request.on('timeout', () => {
      reject(request.socket?.connecting === false ? proxyRefusal(504) : proxyFault(undefined));
      request.destroy();
    });
    request.on('error', (error) => reject(proxyFault(error)));
    request.end();
  });
}
