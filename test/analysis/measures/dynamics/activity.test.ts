import { expect, test } from 'vitest';
import {
  daysOf,
  kindRows,
  kindsOf,
  type Day,
  type KindOfDay,
} from '../../../../src/analysis/measures/dynamics/days.js';
import {
  pageActivityOf,
  updatesPerPageOf,
  type PageActivity,
} from '../../../../src/analysis/measures/dynamics/updates.js';
import type { Study } from '../../../../src/analysis/study.js';
import { HOUR } from '../../../../src/system/duration.js';
import { rowsOf, studyOf } from '../../../support/archive.js';
import { poisson, seeded } from '../../../support/chance.js';
import { at, texts, weekly } from './sketch.js';

const MONDAY = Date.UTC(2024, 0, 1);

/** A day of half-hourly rounds. Two pages change in each round from 09:30 to 17:00, and one is added at 03:30. */
function halfHourly(view = {}) {
  const rounds = Array.from({ length: 49 }, (_, t) => {
    const text = `edition ${Math.min(Math.max(t, 18), 34)}`;
    const urls = { [at('a')]: { text }, [at('b')]: { text }, ...(t >= 7 && { [at('c')]: {} }) };
    return { label: `r${t}`, date: new Date(MONDAY + (t * HOUR) / 2).toISOString(), urls };
  });
  return studyOf(rounds, view);
}

test('a change belongs to the time before the round that saw it, in the zone asked for', async () => {
  const busy = async (view: object, column: string) =>
    (await rowsOf(halfHourly(view), 'activity'))
      .filter((row) => row[column])
      .map((row) => [row.at, row[column]].join(' '));
  expect(await busy({}, 'creations')).toEqual(['03:00 1']);
  expect(await busy({}, 'updates')).toEqual(
    [9, 10, 11, 12, 13, 14, 15, 16].map((hour) => `${hour}:00 4`.padStart(7, '0')),
  );
  expect(await busy({ timeZone: 'America/New_York' }, 'creations')).toEqual(['22:00 1']);
});

test('one whole day has a model and F tests, and is too few to cluster', async () => {
  const study = halfHourly();
  expect(await rowsOf(study, 'day-models')).toMatchObject([
    { day: '2024-01-01', weekday: 'Monday', changes: 33, cluster: null },
  ]);
  expect((await rowsOf(study, 'f-tests')).map(({ degree }) => degree)).toEqual([2, 3, 4, 5, 6, 7, 8, 9, 10]);
  expect(await rowsOf(study, 'day-clusters')).toMatchObject([{ rate: null, note: expect.stringContaining('7 days') }]);
});

test('weekly rounds give no hourly figure', async () => {
  for (const table of ['activity', 'day-models', 'f-tests', 'day-clusters']) {
    const [row, ...rest] = await rowsOf(weekly({ a: texts('a', 'b', 'c') }), table);
    expect(Object.values(row!).filter((cell) => cell !== null)).toEqual([
      expect.stringContaining('a round every hour'),
    ]);
    expect(rest).toEqual([]);
  }
});

test('minor updates are those up to the edit distance asked for', async () => {
  const long = 'x'.repeat(199);
  const pages = { a: texts(`${long}1`, `${long}2`, 'y'), b: texts('a', 'b', 'b'), c: '-11' };
  expect(await rowsOf(weekly(pages), 'minor-updates')).toMatchObject([
    { creations: 1, updates: 3, a: 3 / 4, b: 2 / 3, factor: 3 / 4, note: null },
  ]);
  expect(await rowsOf(weekly(pages, { minorEdit: 0 }), 'minor-updates')).toMatchObject([{ b: 1, factor: 1 }]);
});

test('a sample of pages is scaled up and says so, unless exact figures are asked for', async () => {
  const pages = Object.fromEntries(Array.from({ length: 30 }, (_, i) => [i, texts('a', i < 20 ? 'b' : 'a')]));
  const rows = async (view: object) =>
    updatesPerPageOf((await pageActivityOf(weekly(pages, view), { most: 10 })) as PageActivity);
  expect(await rows({})).toMatchObject([{ pages: 10 }, { pages: 20, note: expect.stringContaining('5 of the 20') }]);
  expect(await rows({ exact: true })).toMatchObject([{ pages: 10 }, { pages: 20, note: null }]);
});

test('weekday and weekend profiles are recovered from ten noisy weeks, to within 15% of their peaks in every hour', () => {
  const weekday = (hour: number) => 3 + 15 * Math.exp(-(((hour - 13) / 5) ** 2));
  const weekend = (hour: number) => 1 + 9 * Math.exp(-(((hour - 18) / 3.5) ** 2));
  const random = seeded(1);
  const rounds = Array.from({ length: 70 * 24 + 1 }, (_, t) => ({ date: MONDAY + t * HOUR }));
  const creations = rounds.map((_, t) =>
    poisson((Math.floor((t - 1) / 24) % 7 < 5 ? weekday : weekend)((t - 1) % 24), random),
  );
  const pageActivity = { creations, updates: [], pages: 0, weight: 1, note: null };
  const days = daysOf({ rounds, view: {} } as unknown as Study, pageActivity) as Day[];
  const kinds = kindsOf(days) as KindOfDay[];

  for (const [place, profile] of [weekday, weekend].entries()) {
    const rows = kindRows(kinds).filter(({ cluster }) => cluster === place + 1);
    const { days: sampled, weekendDays } = rows[0]!;
    expect(sampled).toBeGreaterThanOrEqual([38, 14][place]!);
    expect(weekendDays).toBe(place * sampled);
    expect(Math.max(...rows.map(({ hour, rate }) => Math.abs(rate - profile(hour))))).toBeLessThan(
      0.15 * [18, 10][place]!,
    );
    const later = kinds[place]!.assigned.map((day) => day.weekday.startsWith('S'));
    expect(later.length).toBeGreaterThanOrEqual([8, 3][place]!);
    expect(new Set(later)).toEqual(new Set([place === 1]));
  }
});
