import { expect, test } from 'vitest';
import { applyRule, ruleOf, rulesOf } from '../../src/content/move-rules.js';

const at = (path: string) => new URL(path, 'http://a.org').href;
const guess = (from: string, to: string, lost: string) => {
  const rule = ruleOf(at(from), at(to));
  return rule && applyRule(rule, at(lost));
};

test.each([
  ['a renamed folder', '/manual/x.html', '/v2/guide/x.html', '/manual/a/y.pdf', '/v2/guide/a/y.pdf'],
  ['a folder above the one seen', '/docs/a/b/x.html', '/guide/a/b/x.html', '/docs/c/y.html', '/guide/c/y.html'],
  ['a new top folder', '/x.html', '/archive/x.html', '/a/y.html', '/archive/a/y.html'],
  ['a dropped folder', '/site/a/x.html', '/a/x.html', '/site/y.html', '/y.html'],
  ['a new host', '/~ada/x.html', 'https://ada.example/x.html', '/~ada/p/y.html', 'https://ada.example/p/y.html'],
  ['a whole site', '/a/x.html', 'https://b.org/a/x.html', '/y.html', 'https://b.org/y.html'],
  ['a dropped extension', '/a/x.php', '/a/x/', '/b/y.php', '/b/y/'],
  ['a folder with its own page', '/a/x/index.html', '/b/x/index.html', '/a/y/', '/b/y/'],
  ['a dropped date', '/2019/05/swarm.html', '/blog/swarm.html', '/2021/11/honey.html', '/blog/honey.html'],
  ['a new version', '/1.2/x.html', '/2.0/x.html', '/1.2/y.html', '/2.0/y.html'],
  ['a parameter', '/story.php?id=5', '/stories/5', '/story.php?id=77', '/stories/77'],
  ['a new spelling', '/Wiki/Big_Hive.html', '/docs/big-hive.html', '/Wiki/Old_Queen.html', '/docs/old-queen.html'],
])('one move shows the rule for %s', (_, from, to, lost, expected) => {
  expect(guess(from, to, lost)).toBe(at(expected));
});

test.each([
  ['another folder', '/manual/x.html', '/guide/x.html', '/manuals/y.html'],
  ['another host', '/manual/x.html', '/guide/x.html', 'http://b.org/manual/y.html'],
  ['another version', '/1.2/x.html', '/2.0/x.html', '/1.1/y.html'],
  ['another extension', '/x.php', '/x/', '/y.pdf'],
  ['a page that is there already', '/x.html', '/archive/x.html', '/archive/y.html'],
  ['a move that changed the name', '/a/x.html', '/b/17.html', '/a/y.html'],
  ['a redirect to the home page', '/a/x.html', '/', '/a/y.html'],
])('there is no guess for %s', (_, from, to, lost) => {
  expect(guess(from, to, lost)).toBeUndefined();
});

test('the rule that most moves follow comes first', () => {
  const moves = [
    ['/a/1', '/x/1'],
    ['/a/2', '/y/2'],
    ['/a/3', '/y/3'],
  ].map(([from, to]) => [at(from!), at(to!)] as const);
  expect(rulesOf(moves).map((rule) => applyRule(rule, at('/a/4')))).toEqual([at('/y/4'), at('/x/4')]);
});
