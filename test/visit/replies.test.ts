import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { serveRaw } from '../support/fetch.js';
import { answer, article, PATH, resultAt, resultOf, site, visitor } from '../support/visit.js';

describe('a status', () => {
  it.each([
    [200, 'match'],
    [203, 'match'],
    [204, 'empty'],
    [302, 'malformed-reply'],
    [304, 'malformed-reply'],
    [400, 'client-error'],
    [401, 'sign-in'],
    [403, 'forbidden'],
    [404, 'not-found'],
    [407, 'sign-in'],
    [410, 'gone'],
    [451, 'forbidden'],
    [500, 'server-error'],
    [503, 'server-error'],
    [999, 'bot-wall'],
  ])('of %i gives %s, whatever the body says', async (status, result) => {
    expect(await resultAt({ [PATH]: answer(status, article()) })).toBe(result);
  });

  it('of 206 is the whole document only if its range is', async () => {
    const body = article('Nothing.');
    const part = (size: number) => answer(206, body, { 'content-range': `bytes 0-${body.length - 1}/${size}` });
    expect(await resultAt({ [PATH]: part(body.length) })).toBe('no-match');
    expect(await resultAt({ [PATH]: part(99_999) })).toBe('cut-off');
  });

  it('of 200 with no body proves nothing', async () => {
    expect(await resultAt({ [PATH]: answer(200) })).toBe('empty');
  });
});

describe('a body that is cut', () => {
  const MENU = '<html><title>The society</title><body><p>News</p><p>Members</p>';
  const cutAfter = (start: string) => (response) =>
    response
      .writeHead(200, { 'content-type': 'text/html', 'content-length': 9999 })
      .write(start, () => response.destroy());

  it('before its first word is not a blank page', async () => {
    expect(await resultAt({ [PATH]: cutAfter('<html><body><p>(') })).toBe('cut-off');
  });

  it("after the site's menu is not the page that made-up addresses give", async () => {
    const pages = { '/': answer(200, article()), '/*': answer(200, `${MENU}</body></html>`) };
    expect(await resultAt({ ...pages, [PATH]: cutAfter(MENU) })).toBe('cut-off');
  });
});

describe('an encoded body', () => {
  const plain = Buffer.from(article('Nothing.'));
  const encoded = (body: Uint8Array, claim?: string) => answer(200, body, claim ? { 'content-encoding': claim } : {});
  const forms = {
    plain,
    gzip: gzipSync(plain),
    'gzip twice': gzipSync(gzipSync(plain)),
    'gzip and a stray line': Buffer.concat([gzipSync(plain), Buffer.from('\n<!-- cached -->')]),
    'gzip in two members': Buffer.concat([gzipSync(plain.subarray(0, 99)), gzipSync(plain.subarray(99))]),
    zlib: deflateSync(plain),
    'raw deflate': deflateRawSync(plain),
    brotli: brotliCompressSync(plain),
  };

  it.each(Object.entries(forms))('is read whole as %s, whatever the header claims', async (_, body) => {
    const claims = ['gzip', 'GZIP', 'x-gzip', 'deflate', 'br', 'none', 'UTF-8', ''];
    const { origin } = await site(Object.fromEntries(claims.map((claim) => [`/as-${claim}`, encoded(body, claim)])));
    const { visit } = visitor();
    for (const claim of claims) {
      const { verdict, document } = await visit({ url: `${origin}/as-${claim}` });
      expect([claim, verdict.outcome, document]).toMatchObject([claim, 'no-match', { title: 'Field notes' }]);
    }
  });

  it.each([
    ['gzip', forms.gzip],
    ['deflate', forms.zlib],
    ['deflate', forms['raw deflate']],
    ['br', forms.brotli],
  ])('in %s never gives no-match when cut anywhere', async (claim, body) => {
    const { origin } = await site({
      '/*': (response, request) => {
        const length = Number(request.url!.slice(1));
        (length ? encoded(body.subarray(0, length), claim) : answer(404))(response, request);
      },
    });
    const { visit } = visitor();
    for (let length = body.length - 1; length > 0; length -= length > 12 && length < body.length - 10 ? 13 : 1) {
      expect([length, resultOf(await visit({ url: `${origin}/${length}` }))]).toEqual([length, 'cut-off']);
    }
  });

  it('is not believed when its checksum is wrong', async () => {
    const body = Buffer.from(forms.gzip);
    body[body.length - 6]! ^= 1;
    expect(await resultAt({ [PATH]: encoded(body, 'gzip') })).toBe('cut-off');
  });

  it('proves a match by the part that came', async () => {
    expect(await resultAt({ [PATH]: encoded(gzipSync(article()).subarray(0, -12), 'gzip') })).toBe('match');
  });

  it('is decoded only up to the size limit', async () => {
    const bomb = (start: string) => encoded(gzipSync(start + 'word '.repeat(1_000_000)), 'gzip');
    const { origin } = await site({ '/without': bomb(''), '/with': bomb('informetrics ') });
    const { result } = visitor({ maxBytes: 2_000_000 });
    expect([await result(`${origin}/without`), await result(`${origin}/with`)]).toEqual(['oversized', 'match']);
  });
});

describe('a reply from an odd server', () => {
  const body = article('Nothing.');
  async function resultOfBytes(bytes: string) {
    const missing = 'HTTP/1.0 404 Not Found\r\n\r\n';
    const origin = await serveRaw((socket, path) => socket.end(path === PATH ? bytes : missing));
    return visitor().result(origin + PATH);
  }
  const ok = 'HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n';

  it.each([
    ['no length, but its closing tags', `${ok}\r\n${body}`, 'no-match'],
    ['no length, and no closing tags', `${ok}\r\n${body.slice(0, -14)}`, 'cut-off'],
    ['a length that is too long', `${ok}Content-Length: 9999\r\n\r\n${body}`, 'cut-off'],
    ['a length that is too short', `${ok}Content-Length: 300\r\n\r\n${body}`, 'cut-off'],
    [
      'a true length, and half a page',
      `${ok}Content-Length: 5000\r\n\r\n${article('words '.repeat(999)).slice(0, 4999)}x`,
      'cut-off',
    ],
    ['a true length, and no end tags', `${ok}Content-Length: 25\r\n\r\n<html><body><p>Short page`, 'no-match'],
    ['half of the word at the cut', `${ok}Content-Length: 99\r\n\r\n<p>About informetrics`, 'cut-off'],
    ['bare line feeds', `HTTP/1.0 200 OK\nContent-Type: text/html\n\n${article()}`, 'match'],
    ['an illegal byte in a header', `${ok}X: a\x01b\r\n\r\n${article()}`, 'malformed-reply'],
    ['early hints', `HTTP/1.1 103 Early Hints\r\n\r\n${ok}\r\n${article()}`, 'match'],
    ['a change of protocol', 'HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\nUpgrade: x\r\n\r\n', 'malformed-reply'],
  ])('with %s', async (_, bytes, result) => {
    expect(await resultOfBytes(bytes)).toBe(result);
  });
});
