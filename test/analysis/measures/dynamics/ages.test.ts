import { expect, test } from 'vitest';
import { rowsOf } from '../../../support/archive.js';
import { week, weekly } from './sketch.js';

const stamped = (text: string, time: string) => ({ text, lastModified: new Date(time).toUTCString() });
const pages = {
  edited: [stamped('a', '2023-12-29T23:30Z'), stamped('b', '2024-01-05T11:30Z'), stamped('b', '2024-01-10T00:00Z')],
  generated: [0, 1, 2].map((t) => stamped(`at ${t}`, week(t))),
  absurd: [stamped('a', '1970-01-01'), stamped('a', '2099-01-01'), { text: 'a', lastModified: 'yesterday' }],
};

test('ages and lifetimes come from believable stamps on new texts', async () => {
  expect(await rowsOf(weekly(pages), 'ages')).toMatchObject([
    { round: 'r2', ageDays: expect.closeTo(9 + 12.5 / 24, 9) },
  ]);
  expect(await rowsOf(weekly(pages), 'lifetimes')).toMatchObject([{ days: 6.5 }]);
});

test('modification times are on the clocks of the zone asked for', async () => {
  const rows = await rowsOf(weekly(pages, { timeZone: 'Asia/Kolkata' }), 'modification-times');
  expect(rows).toHaveLength(168);
  expect(rows.filter(({ versions }) => versions)).toMatchObject([
    { weekday: 'Friday', hour: 17, versions: 1 },
    { weekday: 'Saturday', hour: 5, versions: 1 },
  ]);
});
