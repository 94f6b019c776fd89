import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { everyClass, explore, otherScripts, spaceWith } from '../support/report.js';
import { drawn, times } from '../support/rounds.js';

test('every count in the report leads to a list of exactly that many pages', async () => {
  const { page, listed } = await explore(spaceWith(everyClass()));
  const $ = await page('/topics/t');
  const counts = new Map<string, string>();
  for (const link of $('a[href*="/pages?"]')) {
    // A bar's count ends its tooltip, and a cohort's is its total.
    const text = $(link).closest('svg').length > 0 ? /: (\d+)$/ : /^(\d+)(?: |$)(?!\(total)|total (\d+)/;
    const [, first, second] = text.exec($(link).text()) ?? [];
    if (first ?? second) counts.set(`${first ?? second} ${link.attribs.href}`, link.attribs.href ?? '');
  }
  expect(counts.size).toBeGreaterThan(120);
  for (const [expected, href] of counts) {
    const urls = await listed(Object.fromEntries(new URLSearchParams(href.split('?')[1])));
    expect(`${urls.length} ${href}`).toBe(expected);
  }
});

test('filters hold together in one round: the one chosen, or any', async () => {
  const { listed } = await explore(spaceWith(drawn('a a a', { p: 'a . a', q: 'a a- a', r: 'a a a' })));
  expect(await listed({ status: 'forgotten' })).toEqual(['http://p.example/']);
  expect(await listed({ status: 'forgotten', round: '2022' })).toEqual([]);
  expect(await listed({ fate: 'intermittent', status: 'stale' })).toEqual([]);
  expect(await listed({ site: 'q.example', fate: '', type: 'html' })).toEqual(['http://q.example/']);
  expect(await listed({ site: 'example', fate: 'trel', round: '2021' })).toHaveLength(2);
});

const TEXTS = [
  {
    label: '2020',
    urls: { 'http://p.org/': { text: 'Honey bees in a Café' }, 'http://q.org/hives': { text: '日本の養蜂家' } },
  },
  {
    label: '2021',
    urls: { 'http://p.org/': { text: 'Bees make honey' }, 'http://q.org/hives': { outcome: 'inaccessible' as const } },
  },
];

test.each([
  [{ text: 'CAFE' }, ['http://p.org/']],
  [{ text: 'cafe', round: '2021' }, []],
  [{ text: '"honey bees"' }, ['http://p.org/']],
  [{ text: '"bees honey"' }, []],
  [{ text: 'honey -cafe', round: '2020' }, []],
  [{ text: '養蜂', round: '2021' }, ['http://q.org/hives']],
  [{ text: 'make OR hives' }, ['http://p.org/', 'http://q.org/hives']],
  [{ text: 'http://q.org/hi' }, ['http://q.org/hives']],
])('a search for %j reads the text as it last stood, and the address', async (filters, urls) => {
  expect(await (await explore(spaceWith(TEXTS))).listed(filters)).toEqual(urls);
});

test('the text index survives damage, and an archive that was made again', async () => {
  const space = spaceWith(TEXTS);
  space.write('.cache/topictrail/t.sqlite', 'This is no database, whatever its name says.'.repeat(20));
  const first = await explore(space);
  expect(await first.listed({ text: 'honey' })).toEqual(['http://p.org/']);
  await first.close();
  rmSync(join(space.dir, 'archive'), { recursive: true });
  space.add([{ label: '2020', urls: { 'http://w.org/': { text: 'wasps' } } }]);
  const { listed } = await explore(space);
  expect([await listed({ text: 'honey' }), await listed({ text: 'wasps' })]).toEqual([[], ['http://w.org/']]);
});

test('a round that lands, and a judgement that is saved, show without a restart', async () => {
  const space = spaceWith(TEXTS);
  const { page, listed } = await explore(space);
  space.add([{ label: '2022', urls: { 'http://new.org/': { text: 'drones' } } }]);
  expect(await listed({ text: 'drones' })).toEqual(['http://new.org/']);
  expect((await page('/topics/t'))('header').text()).toContain('3 rounds');
  space.write('topics/t.judgements.csv', 'url,code\nhttp://new.org/,exclude\n');
  expect(await listed({ text: 'drones' })).toEqual([]);
});

test('a long list is paged on the server', async () => {
  const { page } = await explore(spaceWith(drawn('a', times(120, 'p', 'a'))));
  const first = await page('/topics/t/pages?source=a');
  expect([first('#count').text(), first('.items li').length]).toEqual(['120 pages', 50]);
  expect(first('[rel=next]').attr('href')).toBe('/topics/t/pages?source=a&page=2');
  expect((await page('/topics/t/pages?page=99'))('.items li').length).toBe(20);
});

test.each([
  ['round=1999', 'There is no round "1999"'],
  ['fate=trell', 'Did you mean "trel"'],
  ['text=%28honey', '^'],
])('the filter %s is refused beside the form', async (query, message) => {
  const { get, page } = await explore(spaceWith(TEXTS));
  expect((await get(`/topics/t/pages?${query}`)).status).toBe(400);
  expect((await page(`/topics/t/pages?${query}`))('form ~ [role=alert]').text()).toContain(message);
});

test('a range in the report leads to as many pages as its top, and the list says how many are certain', async () => {
  const { page, listed } = await explore(spaceWith(everyClass().slice(0, 3)));
  const $ = await page('/topics/t');
  const ranges = $('a[href*="/pages?"]')
    .toArray()
    .filter((link) => /^\d+–\d+$/.test($(link).text()));
  expect(ranges.length).toBeGreaterThan(2);
  for (const link of ranges) {
    const [low, high] = $(link).text().split('–');
    const href = link.attribs.href!;
    const urls = await listed(Object.fromEntries(new URLSearchParams(href.split('?')[1])));
    expect(`${urls.length} ${href}`).toBe(`${high} ${href}`);
    expect((await page(href))('.note').text()).toContain(`${low} of these are certain`);
  }
});

test("a fate in any round is explained, with a link to the last round's count", async () => {
  const { page } = await explore(spaceWith(drawn('a a', { p: 'a a', q: 'a -' })));
  const $ = await page('/topics/t/pages?fate=trel');
  expect([$('h1 small').text(), $('#count').text()]).toEqual(['fate trel, in any round', '2 pages']);
  expect((await page($('.note a:contains(1 in 2021)').attr('href')!))('#count').text()).toBe('1 page');
});

test('addresses are shown as people write them, and found so in any letter case', async () => {
  const { page, listed } = await explore(spaceWith(otherScripts()));
  expect((await page('/topics/t/pages'))('.items').text()).toContain('https://пчеловодство.рф/статьи/мёд');
  const honey = new URL('https://пчеловодство.рф/статьи/мёд').href;
  for (const text of ['МЁД', 'https://ПЧЕЛОВОДСТВО.рф/Статьи/мёд', 'пчеловодство.рф/статьи/м', honey]) {
    expect(await listed({ text })).toEqual([honey]);
  }
  expect(await listed({ text: 'Пчеловодство.РФ' })).toHaveLength(2);
  expect(await listed({ site: 'Пчеловодство.РФ' })).toHaveLength(2);
});

test('a search finds whole words, and shows a passage for each page that has one in its text', async () => {
  const urls = {
    'http://museum.org/': { text: 'A house of bees' },
    'http://a.org/': { text: 'The USE of smoke' },
    'http://b.org/fair_use.html': { text: 'Rights' },
  };
  const { page, listed } = await explore(spaceWith([{ label: '2020', urls }]));
  expect(await listed({ text: 'use' })).toEqual(['http://a.org/', 'http://b.org/fair_use.html']);
  const $ = await page('/topics/t/pages?text=use');
  expect(
    $('.passage')
      .toArray()
      .map((each) => $(each).html()),
  ).toEqual(['The <mark>USE</mark> of smoke', 'The address has it.']);
});
