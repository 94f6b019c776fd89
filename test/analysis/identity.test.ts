import { expect, test } from 'vitest';
import { rowsOf, studyOf, type RoundSketch, type Seen } from '../support/archive.js';
import { prose, seeded } from '../support/chance.js';
import { cli } from '../support/cli.js';

const at = (path: string) => `https://a.example/${path}`;
const article = (n: number) => prose(150, seeded(n));
const roundsOf = (...rounds: Record<string, Seen>[]): RoundSketch[] =>
  rounds.map((urls, t) => ({ label: `${2020 + t}`, urls }));
const pagesOf = (rounds: RoundSketch[]) =>
  [...studyOf(rounds).pages()].map(({ urls, fates }) => [urls.map(({ url }) => url).join(' '), fates.at(-1)]);
const claimsOf = async (rounds: RoundSketch[], claim: string) =>
  (await rowsOf(studyOf(rounds), 'findings')).filter((row) => row.claim === claim);

const [A, B, C, LIST] = ['a', 'b', 'c', 'list'].map(at) as [string, string, string, string];
const THREE = { [A]: { text: article(1) }, [B]: { text: article(2) }, [C]: { text: article(3) } };

test.each([
  ['a redirect', { finalUrl: LIST }],
  ['a canonical link', { canonical: LIST }],
])('%s from many documents to one is a loss, and rewrites no earlier count', async (_, link) => {
  const merged = { ...link, text: article(9) };
  const rounds = roundsOf(THREE, { ...THREE, [A]: merged, [B]: merged, [LIST]: { text: article(9) } });
  expect(pagesOf(rounds)).toEqual([
    [A, 'disappeared'],
    [B, 'disappeared'],
    [C, 'trel'],
    [LIST, 'trel'],
  ]);
  expect((await rowsOf(studyOf(rounds), 'growth')).map(({ matches }) => matches)).toEqual([3, 2]);
  expect((await rowsOf(studyOf(rounds, { by: 'url' }), 'growth')).map(({ matches }) => matches)).toEqual([3, 4]);
  expect(await claimsOf(rounds, 'revised-counts')).toEqual([]);
});

test('a document that was merged away stays lost when its URL alone still leads there', () => {
  const merged = { finalUrl: LIST, text: article(9) };
  const rounds = roundsOf(THREE, { [A]: merged, [B]: merged }, { [A]: merged, [B]: { outcome: 'inaccessible' } });
  expect(pagesOf(rounds)[0]).toEqual([A, 'disappeared']);
});

test('of documents that are merged, the one that lives on is not lost', () => {
  const moved = { finalUrl: LIST, text: article(1) };
  const intoC = { finalUrl: C, text: article(3) };
  expect(pagesOf(roundsOf(THREE, { ...THREE, [A]: moved, [B]: moved }))).toEqual([
    [A, 'trel'],
    [B, 'disappeared'],
    [C, 'trel'],
  ]);
  expect(pagesOf(roundsOf(THREE, { ...THREE, [B]: intoC }))).toEqual([
    [A, 'trel'],
    [B, 'disappeared'],
    [C, 'trel'],
  ]);
});

test('a redirect that comes back after the documents did is judged afresh', () => {
  const bothToList = (text: string) => ({ ...THREE, [A]: { finalUrl: LIST, text }, [B]: { finalUrl: LIST, text } });
  const fatesOf = (rounds: RoundSketch[]) => pagesOf(rounds).map(([, fate]) => fate);
  const listing = bothToList(article(9));
  expect(fatesOf(roundsOf(listing, THREE, listing))).toEqual(['disappeared', 'disappeared', 'trel']);
  const movedThere = bothToList(article(1));
  expect(fatesOf(roundsOf(THREE, listing, THREE, movedThere))).toEqual(['intermittent', 'disappeared', 'trel']);
});

test('short items that are much alike are still lost when they all lead to a listing', () => {
  const item = (n: number) => ({ text: `${article(1)} ${n}`, type: 'text' as const });
  const merged = { finalUrl: LIST, text: article(9) };
  const rounds = roundsOf({ [A]: item(1), [B]: item(2) }, { [A]: merged, [B]: merged });
  expect(pagesOf(rounds)).toEqual([
    [A, 'disappeared'],
    [B, 'disappeared'],
  ]);
});

test("a lost document's own URLs stay one page", () => {
  const plain = A.replace('https', 'http');
  const merged = { finalUrl: LIST, text: article(9) };
  const first = { ...THREE, [plain]: { finalUrl: A, text: article(1) } };
  expect(pagesOf(roundsOf(first, { [A]: merged, [plain]: merged, [B]: merged })).slice(0, 2)).toEqual([
    [`${A} ${plain}`, 'disappeared'],
    [B, 'disappeared'],
  ]);
});

test('a wiki that renames an article, and says so on it, has one page', () => {
  const renamed = { canonical: LIST, text: `New name\n(Redirected from Old name)\n${article(1)}` };
  const rounds = roundsOf(
    { [A]: { text: `Old name\n${article(1)}` } },
    { [A]: renamed, [LIST]: { text: `New name\n${article(1)}` } },
  );
  expect(pagesOf(rounds)).toEqual([[`${A} ${LIST}`, 'trel']]);
});

test('pages that all name the home page as canonical stay apart', () => {
  const urls = Object.entries(THREE).map(([url, seen]) => [url, { ...seen, canonical: at('') }]);
  expect(pagesOf(roundsOf({ ...Object.fromEntries(urls), [at('')]: { text: article(9) } }))).toHaveLength(4);
});

test('the report says when a later round revised an earlier count', async () => {
  const copies = { ...THREE, [B]: THREE[A]! };
  const rounds = roundsOf(copies, { ...copies, [B]: { ...THREE[A], finalUrl: A } });
  expect(await claimsOf(rounds, 'revised-counts')).toMatchObject([
    { estimate: -1, text: expect.stringContaining('from 3 to 2 in 2020') },
  ]);
});

test('a page counts for the site at which it was read', async () => {
  const study = studyOf(roundsOf({ 'https://doi.org/10.1/x': { finalUrl: 'https://www.publisher.com/x' } }), {
    sites: ['publisher.com'],
  });
  expect(await rowsOf(study, 'sites')).toMatchObject([{ site: 'publisher.com', matches: 1 }]);
});

test('in a table with no texts, different paths are different documents', async () => {
  const space = cli();
  space.topic('t', { sources: [] });
  const before = [A, B, C, C.replace('https://', 'http://www.')].map((url) => `2020,${url},match,`);
  const after = [
    `2021,${A},match,${LIST}`,
    `2021,${B},match,${LIST}`,
    `2021,${C},match,`,
    `${before[3]!.replace('2020', '2021')}${C}`,
  ];
  space.write('h.csv', ['round,url,outcome,finalUrl', ...before, ...after].join('\n'));
  await space.ok('import', 't', 'h.csv');
  expect((await space.table('t', 'cohorts')).at(-1)).toMatchObject({ trel: 1, inaccessible: 2 });
});
