import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect, type Socket } from 'node:net';
import { describe, expect, it } from 'vitest';
import { proxyChooser } from '../../src/fetch/proxy.js';
import { certificate } from '../support/certificates.js';
import { client, coded, listen, text } from '../support/fetch.js';
import { freePort } from '../support/ports.js';

const root = certificate('Root', { authority: true });
const signed = (host: string) => certificate(host, { issuer: root });
const secureSite = (host: string) => listen(createSecureServer(signed(host), (_, response) => response.end('secret')));
const unresolvable = () => Promise.reject(coded('ENOTFOUND'));

/** A proxy that tunnels to loopback ports, and answers plain requests itself. */
async function proxy({ refusal = 0, secure = false } = {}) {
  const seen: string[] = [];
  const note = ({ method, url, headers }: IncomingMessage) =>
    seen.push(`${method} ${url} ${headers.host} ${atob(headers['proxy-authorization']?.slice(6) ?? '')}`.trim());
  function relay(request: IncomingMessage, response: ServerResponse) {
    note(request);
    response.writeHead(refusal || 200, refusal ? { 'x-squid-error': 'ERR' } : {}).end('relayed');
  }
  const server = secure ? createSecureServer(signed('127.0.0.1'), relay) : createServer(relay);
  server.on('connect', (request: IncomingMessage, socket: Socket) => {
    note(request);
    if (refusal) return void socket.end(`HTTP/1.1 ${refusal} No\r\n\r\n`);
    const onward = connect(Number(request.url!.split(':')[1]), '127.0.0.1', () =>
      socket.write('HTTP/1.1 200 OK\r\n\r\n'),
    );
    socket.pipe(onward.on('error', () => socket.destroy())).pipe(socket);
    socket.on('close', () => onward.destroy());
  });
  const url = `${secure ? 'https' : 'http'}://me:p%40ss@127.0.0.1:${await listen(server)}`;
  return { seen, env: { HTTP_PROXY: url, HTTPS_PROXY: url } };
}

describe.each([{ secure: false }, { secure: true }])('a proxy (secure: $secure)', (kind) => {
  it('relays http, and its password stays out of the record', async () => {
    const { env, seen } = await proxy(kind);
    const reply = await client({ env, ca: root.cert, lookup: unresolvable }).reply('http://site.test/a?b', {
      allowPrivate: false,
    });
    expect(seen).toEqual(['GET http://site.test/a?b site.test me:p@ss']);
    expect([text(reply.body), reply.address]).toEqual(['relayed', undefined]);
    expect(text(reply.request)).not.toMatch(/authorization/i);
  });

  it.each(['site.test', '127.0.0.1'])('tunnels https to %s, over one connection', async (host) => {
    const [{ env, seen }, port] = await Promise.all([proxy(kind), secureSite(host)]);
    const { reply } = client({ env, ca: root.cert });
    await reply(`https://${host}:${port}/`);
    expect(text((await reply(`https://${host}:${port}/`)).body)).toBe('secret');
    expect(seen).toEqual([`CONNECT ${host}:${port} ${host}:${port} me:p@ss`]);
  });
});

describe('through a proxy', () => {
  it("the host's certificate is still verified", async () => {
    const [{ env }, port] = await Promise.all([proxy(), secureSite('other.test')]);
    expect(await client({ env, ca: root.cert }).get(`https://site.test:${port}/`)).toMatchObject({ reason: 'tls' });
  });

  it('the guard still holds', async () => {
    const { env, seen } = await proxy();
    expect(await client({ env }).get('http://site.test/', { allowPrivate: false })).toMatchObject({
      reason: 'private-address',
    });
    expect(seen).toEqual([]);
  });

  it.each(['http', 'https'])("%s tells the proxy's faults from the host's", async (scheme) => {
    const closed = `http://127.0.0.1:${await freePort()}`;
    const [unpaid, barred, unreached] = await Promise.all([407, 403, 503].map((refusal) => proxy({ refusal })));
    const envs = [{ http_proxy: closed, https_proxy: closed }, unpaid!.env, barred!.env, unreached!.env];
    const results = await Promise.all(envs.map((env) => client({ env }).get(`${scheme}://site.test/`)));
    expect(results).toMatchObject(
      ['our-network', 'our-network', 'our-network', 'no-answer'].map((reason) => ({ reason })),
    );
  });
});

describe('proxy settings', () => {
  it.each([
    ['*', 'http://a.test/', true],
    ['b.test, a.test', 'http://www.a.test/', true],
    ['.a.test', 'http://a.test/', true],
    ['a.test', 'http://aa.test/', false],
    ['a.test:8080', 'http://a.test/', false],
    ['a.test:80', 'http://a.test/', true],
    ['127.0.0.0/8', 'http://127.0.0.1/', true],
    ['127.0.0.0/8', 'http://[::1]/', false],
    ['::1', 'http://[::1]/', true],
  ])('NO_PROXY=%s exempts %s: %s', (NO_PROXY, url, exempt) => {
    expect(proxyChooser({ HTTP_PROXY: 'proxy.test:3128', NO_PROXY })(new URL(url))?.host).toBe(
      exempt ? undefined : 'proxy.test:3128',
    );
  });

  it('refuse another kind of proxy without showing its password', () => {
    expect(() => proxyChooser({ HTTPS_PROXY: 'socks5://me:secret@proxy.test' })).toThrow(
      /^HTTPS_PROXY is not the address of an http or https proxy\.$/,
    );
  });
});
