import { expect, test } from 'vitest';
import { keysInUrl, maskKeys, urlWithoutKeys, withoutSecrets } from '../../src/system/secrets.js';

test.each([
  ['http://a.example/?q={searchTerms}&apikey=a%2Fb', ['a%2Fb', 'a/b']],
  ['http://a.example/?Access_Token=t&subscription-key=k#top', ['t', 'k']],
  ['http://me:word@a.example/', ['word']],
  ['http://a.example:8080/?sortkey=date&page_token=2&keyword=bees&author=me&key={key}', []],
])('the keys in %s', (url, keys) => {
  expect(keysInUrl(url)).toEqual(keys);
  expect(keysInUrl(urlWithoutKeys(url))).toEqual([]);
});

test('a key is masked in every spelling, and the length stays', () => {
  const key = 'k3y/with+signs';
  const text = [key, encodeURIComponent(key), 'k3y\\/with+signs', btoa(key)].join(' ');
  expect(maskKeys(text, [key])).toBe(text.replace(/\S/g, '*'));
});

test('a key that could be a word is masked only where it is given as a key', () => {
  const given = (key: string) => `?api_key=${key} X-Subscription-Token: ${key} Authorization: Bearer ${key}`;
  const data = ' http://a.example/research/1?key=researchers';
  expect(maskKeys(given('research') + data, ['research'])).toBe(given('********') + data);
});

test('a message names the variable in place of its secret, and hides a key in an address', () => {
  const env = { SMTP_PASSWORD: 'pass word', HOME: '/home/ada' };
  expect(withoutSecrets('/home/ada: pass%20word at http://a.example/?token=abc failed', env)).toBe(
    '/home/ada: $SMTP_PASSWORD at http://a.example/?token={key} failed',
  );
});
