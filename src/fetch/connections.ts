import http from 'node:http';
import https from 'node:https';
import { isIP, type LookupFunction, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import tls from 'node:tls';
import { MINUTE, SECOND } from '../system/duration.js';
import { toProxy, tunnel } from './proxy.js';

/** Where a request goes, once its host has been resolved and has passed the guard. */
export interface Route {
  readonly url: URL;
  /** The only addresses that may be dialled. A proxy or a numeric host has none. */
  readonly addresses?: readonly string[];
  readonly proxy?: URL;
  readonly timeout: number;
  /** Use a new connection, and close it afterwards. */
  readonly fresh: boolean;
}

const MAX_HEADER_BYTES = 256 * 1024;
/** Most servers close an idle connection after five seconds. */
const IDLE_TIME = 4 * SECOND;

type Routed = https.RequestOptions & { readonly route: Route; readonly autoSelectFamilyAttemptTimeout: number };

class TunnellingAgent extends https.Agent {
  override createConnection(options: Routed, done: (error: Error | null, socket: Duplex) => void): Duplex | undefined {
    const { url, proxy, timeout } = options.route;
    if (!proxy) return super.createConnection(options, done) ?? undefined;
    // The tunnel gives up before the request does, since it knows whose fault the silence is.
    tunnel(proxy, `${url.hostname}:${url.port || 443}`, {
      timeout: timeout * 0.9,
      ca: options.ca,
      rejectUnauthorized: true,
    }).then(
      (socket) => done(null, tls.connect({ ...(options as tls.ConnectionOptions), socket })),
      done as (error: Error) => void,
    );
    return undefined;
  }
}

function pinnedTo(addresses: readonly string[]): LookupFunction {
  const all = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_hostname, options, done) =>
    process.nextTick(() => (options.all ? done(null, all) : done(null, addresses[0] ?? '', all[0]?.family)));
}

export interface Connections {
  /** Starts the request that `options` describe, along a route. */
  open(route: Route, options: http.RequestOptions, onReply: (reply: http.IncomingMessage) => void): http.ClientRequest;
  close(): void;
}

/** A pool of kept-alive connections. `ca` replaces Node's list of trusted authorities. */
export function createConnections(maxIdle: number, ca?: string): Connections {
  const agentsThat = (keepAlive: boolean): Record<'plain' | 'secure' | 'secureProxy', http.Agent> => {
    // axios sets this interval on every request, and each change of it costs system calls.
    const options = { keepAlive, keepAliveMsecs: MINUTE, timeout: IDLE_TIME, maxFreeSockets: 8 };
    // NODE_TLS_REJECT_UNAUTHORIZED must not switch verification off behind the record's back.
    const secure = { ...options, ca, rejectUnauthorized: true };
    return {
      plain: new http.Agent(options),
      secure: new TunnellingAgent(secure),
      secureProxy: new https.Agent(secure),
    };
  };
  const kept = agentsThat(true);
  const single = agentsThat(false);

  // Node limits idle sockets for each host, but not in all.
  const idle = new Set<Socket>();
  const watched = new WeakSet<Socket>();
  function noteIdle(socket: Socket): void {
    if (!watched.has(socket)) watched.add(socket.once('close', () => idle.delete(socket)));
    if (idle.size >= maxIdle) socket.destroy();
    else if (!socket.destroyed) idle.add(socket);
  }
  for (const agent of Object.values(kept)) {
    agent.on('free', noteIdle);
    const reuse = agent.reuseSocket.bind(agent);
    agent.reuseSocket = (socket, request) => {
      idle.delete(socket as Socket);
      reuse(socket, request);
    };
  }

  return {
    open(route, { method, path, headers, auth, hostname, port, insecureHTTPParser }, onReply) {
      const { url, proxy, addresses, timeout } = route;
      const agents = route.fresh ? single : kept;
      const secure = url.protocol === 'https:';
      const options: Routed = {
        method,
        path,
        headers,
        auth,
        hostname,
        port,
        insecureHTTPParser,
        route,
        agent: secure ? agents.secure : agents.plain,
        lookup: addresses && pinnedTo(addresses),
        maxHeaderSize: MAX_HEADER_BYTES,
        // Node's default of 250 ms for each address takes a distant host for a dead one.
        autoSelectFamilyAttemptTimeout: Math.min(10 * SECOND, Math.max(250, Math.round(timeout / 3))),
      };
      if (!proxy || secure) return (secure ? https : http).request(options, onReply);
      const relayed = { ...options, ...toProxy(proxy, url.origin + path, { Host: url.host, ...(headers as object) }) };
      return proxy.protocol === 'https:'
        ? https.request({ ...relayed, agent: agents.secureProxy }, onReply)
        : http.request(relayed, onReply);
    },

    close() {
      for (const agent of [...Object.values(kept), ...Object.values(single)]) agent.destroy();
    },
  };
}
