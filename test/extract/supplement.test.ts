import { expect, test } from 'vitest';
import { supplemented } from '../../src/extract/supplement.js';

test('a second reading adds only the lines that the first lacks', () => {
  expect(supplemented('one, two three', 'three\none two\n12\nfour')).toBe('one, two three\nfour');
});

test('a line with other word gaps is added, unless only letters are compared', () => {
  expect(supplemented('do cumen t', 'document')).toBe('do cumen t\ndocument');
  expect(supplemented('document', 'do cumen t', 'letters')).toBe('document');
});
