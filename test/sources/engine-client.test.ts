import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { decodeBody } from '../../src/http/decode.js';
import { serve } from '../support/server.js';
import { KEY, vendorServer } from '../support/vendor-server.js';

test('a key that the engine echoes, even compressed, is neither stored nor printed', async () => {
  const engine = await vendorServer('serpapi');
  const echo = JSON.stringify({ error: `Bad key ${KEY} in ?api_key=${encodeURIComponent(KEY)}` }).replaceAll(
    '/',
    '\\/',
  );
  engine.override = () => [401, gzipSync(echo), { 'content-encoding': 'gzip', 'x-key': KEY }];

  const {
    problem,
    exchanges: [exchange],
  } = await engine.study.round();

  const body = Buffer.from((await decodeBody(exchange, 1e6)).bytes).toString();
  expect(body).toContain('Bad key ****');
  expect([problem, exchange.url, exchange.request, exchange.head, body].join()).not.toContain('k3y');
});

test('a key is not sent on to another server', async () => {
  const other = await serve((_, response) => response.end());
  const engine = await vendorServer('brave');
  engine.override = () => [307, '', { location: `${other.origin}/search` }];
  expect((await engine.study.round()).problem).toContain('redirects to');
  expect(other.asked).toEqual([]);
});

test('requests keep to the rate that the topic sets', async () => {
  const { study } = await vendorServer('brave', { size: 100, source: { requestsPerSecond: 0.5 } });
  const { requests, took } = await study.round();
  expect(took).toBeGreaterThanOrEqual((requests - 1) * 2000);
});

test('a used-up window is waited out before the next request, and a limit of 0 is no limit', async () => {
  const engine = await vendorServer('brave');
  const headers = { 'x-ratelimit-limit': '1, 0', 'x-ratelimit-remaining': '0, 0', 'x-ratelimit-reset': '30, 50000' };
  const page = { query: { more_results_available: false }, web: { results: [{ url: 'http://a.example/' }] } };
  engine.override = () => [200, page, headers];
  expect(await engine.study.round()).toMatchObject({ finished: true, requests: 2, took: 30_000 });
});

test('a 429 that lasts until tomorrow is a spent quota', async () => {
  const engine = await vendorServer('openalex');
  engine.override = () => [429, '', { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '36000' }];
  expect(await engine.study.round()).toMatchObject({ requests: 1, problem: expect.stringMatching(/quota.*10\.0 h/) });
});

test('a server that never answers is given up within seconds', async () => {
  const { study, server } = await vendorServer('brave');
  await server.down();
  const { finished, answered, took } = await study.round();
  expect({ finished, answered, soon: took < 10_000 }).toEqual({ finished: false, answered: false, soon: true });
});

test('the cost is that of every request at the list price', async () => {
  const { cost, requests } = await (await vendorServer('brave')).study.round();
  expect(cost).toEqual({ amount: (5 * requests) / 1000, currency: 'USD' });
});

describe('through a proxy', () => {
  async function askThrough(url: string, proxy: Server) {
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    const address = `http://user:pass%40word@127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const env = { BRAVE_API_KEY: KEY, HTTP_PROXY: address, HTTPS_PROXY: address };
    return (await vendorServer('brave', { source: { url }, env })).study.round();
  }

  test('its password is sent to it, and is not stored', async () => {
    const given = new Set();
    const page = { query: { more_results_available: false }, web: { results: [{ url: 'http://a.example/' }] } };
    const proxy = createServer(({ headers }, response) => {
      given.add(atob(headers['proxy-authorization']!.replace('Basic ', '')));
      response.end(JSON.stringify(page));
    });
    const { exchanges } = await askThrough('http://engine.example', proxy);
    expect([...given]).toEqual(['user:pass@word']);
    expect(Buffer.from(exchanges[0].request).toString()).not.toMatch(/proxy-authorization/i);
  });

  test('a refused tunnel is no answer from the engine, and no fault of the key', async () => {
    const proxy = createServer().on('connect', (_, socket) =>
      socket.end('HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n'),
    );
    expect(await askThrough('https://engine.example', proxy)).toMatchObject({
      answered: false,
      problem: expect.stringContaining('the proxy answered HTTP 403'),
    });
  });
});
