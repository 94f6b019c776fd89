import { expect, test } from 'vitest';
import { readDate } from '../../src/sheets/dates.js';

test.each([
  ['2024', '2024-01-01'],
  ['2024-03', '2024-03-01'],
  ['03/2024', '2024-03-01'],
  ['März 2024', '2024-03-01'],
  ['2024/3/4', '2024-03-04'],
  ['20240304', '2024-03-04'],
  ['２０２４年3月4日', '2024-03-04'],
  ['04.03.2024', '2024-03-04'],
  ['4-Mar-98', '1998-03-04'],
  ['Monday, March 4th, 2024', '2024-03-04'],
  ['4 de marzo de 2024', '2024-03-04'],
  ['20240304101530', '2024-03-04T10:15:30Z'],
  ['2024-03-04 10:15', '2024-03-04T10:15Z'],
  ['2024-03-04T10:15:30.123+02:00', '2024-03-04T08:15:30.123Z'],
  ['Mon, 04 Mar 2024 10:15:30 GMT', '2024-03-04T10:15:30Z'],
  ['4 Mar 2024 12:05 AM', '2024-03-04T00:05Z'],
  ['45355.5', '2024-03-04T12:00Z'],
])('%s is %s', (text, iso) => {
  expect(readDate(text)).toEqual({ 'day-first': Date.parse(iso), 'month-first': Date.parse(iso) });
});

test('gives each order in which a date is real', () => {
  expect(readDate('3/4/2025')).toEqual({ 'day-first': Date.UTC(2025, 3, 3), 'month-first': Date.UTC(2025, 2, 4) });
  expect(readDate('3/14/2025')).toEqual({ 'month-first': Date.UTC(2025, 2, 14) });
});

test.each(['', '1', 'wave 2', 'wave 2024', 'Mar-24', '2023-02-29', '2024-13', '2024-03-04 25:00'])(
  '%j is none',
  (text) => {
    expect(readDate(text)).toEqual({});
  },
);
