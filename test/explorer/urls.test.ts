import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wordDiff } from '../../src/explorer/word-diff.js';
import type { Attempt } from '../../src/model/facts.js';
import { resultOf } from '../../src/workspace/url-story.js';
import { prose } from '../support/prose.js';
import { MARKUP, explore, spaceWith } from '../support/report.js';

const URL = 'http://p.org/';
const ROUNDS = [
  { label: '2020', searches: { a: true }, urls: { [URL]: { text: 'Our bees sleep.', title: MARKUP, sources: ['a'] } } },
  { label: '2021', searches: { a: true }, urls: { [URL]: { outcome: 'inaccessible' as const } } },
  { label: '2022', searches: { a: true }, urls: { [URL]: { text: `Our bees swarm. ${MARKUP}`, title: MARKUP } } },
];

test("a URL's page gives its timeline and evidence, and leads to a diff across a lapse", async () => {
  const { page } = await explore(spaceWith(ROUNDS, { query: 'bees' }));
  const $ = await page((await page('/topics/t/pages'))('.items a').attr('href')!);
  const rows = $('.timeline tbody tr')
    .toArray()
    .map((row) =>
      $(row)
        .children()
        .toArray()
        .map((cell) => $(cell).text())
        .join(),
    );
  expect(rows).toEqual([
    '2020,match,trel,retrieved,first read',
    '2021,inaccessible,disappeared,,',
    '2022,match,intermittent,forgotten,changed',
  ]);
  expect($('.episode').text()).toMatch(/Our bees swarm[^]*The server answered 404[^]*Our bees sleep/);
  expect([$('h1').text(), $('img').length]).toEqual([MARKUP, 0]);

  const diff = await page($('.timeline a:contains(changed)').attr('href')!);
  expect([diff('.diff del').text(), diff('.diff ins').first().text(), diff('img').length]).toEqual([
    'sleep',
    'swarm',
    0,
  ]);
  expect((await page('/topics/t/urls/1/diff?from=2021'))('[role=alert]').text()).toContain('No text was read in 2021');
});

test.each([
  '/topics/u',
  '/topics/t/urls/99',
  '/topics/t/urls/1/text?round=2021',
  '/topics/t/urls/1/original?round=2020',
  '/x',
])('%s is not found', async (path) => {
  expect((await (await explore(spaceWith(ROUNDS))).get(path)).status).toBe(404);
});

test('a diff loses no word of either text, even with no steps in which to compare them', () => {
  const text = fc.array(fc.constantFrom('a ', 'bee ', '蜂', ', ', '\n')).map((words) => words.join(''));
  fc.assert(
    fc.property(text, text, fc.constantFrom(0, 1000), (before, after, budget) => {
      const { stretches } = wordDiff(before, after, budget);
      const without = (kind: string) => stretches.flatMap((each) => (each.kind === kind ? [] : each.text)).join('');
      expect([without('added'), without('removed')].map((side) => side.replace(/\s/g, ''))).toEqual(
        [before, after].map((side) => side.replace(/\s/g, '')),
      );
    }),
    { seed: 1 },
  );
});

test('in a script without spaces, only the characters that changed are marked', () => {
  expect(wordDiff('日本の養蜂家', '日本の養鶏家', 60_000).stretches.map(({ text }) => text)).toEqual([
    '日本の養',
    '蜂',
    '鶏',
    '家',
  ]);
});

test('a diff of 10,000 words shows each of 200 edits, and two unrelated texts are given up at once', () => {
  const words = Array.from({ length: 10_000 }, (_, n) => `w${(n * n) % 997}`);
  const edited = words.map((word, n) => (n % 50 === 7 ? 'edited' : word));
  const { stretches, coarse } = wordDiff(words.join(' '), edited.join(' '));
  expect([coarse, stretches.filter(({ kind }) => kind === 'added').length]).toEqual([false, 200]);
  expect(wordDiff(words.join(' '), words.join(' ').toUpperCase()).coarse).toBe(true);
});

test('a disappeared page leads first to its last good copy, and gives each status once', async () => {
  const gone = { outcome: 'inaccessible', status: 404 } as const;
  const { page, get } = await explore(spaceWith([ROUNDS[0]!, { label: '2021', urls: { [URL]: gone } }]));
  const first = (await page('/topics/t/urls/1'))('main a').first();
  expect(first.text()).toBe('Last good copy, from 2020');
  expect(await (await get(first.attr('href')!)).text()).toBe('Our bees sleep.');
  const attempt = { status: 404, outcome: 'inaccessible', reason: 'not-found', detail: 'HTTP 404' };
  expect(resultOf(attempt as Attempt)).toBe('HTTP 404, not-found');
});

test('the two addresses of a page that moved lead to each other', async () => {
  const paper = { text: prose(1) };
  const rounds = [
    { label: '2020', urls: { 'http://p.org/old': paper } },
    { label: '2021', urls: { 'http://p.org/old': { outcome: 'inaccessible' as const }, 'http://q.org/new': paper } },
  ];
  const { page } = await explore(spaceWith(rounds));
  const old = await page((await page('/topics/t/pages?round=2020'))('.items a').attr('href')!);
  const link = old('p:contains("Moved by 2021") a');
  expect(link.text()).toBe('http://q.org/new');
  expect((await page(link.attr('href')!))('main').text()).toMatch(/Moved here by 2021 from\s+http:\/\/p.org\/old/);
});
