import { describe, expect, test } from 'vitest';
import { contentTurnover } from '../../../../src/analysis/measures/dynamics/shingles.js';
import { rowsOf } from '../../../support/archive.js';
import { prose, seeded } from '../../../support/chance.js';
import { cells, texts, weekly } from './sketch.js';

const numbered = (prefix: string, count: number) => Array.from({ length: count }, (_, i) => prefix + i).join(' ');

describe('pages', () => {
  test('the first round has no birth rate, a return is no birth, and an unknown page neither survives nor dies', async () => {
    const rows = await rowsOf(weekly({ a: '111', b: '101', c: '1?0', d: 'n11', e: '--1' }), 'turnover');
    expect(cells(rows, 'birthRate')).toEqual([null, 1 / 2, 1 / 4]);
    expect(cells(rows, 'survival')).toEqual([1, 1 / 2, 2 / 3]);
    expect(cells(rows, 'survivalUnknown')).toEqual([0, 1, 0]);
  });

  test('what only a new source found is shown apart', async () => {
    const [old, fresh, both] = [{ sources: ['old'] }, { sources: ['new'] }, { sources: ['old', 'new'] }];
    const study = weekly({ a: [old, old], b: [undefined, fresh], c: [undefined, both] });
    expect((await rowsOf(study, 'turnover'))[1]).toMatchObject({ firstSeen: 2, firstSeenByNewSource: 1 });
  });
});

describe('content', () => {
  test('one word changed renews the 50 shingles that hold it, even at the start, since they wrap', async () => {
    const text = numbered('w', 200);
    const rows = await rowsOf(weekly({ a: texts(text, text.replace('w0', 'x'), text) }), 'turnover');
    expect(cells(rows, 'shingles')).toEqual([200, 200, 200]);
    expect(cells(rows, 'newContent')).toEqual([null, 50 / 200, 0]);
    expect(cells(rows, 'contentSurvival')).toEqual([1, 150 / 200, 1]);
  });

  test('a copy at a new address is a new page and no new content', async () => {
    const [text, other] = [numbered('w', 60), numbered('x', 20)];
    const study = weekly({
      a: texts(text, text),
      b: [undefined, { text: text.toUpperCase() }],
      c: [undefined, { text: other }],
    });
    expect((await rowsOf(study, 'turnover'))[1]).toMatchObject({
      birthRate: 2 / 3,
      newContent: 20 / 80,
      meanWords: 140 / 3,
    });
  });

  test('the text of a page that could not be read is not counted as lost', async () => {
    const [a, b, c] = texts(numbered('a', 60), numbered('b', 30), numbered('c', 20));
    const study = weekly({ a: [a, a], b: [b, { outcome: 'unknown' }], c: [c, { outcome: 'inaccessible' }] });
    expect((await rowsOf(study, 'turnover'))[1]!.contentSurvival).toBe(60 / 80);
  });

  test('a sample of shingles gives the exact figures to within 0.02, and says that it is one', () => {
    const random = seeded(1);
    const spells = Array.from({ length: 300 }, (_, text) => {
      const from = text < 200 ? 0 : 1;
      const to = text < 50 ? 0 : 1;
      return { text, from, to, doubtfulTo: to };
    });
    const bodies = spells.map(() => prose(400, random));
    const [, exact] = contentTurnover(spells, (id) => bodies[id]!, 2);
    const [, sampled] = contentTurnover(spells, (id) => bodies[id]!, 2, 2 ** 13);
    expect(exact).toMatchObject({ newContent: 0.4, contentSurvival: 0.75, shingles: 100_000, shingleSample: 1 });
    expect(sampled!.shingleSample).toBe(1 / 16);
    expect(Math.abs(sampled!.newContent! - 0.4)).toBeLessThan(0.02);
    expect(Math.abs(sampled!.contentSurvival! - 0.75)).toBeLessThan(0.02);
    expect(Math.abs(sampled!.shingles / 100_000 - 1)).toBeLessThan(0.05);
  });
});

test('new links are split by old and new pages, and a link that comes back is not new', async () => {
  const study = weekly({
    a: [{ links: ['x', 'y'] }, { links: ['x?utm_source=feed', 'z'] }, { links: ['x', 'y'] }],
    b: [undefined, { links: ['x', 'y'] }, { links: ['x', 'y'] }],
    c: [{ links: ['x'] }, { outcome: 'unknown' }, { outcome: 'inaccessible' }],
  });
  const rows = await rowsOf(study, 'turnover');
  expect(cells(rows, 'newLinks')).toEqual([null, 3 / 4, 0]);
  expect(cells(rows, 'linkSurvival')).toEqual([1, 1 / 2, 2 / 3]);
  expect(rows[1]).toMatchObject({ newLinksOnOldPages: 1 / 4, newLinksOnNewPages: 2 / 4, laterLinksOnFirstPages: 1 });
});
