import { expect, test } from 'vitest';
import { rowsOf } from '../../../support/archive.js';
import { cells, weekly } from './sketch.js';

test.each([
  ['11111', '11111', 'appeared', 1, null],
  ['--111', '00111', 'appeared', 1, null],
  ['11n00', '11000', 'departed', 1, 'r2'],
  ['n1100', '01100', 'plateau', 1, 'r3'],
  ['1001n', '10010', 'resurrected', 2 / 4, 'r4'],
  ['1?1??', '1?1??', 'appeared', 1, null],
  ['?1?0?', '?1?0?', 'departed', 1, 'r3'],
  ['10?1-', '10?1?', 'resurrected', 2 / 3, null],
])('the history %s has the trace %s, which is %s', async (history, trace, shape, persistence, disappearedAt) => {
  expect(await rowsOf(weekly({ a: history }), 'traces')).toMatchObject([{ trace, shape, persistence, disappearedAt }]);
});

test('a page that never matched has no trace', async () => {
  expect(await rowsOf(weekly({ a: 'n0?' }), 'traces')).toEqual([]);
});

test('gaps are filled up to the width asked for, between matches only, and no fate changes', async () => {
  const pages = { a: '1010010', b: '-10?100' };
  const filled = async (fillGaps: number) => cells(await rowsOf(weekly(pages, { fillGaps }), 'traces'), 'trace');
  expect(await filled(1)).toEqual(['1110010', '011?100']);
  expect(await filled(2)).toEqual(['1111110', '011?100']);
  expect(cells(await rowsOf(weekly(pages, { fillGaps: 2 }), 'shapes'), 'pages')).toEqual([0, 1, 1, 0]);
  expect(await rowsOf(weekly(pages, { fillGaps: 2 }), 'classes')).toEqual(await rowsOf(weekly(pages), 'classes'));
});

test('round overlap counts the pages in both rounds, over known outcomes', async () => {
  const rows = await rowsOf(weekly({ a: '111', b: '101', c: '1?0', d: '-11' }), 'round-overlap');
  expect(rows.map(Object.values)).toEqual([
    ['r0', 'r0', 3, 1, 0],
    ['r0', 'r1', 1, 1 / 2, 1],
    ['r0', 'r2', 2, 2 / 3, 0],
    ['r1', 'r1', 2, 1, 0],
    ['r1', 'r2', 2, 1, 0],
    ['r2', 'r2', 3, 1, 0],
  ]);
});
