import { describe, expect, it } from 'vitest';
import { page } from '../support/server.js';
import { answer, article, PATH, redirect, resultAt, site, visitor, type Answer } from '../support/visit.js';

const raw = (text: string, charset: BufferEncoding = 'utf8') => Buffer.from(text, charset).toString('latin1');
const meta = (content: string) => `<meta http-equiv="refresh" content="${content}">`;
const needsCookie =
  (otherwise: Answer): Answer =>
  (response, request) =>
    (request.headers.cookie === 's=1' ? answer(200, article()) : otherwise)(response, request);

describe('redirects', () => {
  it('are followed and recorded hop by hop', async () => {
    const { origin } = await site({
      '/a': answer(301, '', { location: 'b#part' }),
      '/b': meta('0; url=/c'),
      '/c': answer(200, '', { refresh: '1;URL="/d"' }),
      '/d': article(),
    });
    const visit = await visitor().visit({ url: `${origin}/a` });
    expect(visit).toMatchObject({
      verdict: { outcome: 'match' },
      finalUrl: `${origin}/d`,
      reply: { url: `${origin}/d` },
    });
    expect(visit.hops).toEqual([
      { url: `${origin}/a`, status: 301 },
      { url: `${origin}/b`, status: 200 },
      { url: `${origin}/c`, status: 200 },
    ]);
    expect(visit.others.slice(0, 4).map(({ url }) => url.slice(origin.length))).toEqual([
      '/robots.txt',
      '/a',
      '/b',
      '/c',
    ]);
    expect(structuredClone(visit).verdict).toEqual(visit.verdict);
  });

  it.each([
    [raw('/café'), '/caf%C3%A9'],
    [raw('/voilà'), '/voil%C3%A0'],
    [raw('/café', 'latin1'), '/caf%E9'],
    ['/a b', '/a%20b'],
  ])('keep the bytes of Location %j', async (location, path) => {
    expect(await resultAt({ [PATH]: redirect(location), [path]: article() })).toBe('match');
  });

  it('carry cookies within a chain, and no further', async () => {
    const { origin, asked } = await site({ '/a': needsCookie(redirect('/a', { 'set-cookie': 's=1' })) });
    const { result } = visitor();
    expect([await result(`${origin}/a`), await result(`${origin}/a`)]).toEqual(['match', 'match']);
    expect(asked.filter((path) => path === '/a')).toHaveLength(4);
  });

  it('give no cookie to another host', async () => {
    const other = await site({ '/a': needsCookie(answer(404)) });
    const { port } = await site({ '/a': redirect(`http://two.test:${other.port}/a`, { 'set-cookie': 's=1' }) });
    expect(await visitor().result(`http://one.test:${port}/a`)).toBe('not-found');
  });

  it('reload a stub that sets a cookie', async () => {
    expect(await resultAt({ [PATH]: needsCookie(answer(200, meta(`0;url=${PATH}`), { 'set-cookie': 's=1' })) })).toBe(
      'match',
    );
  });

  it('end in a loop, or after twenty hops', async () => {
    expect(await resultAt({ [PATH]: redirect('/b'), '/b': redirect(PATH) })).toBe('redirect-loop');
    expect(await resultAt({ [PATH]: meta('0;url=/b'), '/b': meta(`0;url=${PATH}`) })).toBe('redirect-loop');
    const { origin } = await site({ '/x*': (response, request) => redirect(`${request.url}x`)(response, request) });
    const { verdict, hops } = await visitor().visit({ url: `${origin}/x` });
    expect([verdict.reason, hops.length]).toEqual(['redirect-loop', 20]);
  });

  it.each([
    ['ftp://files.test/a', 'other-scheme'],
    ['http://', 'malformed-reply'],
  ])('to %s are not followed', async (location, result) => {
    expect(await resultAt({ [PATH]: redirect(location) })).toBe(result);
  });

  it.each(['300', `0; url=${PATH}`, '1800; url=/logout', '30; url=/next-slide'])(
    'do not include a real page with the refresh "%s"',
    async (content) => {
      expect(await resultAt({ [PATH]: meta(content) + article() })).toBe('match');
    },
  );

  it('include a notice that waits', async () => {
    const notice = meta('20; url=/new') + page('Moved', 'We have moved.');
    expect(await resultAt({ [PATH]: notice, '/new': article() })).toBe('match');
  });
});
