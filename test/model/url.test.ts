import { expect, test } from 'vitest';
import { domainOf, identify, identifyTyped, siteOf, withoutTracking, readableUrl } from '../../src/model/url.js';

test.each([
  ['HTTP://Example.ORG:80/a/../b?x#part', 'http://example.org/b?x'],
  ['https://example.org/#', 'https://example.org/'],
  ['https://bücher.example/é', 'https://xn--bcher-kva.example/%C3%A9'],
  ['https://example.org/a^b?c^d', 'https://example.org/a%5Eb?c^d'],
  ['ftp://example.org/', undefined],
  ['example.org', undefined],
])('the identity of %s is %s', (text, url) => expect(identify(text)).toBe(url));

test.each([
  [' example.org/a ', 'http://example.org/a'],
  ['example.org:8080', 'http://example.org:8080/'],
  ['me@example.org', undefined],
  ['My list of links', undefined],
])('typed, %j is %s', (text, url) => expect(identifyTyped(text)).toBe(url));

test('site and domain follow the public suffix list', () => {
  expect([siteOf('http://www.lib.ox.ac.uk/'), domainOf('http://www.lib.ox.ac.uk/')]).toEqual(['ox.ac.uk', 'uk']);
  expect([siteOf('http://127.0.0.1:80/'), domainOf('http://127.0.0.1/')]).toEqual(['127.0.0.1', '(address)']);
});

test.each([
  ['http://a.example/?utm_source=x&id=3&fbclid=y', 'http://a.example/?id=3'],
  ['http://a.example/p;jsessionid=AB12?PHPSESSID=1', 'http://a.example/p'],
  ['http://a.example/?sid=42', 'http://a.example/?sid=42'],
])('%s without tracking is %s', (url, bare) => expect(withoutTracking(url)).toBe(bare));

test('an address is made readable, but not where that would disguise it', () => {
  expect(readableUrl('https://xn--bcher-kva.example/%D0%BC%D1%91%D0%B4%2F%E2%80%AE%20%E9?q=xn--bcher-kva')).toBe(
    'https://bücher.example/мёд%2F%E2%80%AE%20%E9?q=xn--bcher-kva',
  );
});
