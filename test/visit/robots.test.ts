import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import {
  answer,
  article,
  PATH,
  redirect,
  resultOf,
  site,
  visitor,
  type Answer,
  type Routes,
} from '../support/visit.js';

const BAN = 'User-agent: *\nDisallow: /papers/\n';
const file = (body: string | Buffer, headers = {}) => answer(200, body, { 'content-type': 'text/plain', ...headers });

async function resultUnder(robots: Answer, routes: Routes = {}, path = PATH) {
  const { origin, asked } = await site({ '/robots.txt': robots, [path]: article(), ...routes });
  const result = await visitor().result(origin + path);
  expect(asked.includes(path)).toBe(result === 'match');
  return result;
}

describe('robots.txt', () => {
  it.each([
    ['a byte-order mark and bare returns', file('\ufeffUSER-AGENT: *\rdisallow : /papers # no\r')],
    ['UTF-16', file(Buffer.from(`\ufeff${BAN}`, 'utf16le'))],
    ['compression', file(gzipSync(BAN), { 'content-encoding': 'gzip' })],
    ['a group of our own', file('User-agent: *\nAllow: /\n\nUser-agent: TopicTrail\nDisallow: /*metrics$')],
    ['a sitemap inside the group', file('User-agent: topictrail\nSitemap: /s.xml\nUser-agent: other\nDisallow: /')],
    ['needless escapes', file('User-agent: *\nDisallow: /%70apers')],
    [
      '600 KB before the rule and 2 MB after',
      file(`${'# filler\n'.repeat(66_000)}${BAN}${'# filler\n'.repeat(230_000)}`),
    ],
  ])('forbids a page, with %s', async (_, robots) => {
    expect(await resultUnder(robots)).toBe('robots');
  });

  it.each([
    ['the longer rule allows it', file(`${BAN}Allow: /papers/info`)],
    ['it bans only others', file('User-agent: topic\nDisallow: /\nUser-agent: *\nDisallow:')],
    ['it is a web page', answer(200, article())],
    ['it is forbidden', answer(403)],
    ['it redirects for ever', redirect('/robots.txt')],
  ])('allows a page when %s', async (_, robots) => {
    expect(await resultUnder(robots)).toBe('match');
  });

  it('is followed through five redirects', async () => {
    const hops = Object.fromEntries([1, 2, 3, 4].map((n) => [`/${n}`, redirect(`/${n + 1}`)]));
    expect(await resultUnder(redirect('/1'), { ...hops, '/5': file(BAN) })).toBe('robots');
  });

  it.each<[string, Answer]>([
    ['answers 5xx', answer(503)],
    ['ends early', (response) => response.writeHead(200).write('User-agent: *\n', () => response.destroy())],
    ['alone is cut off at once', (response) => response.destroy()],
  ])('leaves a page unknown when it %s', async (_, robots) => {
    expect(await resultUnder(robots)).toBe('robots-unavailable');
  });

  it('is passed over once it has long been unavailable', async () => {
    const { origin } = await site({ '/robots.txt': answer(500), [PATH]: article() });
    expect(resultOf(await visitor().visit({ url: origin + PATH, robotsLongUnavailable: true }))).toBe('match');
  });

  it('of each origin on the way is obeyed, and read once', async () => {
    const other = await site({ '/robots.txt': file(BAN) });
    const { origin } = await site({ '/a': redirect(other.origin + PATH) });
    const { result } = visitor();
    expect(await Promise.all([result(`${origin}/a`), result(other.origin + PATH)])).toEqual(['robots', 'robots']);
    expect(other.asked).toEqual(['/robots.txt']);
  });

  it('binds made-up addresses and sitemaps too', async () => {
    const robots = file(`User-agent: *\nDisallow: /\nAllow: ${PATH}\nAllow: /map`);
    const { origin, asked } = await site({
      '/robots.txt': robots,
      [PATH]: article(),
      '/map': redirect('/map.xml'),
      '/map.xml': 'urls',
    });
    const made = visitor();
    expect(await made.result(origin + PATH)).toBe('match');
    expect(await made.download(`${origin}/secret.xml`)).toEqual({ exchanges: [], absent: true });
    expect(await made.download(`${origin}/map`)).toMatchObject({
      bytes: Buffer.from('urls'),
      exchanges: { length: 2 },
    });
    expect(asked).toEqual(['/robots.txt', PATH, '/map', '/map.xml']);
  });
});
