import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/system/errors.js';
import { describeQuery } from '../../src/query/describe.js';
import { createMatcher } from '../../src/query/match.js';
import { normalForm, signatureOf } from '../../src/query/normal-form.js';
import { parseQuery, queryHints } from '../../src/query/parse.js';

test.each([
  ['a "open', 2, 'never closed'],
  ['a (b OR c', 2, 'never closed'],
  ['a b)', 3, 'never opened'],
  ['a OR', 4, 'missing'],
  ['a - b', 2, 'stands alone'],
  ['a site: b', 2, 'no value'],
  ['a intitle:b', 2, 'not an operator'],
  ['a filetype:pfd', 2, 'not a known file type'],
  ['librar*', 0, 'no wildcards'],
  ['a | b', 2, 'no letter'],
  ['', 0, 'missing'],
])('%j is refused with a caret at %i', (query, column, problem) => {
  expect(() => parseQuery(query)).toThrow(problem);
  expect(() => parseQuery(query)).toThrow(new RegExp(`\\n {${column + 2}}\\^$`));
});

test('quotes and dashes from a word processor work', () => {
  expect(parseQuery('“web science” –spam')).toEqual(parseQuery('"web science" -spam'));
});

test('a lower-case operator gets a hint', () => {
  expect(queryHints('bees or wasps')).toEqual([expect.stringContaining('write OR in capitals')]);
  expect(queryHints('"to be or not" OR wasps')).toEqual([]);
});

test('a query is read back in plain words', () => {
  expect(describeQuery(parseQuery('bees OR "honey bee" -site:shop.example'))).toBe(
    'documents that (contain the word "bees" or contain the phrase "honey bee") and are not on shop.example',
  );
});

test('a signature ignores spelling out, and nothing else', () => {
  const signature = (text) => signatureOf(parseQuery(text));
  expect(signature('(B  OR "a") c')).toBe(signature('c AND a OR b'));
  expect(signature('a OR b')).not.toBe(signature('a b'));
});

test('any text is parsed or refused, and never crashes the parser', () => {
  const piece = fc.oneof(
    fc.constantFrom('(', ')', '"', '-', '+', ' ', 'OR', 'NOT', 'AND', 'site:', 'filetype:', 'a'),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  fc.assert(
    fc.property(fc.array(piece), fc.constantFrom('words', 'substring'), (pieces, mode) => {
      try {
        createMatcher(parseQuery(pieces.join('')), mode).found('a');
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
  expect(() => parseQuery('('.repeat(5000))).toThrow('nested too deeply');
});

test('the normal form matches the same documents as the query', () => {
  const { query } = fc.letrec<{ query: string }>((tie) => ({
    query: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('a', 'b', 'c', 'd'),
      tie('query').map((q) => `NOT (${q})`),
      fc.tuple(tie('query'), fc.constantFrom(' ', ' OR '), tie('query')).map((parts) => `(${parts.join('')})`),
    ),
  }));
  fc.assert(
    fc.property(query, fc.subarray(['a', 'b', 'c', 'd']), (text, words) => {
      const parsed = parseQuery(text);
      const byClauses = normalForm(parsed).some(
        ({ include, exclude }) =>
          include.every(({ value }) => words.includes(value)) && !exclude.some(({ value }) => words.includes(value)),
      );
      expect(byClauses).toBe(
        createMatcher(parsed).test({ text: words.join(' '), whole: true, type: 'text', urls: [] }),
      );
    }),
    { seed: 1, numRuns: 1000 },
  );
});
