import { expect, test } from 'vitest';
import { createMatcher } from '../../src/query/match.js';
import { parseQuery } from '../../src/query/parse.js';
import { judge } from '../../src/visit/judge.js';

const document = { type: 'rtf', reader: 'rtf', text: 'Notes on the bee' } as const;
const outcome = (query: string, more: object, cut?: 'cut-off') =>
  judge(createMatcher(parseQuery(query)), { ...document, ...more }, [], cut).outcome;

test('the last word of a text that ends early may be half of another, and proves nothing', () => {
  expect(outcome('bee', {})).toBe('match');
  expect(outcome('bee', {}, 'cut-off')).toBe('unknown');
  expect(outcome('bee', { shortfall: 'damaged' })).toBe('unknown');
  expect(outcome('notes', { shortfall: 'damaged' })).toBe('match');
});

test('part of a text proves no absence', () => {
  expect(['wasp', 'notes -wasp', 'bee -notes'].map((query) => outcome(query, { shortfall: 'partly-read' }))).toEqual(
    Array(3).fill('unknown'),
  );
});
