import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { View } from '../../src/analysis/study.js';
import { writeRounds, type RoundSketch } from '../support/archive.js';
import { everyClass, spaceWith } from '../support/report.js';
import { drawn, onManySites, times } from '../support/rounds.js';

const findingsOf = async (rounds: RoundSketch[], view?: View) =>
  (await spaceWith(rounds).report(view)).json.findings.join('\n');

const STEADY = onManySites(100, 'steady', 'a a');

test('the report opens with the sentences of the findings table', async () => {
  const { findings, tables } = (await spaceWith(everyClass()).report()).json;
  expect(findings).toEqual(tables.findings?.map(({ text }) => text));
  expect(findings).toContain('2 of the 34 matching pages in 2023 were found only by revisiting.');
  expect(findings.at(-1)).toContain('every search was finished. Of 43 pages checked, 2 could not be judged (4.7%');
});

test.each([
  [
    'growth',
    'a a',
    { ...STEADY, ...onManySites(200, 'new', '_ a') },
    /grew 3\.0-fold .*: a found 100 matching pages in 2020 and 300/,
  ],
  ['a real fall', 'a a', { ...STEADY, ...onManySites(100, 'dead', 'a -') }, /shrank by 50% \(95% interval: 4\d–5\d%\)/],
  [
    'a fall that unknown pages explain',
    'a a',
    { ...STEADY, ...onManySites(98, 'wall', 'a a?'), p: 'a -' },
    /no clear change in size/,
  ],
  [
    'a pile of revisited pages',
    'a a',
    { ...STEADY, ...onManySites(60, 'p', 'a .'), ...onManySites(60, 'q', '_ a') },
    /no clear change in size/,
  ],
  ['growth by a new source', 'a ab', { ...STEADY, ...onManySites(200, 'new', '_ b') }, /no clear change in size/],
  ['growth from a search cut short', 'A a', { ...STEADY, ...onManySites(200, 'new', '_ a') }, /no measure of growth/],
  [
    'growth on one site',
    'a a',
    { ...times(30, 'wiki', 'a a'), 'http://wiki.example/new': '_ a' },
    /31 pages matched in 2021, and 30 in 2020/,
  ],
  ['one round', 'a', { p: 'a' }, /1 page matched in 2020. Growth, loss and drift need a second round./],
  ['no match', 'a a', { p: 'a~ a~' }, /Nothing in view has matched in 2 rounds/],
])('%s is called what it is', async (_, asked, lines, expected) => {
  expect(await findingsOf(drawn(asked, lines))).toMatch(expected);
});

test('an engine that was cut short is neither cleared nor blamed', async () => {
  const lines = {
    ...onManySites(160, 'unread', 'ab ab a'),
    ...onManySites(20, 'kept', 'ab ab ab'),
    ...onManySites(20, 'lost', 'ab b b'),
  };
  const report = await spaceWith(drawn('ab ab aB', lines)).report();
  const findings = report.json.findings.join('\n');
  expect(findings).toContain('no clear difference in how fast a and b forget pages, allowing for absences');
  expect(findings).toContain('the search of b was cut short');
  expect(findings).not.toContain('b changed');
  expect(await report.write('text')).toContain('0–40.0% of 400');
});

test('a list is not ranked among the engines', async () => {
  const rounds = drawn('al al al', onManySites(50, 'p', 'al a a'));
  const findings = await findingsOf(rounds.map((round) => ({ ...round, profiles: { l: { kind: 'list' as const } } })));
  expect(findings).toContain('a dropped 0% of 100 pages');
  expect(findings).not.toMatch(/\bl (changed|dropped|forgot)/);
});

test('a change of settings or of rules is said beside the findings that it touches, and no others', async () => {
  const rounds = drawn('ab ab ab', { ...onManySites(60, 'p', 'ab ab ab'), ...onManySites(40, 'q', 'ab ab b') });
  const space = spaceWith(rounds.slice(0, 2), { query: 'bees' });
  const capped = { ...rounds[2]!, profiles: { a: { settings: { cap: 60 } } } };
  writeRounds(join(space.dir, 'archive', 't'), [capped], { query: 'bees', ocr: true });
  const texts = Object.fromEntries((await space.report()).json.tables.findings!.map((row) => [row.claim, row.text]));
  expect(texts['engine-change']).toMatch(/Note that OCR changed in 2022 and a was reconfigured in 2022\.$/);
  expect(texts.growth).toMatch(/b found 100 .* Note that OCR changed in 2022\.$/);
  expect(texts['unknown-outcomes']).not.toContain('Note');
});

test('engines of different scopes give no size until the topic gives them one, which holds for past rounds', async () => {
  const lines = { ...onManySites(30, 'p', 'ab'), ...onManySites(30, 'q', 'a'), ...onManySites(31, 'r', 'b') };
  const profiles = { a: { scope: 'a.example' }, b: { scope: 'b.example' } };
  const space = spaceWith(drawn('ab', lines).map((round) => ({ ...round, profiles })));
  expect(await (await space.report()).write('md')).toContain('give both the same "scope" in the topic');
  const sources = ['a', 'b'].map((name) => ({
    name,
    type: 'mediawiki',
    url: `http://${name}.example/`,
    scope: 'wiki',
  }));
  space.topic('t', { sources });
  expect(await space.table('t', 'size')).toMatchObject([{ scope: 'wiki', estimate: 121 }]);
});

test('the gloomiest count says that it is one', async () => {
  const findings = await findingsOf(drawn('a a', { p: 'a a', q: 'a ?' }), { unknownAs: 'inaccessible' });
  expect(findings).toContain('Unknown outcomes are counted as inaccessible');
});

test('a topic with no round says so in every format', async () => {
  const report = await spaceWith([]).report();
  for (const format of ['text', 'md', 'html', 'json'] as const) {
    expect(await report.write(format)).toContain('There is nothing to show yet');
  }
  expect([...(await report.figures())]).toEqual([]);
});
