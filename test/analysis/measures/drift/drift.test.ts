import { expect, test } from 'vitest';
import { rowsOf, studyOf, type RoundSketch } from '../../../support/archive.js';
import { drawn, times } from '../../../support/rounds.js';

async function driftOf(rounds: RoundSketch[], source = 'a', view = {}) {
  return (await rowsOf(studyOf(rounds, view), 'drift')).filter((row) => row.source === source);
}

test('a steady engine has no drift, although its coverage falls as others find more', async () => {
  const [, second] = await driftOf(drawn('ab ab', { p: 'a a', q: 'ab ab', r: '_ b', s: '_ b' }));
  expect(second).toMatchObject({ coverage: 0.5, panel: 2, drift: 0, unique: 1, selfOverlap: 1 });
});

test('drift counts only pages that match in both rounds', async () => {
  const lines = { kept: 'a a', lost: 'a .', lost2: 'a .', found: 'b a', dead: 'a a-', walled: 'a ?' };
  const [first, second] = await driftOf(drawn('ab ab', lines));
  expect(first).toMatchObject({ drift: null, panel: 0, forgettingRate: null });
  expect(second).toMatchObject({ panel: 4, drift: -0.25, forgotten: 2, missed: 1, stale: 1, precision: 2 / 3 });
  expect(second).toMatchObject({ forgettable: 3, newlyForgotten: 2, forgettingRate: 2 / 3, selfOverlap: 1 / 5 });
});

test('recovered lasts, and newly recovered fires once', async () => {
  const rows = await driftOf(drawn('a a a a a', { p: 'a . . a a' }));
  expect(rows.map((row) => [row.newlyForgotten, row.recoverable, row.newlyRecovered, row.recovered])).toEqual([
    [0, 0, 0, 0],
    [1, 0, 0, 0],
    [0, 1, 0, 0],
    [0, 1, 1, 1],
    [0, 0, 0, 1],
  ]);
});

test('an unfinished search gives bounds, in its own round and the next, and never a drop', async () => {
  const [, cut, after] = await driftOf(drawn('a A a', { p: 'a a a', ...times(3, 'q', 'a . a') }));
  expect(cut).toMatchObject({ finished: false, coverage: 0.25, coverageHigh: 1, forgotten: 0, forgottenHigh: 3 });
  expect(cut).toMatchObject({
    drift: null,
    driftLow: -0.75,
    driftHigh: 0,
    selfOverlap: null,
    forgettingRateHigh: 0.75,
  });
  expect(after).toMatchObject({ drift: null, driftLow: 0, driftHigh: 0.75, recovered: 0, forgettingRate: 0 });
});

test('a new source changes no drift as it joins, and no steady drift afterwards', async () => {
  const alone = await driftOf(drawn('a a a a', { p: 'a a a a', q: 'a . . a', r: 'a a . .', s: '_ _ a a' }));
  const joined = await driftOf(
    drawn('a ab ab ab', { p: 'a ab ab ab', q: 'a b b a', r: 'a a . .', s: '_ b ab ab', t: '_ b b b' }),
  );
  expect(joined[1]?.drift).toBe(-1 / 3);
  expect(joined[2]?.drift).toBe(0);
  expect(joined.map((row) => row.steadyDrift)).toEqual(alone.map((row) => row.drift));
});

test('a source that was not asked in the round before has no drift', async () => {
  const rows = await driftOf(drawn('ab b ab', { p: 'ab b b' }));
  expect(rows).toMatchObject([{ change: null }, { round: '2022', change: 'joined', drift: null, newlyForgotten: 1 }]);
});

test('a move to https changes no count', async () => {
  const [old, moved] = ['http://p.example/', 'https://p.example/'];
  const rounds = drawn('ab ab ab', { [old]: 'ab b .', [moved]: '_ a ab', q: 'a . a' });
  for (const round of rounds.slice(1)) Object.assign(round.urls[old]!, { finalUrl: moved, text: moved });
  expect(await driftOf(rounds)).toEqual(await driftOf(drawn('ab ab ab', { p: 'ab ab ab', q: 'a . a' })));
  expect((await driftOf(rounds, 'a', { by: 'url' }))[1]).toMatchObject({ forgotten: 2 });
});

test('drift within the noise floor is marked', async () => {
  const rounds = drawn('a a a', { ...times(5, 'p', 'a a a'), ...times(4, 'q', 'a a .'), r: 'a . .' });
  const rows = await driftOf(rounds.map((round) => ({ ...round, noiseFloor: 0.1 })));
  expect(rows.map((row) => row.withinNoise)).toEqual([null, true, false]);
});

test('the breakdowns add up to the whole', async () => {
  const study = studyOf(drawn('a a', { 'http://x.org/1': 'a .', 'http://w.x.org/2': 'a -', 'http://y.ac.uk/': 'a a' }));
  const second = async (table: string) => (await rowsOf(study, table)).filter(({ round }) => round === '2021');
  expect(await second('drift-by-site')).toMatchObject([
    { site: 'x.org', forgotten: 1, drift: -1 },
    { site: 'y.ac.uk', retrieved: 1, drift: 0 },
  ]);
  expect(await second('domains')).toMatchObject([
    { domain: 'org', matches: 1, disappeared: 1 },
    { domain: 'uk', matches: 1, disappeared: 0 },
  ]);
  expect(await second('drift-by-type')).toMatchObject([{ ...(await second('drift'))[0], forgottenElsewhere: null }]);
});
