import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spaceWith } from '../support/report.js';
import { drawn } from '../support/rounds.js';

const ASKED = fc.array(fc.constantFrom('a', 'ab', 'Ab', 'AB', 'b', '.'), { minLength: 1, maxLength: 4 });
const WORDS = fc.array(fc.constantFrom('a', 'ab', 'b', '.', '_', 'a-', '~', 'b?'), { minLength: 4, maxLength: 4 });

test('any small study gives a report without a broken number', async () => {
  await fc.assert(
    fc.asyncProperty(ASKED, fc.array(WORDS, { maxLength: 4 }), async (asked, pages) => {
      const onlyAsked = (word: string, t: number) =>
        word.replace(/[ab]/g, (source) => (asked[t]?.toLowerCase().includes(source) ? source : '.'));
      const lines = Object.fromEntries(pages.map((words, n) => [`http://p.tld${n}/`, words.map(onlyAsked).join(' ')]));
      const report = await spaceWith(drawn(asked.join(' '), lines)).report();
      for (const format of ['text', 'html'] as const) {
        expect(
          (await report.write(format)).match(/.{0,60}(NaN|undefined|Infinity|\bnull\b|\[object).{0,20}/)?.[0],
        ).toBeUndefined();
      }
    }),
    { seed: 1, numRuns: 12 },
  );
});
