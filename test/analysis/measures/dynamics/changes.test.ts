import { expect, test } from 'vitest';
import { rowsOf } from '../../../support/archive.js';
import { at, cells, texts, weekly } from './sketch.js';

test('a text is compared with its last readable version, across lapses and whether or not it matches', async () => {
  const study = weekly({
    a: [
      { text: 'a b b c' },
      { outcome: 'inaccessible' },
      { outcome: 'unknown' },
      { outcome: 'no-match', text: 'a b d' },
    ],
    b: [{ text: 'a' }, { outcome: 'inaccessible' }, { text: 'a' }, { text: 'a' }],
  });
  const [once, unseen] = [Math.log(3 / 2) + 1, Math.log(3) + 1];
  const cosine = (1 + 2 * once ** 2) / Math.sqrt((1 + 5 * once ** 2) * (1 + once ** 2 + unseen ** 2));
  expect(await rowsOf(study, 'changes')).toEqual([
    {
      round: 'r3',
      url: at('a'),
      cosineDistance: expect.closeTo(1 - cosine, 12),
      wordDistance: 3 / 7,
      editDistance: 3 / 7,
      editExact: true,
      since: 'r0',
      outcome: 'no-match',
    },
  ]);
});

test('a page that goes back and forth changes often, and adds up to no change', async () => {
  const study = weekly({
    flips: texts('a b', 'a c', 'a b'),
    drifts: texts('a b', 'a c', 'd c'),
    steady: texts('a', 'a', 'a'),
    late: [undefined, ...texts('a', 'b')],
  });
  expect(await rowsOf(study, 'page-changes')).toMatchObject([
    { changes: 2, intervalDays: 7, meanWord: 0.5, cumulativeWord: 0 },
    { changes: 2, intervalDays: 7, meanWord: 0.5, cumulativeWord: 1 },
    { changes: 0, intervalDays: null, meanWord: null, cumulativeWord: 0 },
    { changes: 1, intervalDays: 7, readings: 2 },
  ]);
  expect(await rowsOf(study, 'frequency')).toMatchObject([
    { changes: 0, pages: 1, share: 1 / 3, intervalDays: null },
    { changes: 2, pages: 2, share: 2 / 3, intervalDays: 7, meanWord: 0.5, cumulativeWord: 0.5 },
  ]);
});

test('predictability is the band around the diagonal that holds each share of pages', async () => {
  const history = (i: number) => (i < 10 ? texts('a', 'a', 'a') : i < 18 ? texts('a', 'b', 'c') : texts('a', 'a', 'b'));
  const study = weekly(Object.fromEntries(Array.from({ length: 20 }, (_, i) => [i, history(i)])));
  const rows = await rowsOf(study, 'predictability');
  expect(cells(rows, 'site')).toEqual([null, 'a.test']);
  expect(rows[0]).toMatchObject({ span: 1, pages: 20, band80: 0, band90: 0, band95: 1 });
});
