import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { decodeBody } from '../../src/http/decode.js';
import { headerOf } from '../../src/http/headers.js';
import { client, coded, manualTimer, serveRaw, text } from '../support/fetch.js';
import { freePort } from '../support/ports.js';
import { send, serve } from '../support/server.js';

describe('an exchange', () => {
  it('holds the request and the reply as they crossed the wire', async () => {
    const zipped = gzipSync('hello');
    const { origin } = await serve((_, response) => {
      response.writeHead(200, ['X-Twice', 'a', 'content-encoding', 'gzip', 'X-Twice', 'caf\xc3\xa0']).write(zipped);
      response.end();
    });
    const reply = await client({ env: { TOPICTRAIL_CONTACT: 'me@example.org' } }).reply(`${origin}/a?b=c`);
    expect(text(reply.request)).toMatch(/^GET \/a\?b=c HTTP\/1.1\r\n.*\r\n\r\n$/s);
    expect(text(reply.request)).toMatch(/User-Agent: topictrail\/\S+ \(research crawler; me@example.org\)/);
    expect(text(reply.head)).toContain(
      'HTTP/1.1 200 OK\r\nX-Twice: a\r\ncontent-encoding: gzip\r\nX-Twice: caf\xc3\xa0\r\n',
    );
    expect(headerOf(reply, 'Transfer-Encoding')).toBeUndefined();
    expect(reply).toMatchObject({ status: 200, address: '127.0.0.1', body: zipped, truncated: undefined });
    expect(text((await decodeBody(reply, 100)).bytes)).toBe('hello');
  });

  it('carries a body, and headers that replace the defaults', async () => {
    const { origin } = await serve((request, response) => request.pipe(response));
    const reply = await client().reply(origin, { method: 'POST', body: '{"q":1}', headers: { accept: 'x/y' } });
    expect(text(reply.body)).toBe('{"q":1}');
    expect(text(reply.request).match(/^accept:.*/gim)).toEqual(['Accept: x/y']);
    expect(text(reply.request)).toMatch(/^POST .*\r\n\r\n\{"q":1\}$/s);
  });

  it('accepts a header of 20,000 bytes', async () => {
    const { origin } = await serve((_, response) => send(response, 200, 'ok', { 'x-long': 'a'.repeat(20_000) }));
    expect(headerOf(await client().reply(origin), 'x-long')).toHaveLength(20_000);
  });
});

describe('a body that is not whole', () => {
  const head = 'HTTP/1.1 200 OK\r\n';
  it.each([
    ['closes early', `${head}Content-Length: 500\r\n\r\nhalf`],
    ['lacks its last chunk', `${head}Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n`],
    ['has a broken chunk', `${head}Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\nzz\r\n`],
    ['runs past its Content-Length', `${head}Content-Length: 4\r\n\r\nhalf and the rest`],
    ['runs past it on a closing connection', `${head}Connection: close\r\nContent-Length: 4\r\n\r\nhalf and more`],
  ])('is kept and marked when it %s', async (_, bytes) => {
    const reply = await client().reply(await serveRaw((socket) => socket.end(bytes)));
    expect([text(reply.body), reply.truncated]).toEqual(['half', 'disconnect']);
  });

  it.each([
    ['stalls', 500, 'x'],
    ['drips', 2000, 'xxxxx'],
  ])('ends in bounded time when it %s', async (how, time, body) => {
    const timer = manualTimer();
    let drip = () => {};
    const { origin } = await serve((_, response) => {
      drip = () => void response.write('x');
      drip();
    });
    // Time passes only once the client has taken each byte.
    function take(): undefined {
      if (how === 'stalls') void timer.advance(500);
      else void timer.advance(400).then(() => timer.now() < 2000 && drip());
    }
    const reply = await client({ timer }).reply(origin, { timeout: 500, allowance: { take, release() {} } });
    expect([reply.truncated, timer.now(), text(reply.body)]).toEqual(['time', time, body]);
  });

  it('stops at the size limit, and not before', async () => {
    const { origin } = await serve((_, response) => send(response, 200, 'x'.repeat(100_000)));
    const reply = await client().reply(origin, { maxBytes: 1000 });
    expect([reply.body.length, reply.truncated]).toEqual([1000, 'length']);
    expect((await client().reply(origin, { maxBytes: 100_000 })).truncated).toBeUndefined();
  });
});

describe('no reply', () => {
  it('tells a refusal, a reset, silence and nonsense apart', async () => {
    const timer = manualTimer();
    const closed = `http://127.0.0.1:${await freePort()}`;
    const [reset, silent, illegal, other] = await Promise.all([
      serveRaw((socket) => socket.destroy()),
      serveRaw(() => timer.advance(200)),
      serveRaw((socket) => socket.end('HTTP/1.1 200 OK\r\nX: a\x01b\r\nContent-Length: 0\r\n\r\n')),
      serveRaw((socket) => socket.end('SSH-2.0-OpenSSH\r\n')),
    ]);
    const { get } = client({ timer });
    expect(await get(closed)).toMatchObject({ reason: 'refused', unconnected: true });
    expect(await get(reset)).toMatchObject({ reason: 'reset', unconnected: false });
    expect(await get(silent, { timeout: 200 })).toMatchObject({ reason: 'no-answer' });
    expect(await get(illegal)).toMatchObject({ reason: 'malformed-reply' });
    expect(await get(other)).toMatchObject({ reason: 'malformed-reply' });
  });

  it.each([
    ['ENOTFOUND', 'no-such-host'],
    ['EAI_AGAIN', 'our-network'],
    ['ENETUNREACH', 'our-network'],
    ['EMFILE', 'our-network'],
  ])('takes %s for %s', async (code, reason) => {
    const { get } = client({ lookup: () => Promise.reject(coded(code)) });
    expect(await get('http://site.test/')).toMatchObject({ reason, detail: code });
  });

  it('does not take a stale kept-alive connection for a reset', async () => {
    const used = new Set();
    const { origin, asked } = await serve(({ socket }, response) => {
      if (used.has(socket)) socket.destroy();
      else send(response, 200, 'ok');
      used.add(socket);
    });
    const { reply } = client();
    await reply(origin);
    expect((await reply(origin)).status).toBe(200);
    expect(asked).toHaveLength(3);
  });

  it('rejects when aborted', async () => {
    const stop = new AbortController();
    const { origin } = await serve(() => stop.abort(new Error('stop')));
    await expect(client().get(origin, { signal: stop.signal })).rejects.toThrow('stop');
  });
});
