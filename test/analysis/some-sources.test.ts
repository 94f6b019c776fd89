import { expect, test } from 'vitest';
import { rowsOf, studyOf } from '../support/archive.js';
import { drawn } from '../support/rounds.js';

const BOTH = drawn('ab ab ab', { both: 'ab b b', late: 'b b a', theirs: 'b . b', stale: 'a~ b .' });
const ALONE = drawn('a a a', { both: 'a . .', late: '_ _ a', stale: 'a~ _ _' });

test.each(['observations', 'classes', 'cohorts', 'drift', 'searches'])(
  'with --source, %s is that of a study that asked no other source',
  async (table) => {
    const sorted = (rows: object[]) => rows.map((row) => JSON.stringify(row)).sort();
    expect(sorted(await rowsOf(studyOf(BOTH, { sources: ['a'] }), table))).toEqual(
      sorted(await rowsOf(studyOf(ALONE), table)),
    );
  },
);

test('a source that was never asked is refused with the nearest one', () => {
  expect(() => studyOf(BOTH, { sources: ['c'] })).toThrow('No round asked a source "c"');
});
