import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { Frontier } from '../../../src/sources/crawl/frontier.js';
import { readSitemap } from '../../../src/sources/crawl/sitemap.js';

const PAGE = 'https://a.test/page';

test.each([
  [
    'with images',
    `<urlset><url><loc> ${PAGE} </loc><image:image><image:loc>/i</image:loc></image:image></url></urlset>`,
  ],
  ['with a prefix and CDATA', `\ufeff\n<s:urlset><s:url><s:loc><![CDATA[${PAGE}]]></s:loc></s:url></s:urlset>`],
  ['as lines', `${PAGE}\r\n\r\nnot an address\r\n`],
  ['as RSS', `<rss><channel><link>/</link><item><link>${PAGE}</link></item></channel></rss>`],
  ['as Atom', `<feed><link href="/"/><entry><link rel="edit" href="/e"/><link href="/page"/></entry></feed>`],
])('a sitemap %s is read', (_, text) => {
  expect(readSitemap(Buffer.from(text), 'https://a.test/sitemap')).toEqual({ pages: [PAGE], sitemaps: [] });
});

test('a sitemap whose gzip is cut short is not taken for an empty one', () => {
  expect(readSitemap(gzipSync(PAGE).subarray(0, 20), PAGE)).toBeUndefined();
});

test("a site is a seed's host with or without www, and another host of its domain only if the seed leads there", () => {
  const frontier = new Frontier({ seeds: ['http://bees.org/'], maxPages: 9, include: [], exclude: [] }, new Set());
  const links = ['https://www.bees.org/a', 'http://en.bees.org/a', 'http://notbees.org/a', 'http://social.com/a'];
  expect(frontier.take(links)).toEqual(['https://www.bees.org/a']);
  frontier.follow('http://bees.org/', 'http://en.bees.org/');
  frontier.follow('http://bees.org/', 'http://social.com/bees');
  expect(frontier.take(links)).toEqual(['http://en.bees.org/a']);
});
