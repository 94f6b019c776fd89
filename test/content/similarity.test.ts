import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SKETCH_SIZE, shinglesOf, similarity, sketchOf } from '../../src/content/similarity.js';
import { prose } from '../support/prose.js';

test('similarity is the share of runs of three words in common, whatever their case and punctuation', () => {
  expect(similarity('One, two; THREE four', 'one two three four')).toBe(1);
  expect(similarity('a b c d e f', 'a b c d x y')).toBe(0.5);
  expect(similarity('a b c', 'c b a')).toBe(0);
  expect(similarity('', '')).toBe(0);
});

test('scripts without spaces are compared by their words', () => {
  const text = '蜜蜂は花から蜜を集めて巣に戻り、仲間に花の場所を踊りで伝えます。';
  expect(similarity(text, `${text}冬は休みます。`)).toBeGreaterThan(0.75);
});

test('a sketch is the lowest shingles, however long or repetitive the text', () => {
  fc.assert(
    fc.property(fc.nat(1000), fc.nat(400), fc.integer({ min: 1, max: 20 }), (seed, words, repeats) => {
      const text = `${prose(seed, words)} `.repeat(repeats);
      expect(sketchOf(text)).toEqual(shinglesOf(text).slice(0, SKETCH_SIZE));
    }),
    { seed: 1, numRuns: 60 },
  );
});
