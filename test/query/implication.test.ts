import fc from 'fast-check';
import { expect, test } from 'vitest';
import { implies } from '../../src/query/implication.js';
import { matcherFor } from '../../src/query/match.js';
import { occurrenceFinder } from '../../src/query/occurrences.js';
import { queryOf } from '../../src/query/parse.js';

test.each([
  ['Bees', 'bees OR wasps', true],
  ['bees varroa', 'bees', true],
  ['"honey bees"', 'bees', true],
  ['bees site:zoo.ox.ac.uk', 'bees site:ox.ac.uk', true],
  ['bees -wasps', 'bees -"paper wasps"', true],
  ['bees', undefined, true],
  ['bees', '"honey bees"', false],
  ['"honeybees fly"', 'bees', false],
  ['bees OR ants', 'bees OR wasps', false],
  ['bees', 'bees -wasps', false],
  [undefined, 'bees', false],
])('whether %s implies %s: %s', (narrow, wide, expected) => {
  expect(implies(queryOf(narrow), queryOf(wide))).toBe(expected);
});

test('implication agrees with testing every possible text', () => {
  const words = ['a', 'b', 'c'];
  const texts = Array.from({ length: 8 }, (_, bits) => words.filter((__, i) => bits & (1 << i)).join(' '));
  const literal = fc.constantFrom(...words, '-a', '-b');
  const clause = fc.tuple(fc.constantFrom(...words), fc.array(literal, { maxLength: 2 }));
  const query = fc
    .array(clause, { minLength: 1, maxLength: 3 })
    .map((clauses) => clauses.map(([word, more]) => `(${[word, ...more].join(' ')})`).join(' OR '));
  const holds = (typed: string, text: string) =>
    matcherFor({ query: typed }).test({ text, whole: true, type: 'text', urls: [] });
  fc.assert(
    fc.property(query, query, (narrow, wide) => {
      const expected = texts.every((text) => !holds(narrow, text) || holds(wide, text));
      expect(implies(queryOf(narrow), queryOf(wide))).toBe(expected);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('occurrences are placed in the text as written, however folding changes its length', () => {
  const text = `${'Straße ﬁne œuvre. '.repeat(40)}CAFÉ, cafés, a ca-\nfé and 蜜蜂. ${'x '.repeat(200)}honey\nbee`;
  const found = occurrenceFinder(['cafe', 'honey bee', '蜂'])(text);
  expect(found.map(({ start, end }) => text.slice(start, end))).toEqual(['CAFÉ', 'ca-\nfé', '蜂', 'honey\nbee']);
});
