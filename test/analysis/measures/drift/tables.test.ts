import { expect, test } from 'vitest';
import { TABLES } from '../../../../src/analysis/tables/catalog.js';
import { rowsOf, studyOf } from '../../../support/archive.js';
import { drawn, times } from '../../../support/rounds.js';

const THREE_ENGINES = {
  ...times(20, 'a', 'a'),
  ...times(20, 'b', 'b'),
  ...times(20, 'ab', 'ab'),
  ...times(40, 'abc', 'abc'),
};

test('topic size comes from all the engines, and from each pair', async () => {
  const rows = await rowsOf(studyOf(drawn('abc', THREE_ENGINES)), 'size');
  expect(rows.map(({ estimator, sources, seen }) => [estimator, sources, seen].join(' '))).toEqual([
    'chao1989 a b c 100',
    'chao2 a b c 100',
    'chapman a b 100',
    'chapman a c 80',
    'chapman b c 80',
  ]);
  expect(rows[0]?.estimate).toBeCloseTo(100 + (20 * 20) / 21, 9);
  expect(rows[1]?.estimate).toBeCloseTo(126.667, 3);
});

test.each([
  ['two vendors of one index are one list', { c: { index: 'a' } }, ['a+c b']],
  ['another scope is left out', { c: { scope: 'scholarly' } }, ['a b']],
  ['a list is no sample', { b: { kind: 'list' as const }, c: { kind: 'crawl' as const } }, []],
])('in a size estimate, %s', async (_, profiles, expected) => {
  const rounds = drawn('abc', THREE_ENGINES).map((round) => ({ ...round, profiles }));
  expect((await rowsOf(studyOf(rounds), 'size')).map(({ sources }) => sources)).toEqual(expected);
});

test('an unfinished search is no part of a size estimate', async () => {
  expect(await rowsOf(studyOf(drawn('abC', THREE_ENGINES)), 'size')).toMatchObject([{ sources: 'a b' }]);
});

test('relative coverage is of what the engines returned, in a round and over the period', async () => {
  const study = studyOf(drawn('ab ab ab', { p: 'ab ab ab', q: 'a . .', r: 'b b a', s: '_ b .' }));
  expect((await rowsOf(study, 'drift')).slice(-2)).toMatchObject([
    { source: 'a', coverage: 0.5, relativeCoverage: 1 },
    { source: 'b', coverage: 0.25, relativeCoverage: 0.5 },
  ]);
  const engines = await rowsOf(study, 'engines');
  expect(engines.find(({ source }) => source === 'a')).toMatchObject({
    relativeCoverage: 0.75,
    droppable: 3,
    dropped: 1,
  });
  const recurrence = (await rowsOf(study, 'recurrence')).filter(({ source }) => source === 'b');
  expect(recurrence.map(({ pages }) => pages)).toEqual([1, 1, 1]);
});

test('a forgotten page whose text the engine gives at another address is counted', async () => {
  const rounds = drawn('a a', { p: 'a .', mirror: 'a a', q: 'a .' });
  for (const { urls } of rounds) urls['http://mirror.example/']!.text = 'http://p.example/';
  expect((await rowsOf(studyOf(rounds), 'drift'))[1]).toMatchObject({ forgotten: 2, forgottenElsewhere: 1 });
});

test('drift has its two parts, and the lag of the pages that were taken up', async () => {
  const study = studyOf(drawn('ab ab ab', { p: 'b b ab', q: '_ b ab', r: '_ _ ab', s: 'ab ab b' }));
  const row = (await rowsOf(study, 'drift')).find(({ round, source }) => round === '2022' && source === 'a');
  expect(row).toMatchObject({ panel: 3, caughtUp: 2, dropped: 1, drift: 1 / 3, lagDays: (731 + 365 + 0) / 3 });
});

test('losing one page of two does not outrank losing 300 of 1,000', async () => {
  const lines = Array.from({ length: 1000 }, (_, n) => [`p${n}`, n < 300 ? 'b .' : 'b b']);
  const study = studyOf(drawn('ab ab', { ...Object.fromEntries(lines), x: 'a .', y: 'a a' }));
  expect(await rowsOf(study, 'engines')).toMatchObject([
    { source: 'b', dropRate: 0.3 },
    { source: 'a', dropRate: 0.5 },
  ]);
});

test('engines that share fewer than ten pages give an overlap and no size', async () => {
  const study = studyOf(drawn('aB', { ...times(9, 'both', 'ab'), p: 'a', dead: 'ab-' }));
  expect(await rowsOf(study, 'size')).toEqual([]);
  expect(await rowsOf(study, 'overlap')).toMatchObject([{ shared: 9, either: 10, jaccard: 0.9, finished: false }]);
});

test('pages found only by revisiting are counted, as a range after an unfinished search', async () => {
  const rounds = drawn('al al Al', { p: 'a . .', q: 'l l l', r: 'a al a' });
  const study = studyOf(rounds.map((round) => ({ ...round, profiles: { l: { kind: 'list' as const } } })));
  expect((await rowsOf(study, 'discovery')).slice(1)).toEqual([
    { round: '2021', matches: 3, byEngine: 1, byListOrCrawl: 1, revisitOnly: 1, revisitOnlyLow: 1 },
    { round: '2022', matches: 3, byEngine: 1, byListOrCrawl: 1, revisitOnly: 1, revisitOnlyLow: 0 },
  ]);
});

test('each set of pages that a source first returned together is followed', async () => {
  const study = studyOf(drawn('a a a', { p: 'a a a', q: 'a . a', r: 'a a .', s: 'a a a~', t: 'a a ?', u: '_ a a' }));
  expect((await rowsOf(study, 'source-cohorts')).filter(({ round }) => round === '2022')).toMatchObject([
    { firstReturned: '2020', retrieved: 1, recovered: 1, forgotten: 1, disappeared: 1, unknown: 1 },
    { firstReturned: '2021', retrieved: 1, recovered: 0, forgotten: 0, disappeared: 0, unknown: 0 },
  ]);
});

test('the searches say where a source joined, left or was reconfigured', async () => {
  const rounds = drawn('a ab a', { p: 'a a a' }).map((round, t) => ({
    ...round,
    profiles: { a: { settings: { cap: t < 2 ? 100 : 200 } } },
  }));
  expect((await rowsOf(studyOf(rounds), 'searches')).filter(({ change }) => change)).toMatchObject([
    { round: '2021', source: 'b', change: 'joined' },
    { round: '2022', source: 'a', change: 'reconfigured', changeDetail: 'cap: 100 to 200' },
    { round: '2022', source: 'b', change: 'left', finished: null },
  ]);
});

test('reasons keep pages that once matched apart from those that never did', async () => {
  expect(await rowsOf(studyOf(drawn('a a', { p: 'a -', q: '_ a-', r: 'a ~' })), 'reasons')).toEqual([
    { round: '2021', outcome: 'no-match', reason: null, pages: 1, matchedBefore: 1 },
    { round: '2021', outcome: 'inaccessible', reason: 'not-found', pages: 2, matchedBefore: 1 },
  ]);
});

test('every row has exactly the columns that its table declares', async () => {
  const study = studyOf(drawn('abc abc', { ...THREE_ENGINES, p: 'a -' }));
  for (const table of TABLES) {
    const names = table.columns(study).map(({ name }) => name);
    for (const row of await rowsOf(study, table.name)) expect(Object.keys(row).sort()).toEqual(names.toSorted());
  }
});
