import { setMaxListeners } from 'node:events';
import { isIP } from 'node:net';
import pLimit from 'p-limit';
import { unlessAborted } from '../system/abort.js';
import { mostSockets } from '../system/open-files.js';
import { systemTimer, type Timer } from '../system/timer.js';
import type { Clock } from '../system/clock.js';
import type { HttpExchange } from '../model/http.js';
import { userAgent } from '../system/version.js';
import { createConnections, type Route } from './connections.js';
import { bareHost, isPrivateAddress, isPrivateHost } from '../http/private-address.js';
import { NoReplyError, noReplyFrom, type NoReply } from './no-reply.js';
import { isFromProxy, proxyChooser, proxyRefusal } from './proxy.js';
import type { Environment } from '../system/secrets.js';
import { cachedLookup, unblockedLookup, type Lookup } from './resolver.js';
import { transfer, type HttpRequest } from './transfer.js';

export type { HttpRequest, Lookup, NoReply };

export interface HttpClientOptions {
  /** Gives TOPICTRAIL_CONTACT and the proxy settings. */
  readonly env: Environment;
  /** Dates the exchanges. */
  readonly clock: Clock;
  /** Measures the time-outs. */
  readonly timer?: Timer;
  readonly lookup?: Lookup;
  /** The certificate authorities to trust, in PEM, in place of Node's own. */
  readonly ca?: string;
}

export interface HttpClient {
  /** One request, with no redirect followed. Tell the results apart by `'reason' in result`. Rejects only on abort. */
  send(request: HttpRequest): Promise<HttpExchange | NoReply>;
  close(): void;
}

const MAX_REQUESTS = 512;
const MAX_IDLE_SOCKETS = 256;

const privateAddress = (address: string): NoReplyError => new NoReplyError('private-address', address);

/** Throws an `InputError` if a proxy setting cannot be used. */
export function createHttpClient({ env, clock, timer = systemTimer, lookup, ca }: HttpClientOptions): HttpClient {
  const resolve = cachedLookup(lookup ?? unblockedLookup(), clock);
  const proxyFor = proxyChooser(env);
  // Under a low limit on open files, the two pools keep half of the sockets between them.
  const maxIdle = Math.min(MAX_IDLE_SOCKETS, Math.floor(mostSockets() / 4));
  // A connection to a private address must never be reused by a request that may not make one.
  const guarded = createConnections(maxIdle, ca);
  const open = createConnections(maxIdle, ca);
  const inTurn = pLimit(Math.min(MAX_REQUESTS, mostSockets() - 2 * maxIdle));
  const defaults = {
    'User-Agent': userAgent(env['TOPICTRAIL_CONTACT']),
    Accept: 'text/html,application/xhtml+xml,*/*;q=0.8',
    'Accept-Encoding': 'gzip, deflate, br',
  };

  async function routeOf({ url: address, allowPrivate, timeout, signal }: HttpRequest): Promise<Route> {
    const url = URL.parse(address);
    if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
      throw new NoReplyError('not-checked', 'not an http or https address');
    }
    const host = bareHost(url);
    if (!allowPrivate && isPrivateHost(host)) throw privateAddress(host);
    const route = { url, proxy: proxyFor(url), timeout, fresh: false };
    if (isIP(host) || (route.proxy && allowPrivate)) return route;
    // Behind a proxy, outside names often resolve only there.
    const found = await unlessAborted(route.proxy ? resolve(host).catch(() => []) : resolve(host), signal);
    const barred = allowPrivate ? undefined : found.find(isPrivateAddress);
    if (barred) throw privateAddress(barred);
    return route.proxy ? route : { ...route, addresses: found };
  }

  async function exchange(request: HttpRequest, route: Route): Promise<HttpExchange | NoReply> {
    request.signal?.throwIfAborted();
    const pool = request.allowPrivate ? open : guarded;
    const sleeps = timer.sleeps();
    const result = await transfer(request, route, { pool, timer, at: clock.now() });
    if ('reason' in result) {
      // A connection seldom outlives the computer's sleep, and its end then says nothing of the page.
      const hasSlept = timer.sleeps() > sleeps && !route.fresh;
      return result.stale || hasSlept ? exchange(request, { ...route, fresh: true }) : result;
    }
    const relayed = route.proxy && route.url.protocol === 'http:';
    return relayed && isFromProxy(result) ? noReplyFrom(proxyRefusal(result.status)) : result;
  }

  return {
    async send(request) {
      request.signal?.throwIfAborted();
      // One signal stops many requests, which Node would report as a leak.
      if (request.signal) setMaxListeners(0, request.signal);
      try {
        const route = await routeOf(request);
        return await inTurn(exchange, { ...request, headers: { ...defaults, ...request.headers } }, route);
      } catch (error) {
        request.signal?.throwIfAborted();
        return { ...noReplyFrom(error), unconnected: true };
      }
    },

    close() {
      open.close();
      guarded.close();
    },
  };
}
