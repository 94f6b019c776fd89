import { describe, expect, test } from 'vitest';
import { changesOf } from '../../src/alerts/changes.js';
import type { View } from '../../src/analysis/study.js';
import { alertsSchema } from '../../src/workspace/alerts.js';
import { rowsOf, studyOf, type Seen } from '../support/archive.js';
import { prose } from '../support/prose.js';

const GONE = { outcome: 'inaccessible' } as const;
const PAPER = { text: `On swarms\n${prose(1)}` };
const EDITED = { text: `On swarms\n${prose(1, 65)} ${prose(2, 15)}` };

const study = (rounds: Record<string, Seen>[], view?: View) =>
  studyOf(
    rounds.map((urls, i) => ({
      label: `${2020 + i}`,
      urls: Object.fromEntries(Object.entries(urls).map(([name, seen]) => [`http://${name}`, seen])),
    })),
    view,
  );

const movesIn = async (rounds: Record<string, Seen>[], view?: View) =>
  (await rowsOf(study(rounds, view), 'moves')).map(({ round, url, movedTo }) =>
    [round, url, movedTo].join(' ').replaceAll('http://', ''),
  );

describe('a lapsed page has moved', () => {
  test.each<[string, Record<string, Seen>[], string]>([
    ['to another site', [{ 'a/1': PAPER }, { 'a/1': GONE, 'b/2': PAPER }], '2021 a/1 b/2'],
    ['with edits', [{ 'a/1': PAPER }, { 'a/1': GONE, 'a/2': EDITED }], '2021 a/1 a/2'],
    [
      'when it is found rounds later',
      [{ 'a/1': PAPER }, { 'a/1': GONE }, { 'a/1': GONE, 'a/2': PAPER }],
      '2022 a/1 a/2',
    ],
    [
      'when another page has taken its address',
      [{ 'a/1': PAPER }, { 'a/1': { outcome: 'no-match', text: prose(3) }, 'a/2': PAPER }],
      '2021 a/1 a/2',
    ],
    [
      'to an address that had something else',
      [
        { 'a/1': PAPER, 'a/2': { text: prose(3) } },
        { 'a/1': GONE, 'a/2': PAPER },
      ],
      '2021 a/1 a/2',
    ],
    [
      'though a mirror still stands',
      [
        { 'a/1': PAPER, 'm/1': PAPER },
        { 'a/1': GONE, 'm/1': PAPER, 'b/2': EDITED },
      ],
      '2021 a/1 b/2',
    ],
    [
      'though its new address has two spellings',
      [{ 'a/1': PAPER }, { 'a/1': GONE, 'b/2': PAPER, 'www.b/2': PAPER, 'c/3': { ...PAPER, finalUrl: 'http://b/2' } }],
      '2021 a/1 b/2',
    ],
  ])('%s', async (_, rounds, move) => {
    expect(await movesIn(rounds)).toEqual([move]);
  });
});

describe('there is no move', () => {
  const SOON = { text: 'This page is coming very soon' };
  const release = (n: number) => ({ text: `Release ${n}\n${prose(1, 70)} ${prose(10 + n, 8)}` });

  test.each<[string, Record<string, Seen>[]]>([
    [
      'to a copy that stood beside it',
      [
        { 'a/1': PAPER, 'b/2': PAPER },
        { 'a/1': GONE, 'b/2': PAPER },
      ],
    ],
    ['where two new addresses have it', [{ 'a/1': PAPER }, { 'a/1': GONE, 'b/2': PAPER, 'c/3': PAPER }]],
    ['while it is only unknown', [{ 'a/1': PAPER }, { 'a/1': { outcome: 'unknown' }, 'b/2': PAPER }]],
    [
      'while it still stands, and no longer matches',
      [{ 'a/1': PAPER }, { 'a/1': { ...EDITED, outcome: 'no-match' }, 'b/2': PAPER }],
    ],
    [
      'to a page that quotes a part of it',
      [{ 'a/1': PAPER }, { 'a/1': GONE, 'b/2': { text: `${prose(1, 40)} ${prose(2, 60)}` } }],
    ],
    ['for a few common words on another site', [{ 'a/1': SOON }, { 'a/1': GONE, 'b/2': SOON }]],
    [
      'to the next of a series',
      [
        { 'a/1': release(1), 'a/2': release(2) },
        { 'a/1': GONE, 'a/2': release(2), 'a/3': release(3) },
      ],
    ],
  ])('%s', async (_, rounds) => {
    expect(await movesIn(rounds)).toEqual([]);
  });

  test('to a page that shares only its template, however much of the text that is', async () => {
    const menu = Array.from({ length: 100 }, (_, i) => prose(100 + i, 4)).join('\n');
    const page = (seed: number) => ({ title: prose(seed, 2), text: `${prose(seed, 2)}\n${menu}\n${prose(seed, 20)}` });
    const rounds = [
      { 'a/1': page(1), 'a/2': page(2) },
      { 'a/1': GONE, 'a/2': page(2), 'a/3': page(3) },
    ];
    expect(await movesIn(rounds)).toEqual([]);
  });
});

describe('a page that moved twice', () => {
  const ROUNDS = [{ 'a/1': PAPER }, { 'a/1': GONE, 'b/2': PAPER }, { 'a/1': GONE, 'b/2': GONE, 'c/3': EDITED }];
  const fates = async (view?: View) => (await rowsOf(study(ROUNDS, view), 'classes')).map(({ fate }) => fate);

  test("keeps the paper's fates, unless moves are followed", async () => {
    expect(await fates()).toEqual(['trel', 'disappeared', 'disappeared', 'trel', 'disappeared', 'trel']);
    expect(await fates({ followMoves: true })).toEqual(['trel', 'trel', 'trel']);
    expect(await fates({ followMoves: true, by: 'url' })).toEqual(['trel', 'trel', 'trel']);
  });

  test('has only the moves of the rounds in view', async () => {
    expect(await movesIn(ROUNDS)).toEqual(['2021 a/1 b/2', '2022 b/2 c/3']);
    expect(await movesIn(ROUNDS, { asOf: '2021' })).toEqual(['2021 a/1 b/2']);
    expect(await movesIn(ROUNDS, { from: '2021' })).toEqual(['2022 b/2 c/3']);
    expect(await movesIn(ROUNDS, { sites: ['a'] })).toEqual(['2021 a/1 b/2']);
  });

  test('is a finding', async () => {
    const finding = (await rowsOf(study(ROUNDS), 'findings')).find(({ claim }) => claim === 'moves');
    expect(finding).toMatchObject({ estimate: 2, pages: 2, text: expect.stringContaining('at least 2 had moved') });
  });

  test('is listed in an alert as moved, and as neither new nor disappeared', () => {
    expect(changesOf(study(ROUNDS), alertsSchema.parse({})).pages).toMatchObject({
      moved: { listed: [{ url: 'http://b/2', note: 'now at http://c/3' }] },
      new: { count: 0 },
      disappeared: { count: 0 },
    });
  });
});
