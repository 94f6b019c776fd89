import { expect, test } from 'vitest';
import { rowsOf, studyOf, type RoundSketch } from '../support/archive.js';

const [OLD, NEW, OTHER] = ['http://a.example/p', 'https://a.example/p', 'https://b.example/q'];
const sources = ['engine'];
const searches = { engine: true };
const pagesOf = (rounds: RoundSketch[], view = {}) =>
  [...studyOf(rounds, view).pages()].map((page) => page.urls.map(({ url }) => url));

const MOVE: RoundSketch[] = [
  { label: '2024', searches, urls: { [OLD]: { sources } } },
  { label: '2025', searches, urls: { [NEW]: { sources }, [OLD]: { finalUrl: NEW } } },
];

test('a move to https changes no count', async () => {
  expect(await rowsOf(studyOf(MOVE), 'classes')).toEqual([
    { round: '2024', url: OLD, fate: 'trel', engine: 'retrieved' },
    { round: '2025', url: OLD, fate: 'trel', engine: 'retrieved' },
  ]);
});

test('by URL, the same move doubles the topic and the engine forgets', async () => {
  const study = studyOf(MOVE, { by: 'url' });
  expect((await rowsOf(study, 'growth')).map((row) => row.matches)).toEqual([1, 2]);
  expect(await rowsOf(study, 'coverage')).toContainEqual({
    round: '2025',
    source: 'engine',
    url: OLD,
    status: 'forgotten',
  });
});

test('a page stays one page after it dies', () => {
  const dead = { outcome: 'inaccessible' } as const;
  expect(pagesOf([...MOVE, { label: '2026', urls: { [OLD]: dead, [NEW]: dead } }])).toEqual([[OLD, NEW]]);
});

test('pages are judged as of the last round reported', () => {
  const rounds = [...MOVE, { label: '2026', urls: { [OLD]: {}, [NEW]: {} } }];
  expect(pagesOf(rounds)).toEqual([[OLD], [NEW]]);
  expect(pagesOf(rounds, { asOf: '2025' })).toEqual([[OLD, NEW]]);
});

test('redirects to one error page merge nothing', () => {
  const lost = { outcome: 'inaccessible', finalUrl: NEW } as const;
  expect(pagesOf([{ label: '2024', urls: { [OLD]: lost, [OTHER]: lost } }])).toEqual([[OLD], [OTHER]]);
});

test('a canonical link merges only the same text', () => {
  const urls = {
    [NEW]: { text: 'one' },
    [OLD]: { text: 'one', canonical: NEW },
    [OTHER]: { text: 'two', canonical: NEW },
  };
  expect(pagesOf([{ label: '2024', urls }])).toEqual([[NEW, OLD], [OTHER]]);
});

test('tracking parameters make no new page, and other parameters do', () => {
  const urls = [`${NEW}?utm_source=x`, `${NEW}?fbclid=1`, `${NEW}?id=2`];
  const rounds = [{ label: '2024', urls: Object.fromEntries(urls.map((url) => [url, {}])) }];
  expect(pagesOf(rounds)).toEqual([urls.slice(0, 2), urls.slice(2)]);
});

const LAPSE: RoundSketch[] = [
  { label: '2023', urls: { [NEW]: { type: 'pdf' }, [OTHER]: {} } },
  { label: '2024', urls: { [NEW]: { outcome: 'no-match' } } },
  { label: '2025', urls: { [NEW]: {}, [OTHER]: {} } },
];

test('a URL that a round lacks is unknown there, not gone', async () => {
  const none = { cohort: '2023', since: '2023', trel: 0, intermittent: 0, inaccessible: 0, noMatch: 0, unknown: 0 };
  expect(await rowsOf(studyOf(LAPSE), 'cohorts')).toEqual([
    { ...none, round: '2023', trel: 2 },
    { ...none, round: '2024', noMatch: 1, unknown: 1 },
    { ...none, round: '2025', trel: 1, intermittent: 1 },
  ]);
});

test.each([
  [{ unknownAs: 'inaccessible' }, ['intermittent', 'intermittent']],
  [{ from: '2024' }, ['trel', 'trel']],
  [{ types: ['pdf'] }, ['intermittent']],
  [{ sites: ['b.example'] }, ['trel']],
] as const)('the view %j ends with the fates %j', (view, fates) => {
  expect([...studyOf(LAPSE, view).pages()].map((page) => page.fates.at(-1))).toEqual(fates);
});

test('rounds are ordered by date, whenever they were stored', () => {
  expect(studyOf(LAPSE.toReversed()).rounds.map(({ label }) => label)).toEqual(['2023', '2024', '2025']);
});

test('an unknown round is refused with the nearest one', () => {
  expect(() => studyOf(LAPSE, { asOf: '2o25' })).toThrow(expect.objectContaining({ advice: 'Did you mean "2025"?' }));
});
