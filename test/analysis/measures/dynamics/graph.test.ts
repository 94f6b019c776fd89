import { expect, test } from 'vitest';
import { rowsOf } from '../../../support/archive.js';
import { at, texts, week, weekly } from './sketch.js';

test('the link graph has an edge between two pages of the topic, labelled with its rounds', async () => {
  const [both, one] = [{ links: ['b', 'c', 'a', 'elsewhere'] }, { links: ['c'] }];
  const study = weekly({ a: [both, one, both, { outcome: 'unknown' }, both], b: '11000', c: 'nnnnn' });
  expect(await rowsOf(study, 'links')).toEqual([
    {
      source: at('a'),
      target: at('b'),
      label: '101?1',
      timeset: `<[${week(0)}, ${week(0)}]; [${week(2)}, ${week(4)}]>`,
    },
  ]);
});

test('a duplicate has the text of another page in the same round, and the first to match is its archetype', async () => {
  const study = weekly({
    copy: [undefined, ...texts('x', 'x')],
    original: texts('x', 'x', 'y'),
    other: texts('y', 'z', 'z'),
  });
  expect(await rowsOf(study, 'duplicates')).toEqual([{ round: 'r1', url: at('copy'), archetype: at('original') }]);
});

test('without a crawl there is only syntactic depth, and only a lapse breaks the no-resurrection test', async () => {
  const study = weekly({ a: '1001', 'b/c?d=/': '1?11', 'b/d': '-110' });
  expect((await rowsOf(study, 'depths')).map(Object.values)).toEqual([
    ['syntactic', 1, 1, 1 / 3],
    ['syntactic', 2, 2, 2 / 3],
  ]);
  expect(await rowsOf(study, 'resurrections')).toMatchObject([
    { round: 'r1', depth: null, pages: 1, breaks: 1, stillMatching: 0 },
    { round: 'r2', depth: null, pages: 2, breaks: 1, stillMatching: 0 },
  ]);
});
