import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textGrid } from '../../src/sheets/text-grid.js';
import { csvLines } from '../../src/sheets/writers/csv.js';

test('rows keep their cells and line numbers, wherever the blocks of text end', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a,"\n é'.split('')), maxLength: 5 }).map((text) => `x${text}x`);
  const rows = fc.array(fc.array(cell, { minLength: 1, maxLength: 3 }), { maxLength: 6 });
  fc.assert(
    fc.property(rows, fc.integer({ min: 1, max: 20 }), (table, size) => {
      const blocks =
        csvLines(table)
          .replaceAll('\n', '\r\n')
          .match(new RegExp(`[^]{1,${size}}`, 'g')) ?? [];
      const expected = table.map((cells, i) => ({ cells, number: csvLines(table.slice(0, i)).split('\n').length }));
      expect([...textGrid(blocks, 'in.csv').rows(',')]).toEqual(expected);
    }),
    { seed: 1, numRuns: 300 },
  );
});
