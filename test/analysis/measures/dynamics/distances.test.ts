import fc from 'fast-check';
import { distance } from 'fastest-levenshtein';
import { describe, expect, test } from 'vitest';
import { PageWords, idfOver, wordDistance } from '../../../../src/analysis/measures/dynamics/distances.js';
import { editDistance } from '../../../../src/analysis/measures/dynamics/edit-distance.js';
import { wordHashes } from '../../../../src/content/word-hashes.js';
import { spelledWordsOf } from '../../../../src/query/words.js';
import { prose, seeded } from '../../../support/chance.js';

describe('word distance', () => {
  test.each([
    ['a b b c', 'a b d', 3 / 7],
    ['One, two.', 'two ONE', 0],
    ['café', 'cafe', 1],
    ['of\u00adﬁce', 'office', 0],
    ['東京の大学', '京都の大学', 1 / 3],
    ['bees 🐝 hum', 'bees hum', 0],
    ['', '...', 0],
    ['', 'word', 1],
  ])('between "%s" and "%s"', (a, b, expected) => expect(wordDistance(a, b)).toBeCloseTo(expected, 12));

  test('sees the words that the rest of the program sees', () => {
    const text = fc.string({ unit: fc.constantFrom(...Array.from('aB1é\u0301ßЖ ,-\n東の𐐀🐝ﬁ')), maxLength: 30 });
    const sameAs = <T>(list: T[]) => list.map((item) => list.indexOf(item));
    fc.assert(
      fc.property(text, (each) => {
        expect(sameAs([...wordHashes(each)].filter((_, i) => i % 2 === 0))).toEqual(sameAs(spelledWordsOf(each)));
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('cosine distance', () => {
  const words = new PageWords(idfOver(['a b b', 'a c', 'a']));
  const cosineDistance = (a: string, b: string) => words.degree(words.bagOf(a), words.bagOf(b)).cosineDistance;

  test('weighs each count by its smoothed idf, which is highest for a word never seen', () => {
    const [b, d] = [Math.log(4 / 2) + 1, Math.log(4) + 1];
    const expected = 1 - (1 + 2 * b * b) / Math.sqrt((1 + 4 * b * b) * (1 + b * b + d * d));
    expect(cosineDistance('a b b', 'a b d')).toBeCloseTo(expected, 12);
  });

  test('is 0 for the same words in any order, and 1 where there are none in common', () => {
    expect(cosineDistance('a b c d e', 'e d c b a')).toBe(0);
    expect(cosineDistance('a', 'b')).toBe(1);
    expect(cosineDistance('', 'b')).toBe(1);
  });
});

test('reading only the lines that differ gives the same degrees as reading each version whole', () => {
  const version = fc.array(fc.constantFrom('a b', 'b c c', 'd', '', 'e a'), { maxLength: 8 });
  const agrees = (versions: string[][]) => {
    const [byLine, whole] = [new PageWords(), new PageWords()];
    const bags = versions.map((lines) => [byLine.bagOf(lines.join('\n')), whole.bagOf(`${lines.join(' ')} `)] as const);
    for (const [some, all] of bags) expect(byLine.degree(bags[0]![0], some)).toEqual(whole.degree(bags[0]![1], all));
  };
  fc.assert(fc.property(fc.array(version, { minLength: 2, maxLength: 5 }), agrees), { seed: 1 });
});

describe('edit distance', () => {
  test('is edits over the longer length, in characters', () => {
    expect(editDistance('kitten', 'sitting')).toEqual({ distance: 3 / 7, exact: true });
    expect(editDistance('a🐝c', 'a🌍c').distance).toBe(1 / 3);
    expect(editDistance('', '').distance).toBe(0);
  });

  function revised(text: string, edits: number, length: number, random: () => number) {
    for (let i = 0; i < edits; i++) {
      const at = Math.floor(random() * text.length);
      const added = prose(length, random).slice(0, Math.floor(random() * length));
      text = text.slice(0, at) + added + text.slice(at + Math.floor(random() * length));
    }
    return text;
  }
  const full = (a: string, b: string) => distance(a, b) / Math.max(a.length, b.length);

  test('agrees with the full matrix on long texts with scattered edits', () => {
    const random = seeded(1);
    for (let i = 0; i < 150; i++) {
      const a = i % 5 === 0 ? 'ab '.repeat(400) : prose(200, random);
      const b = revised(a, 2 + (i % 30), 8, random);
      expect(editDistance(a, b)).toEqual({ distance: full(a, b), exact: true });
    }
  });

  test('is exact for a megabyte edited at both ends', () => {
    const a = prose(170_000, seeded(2));
    expect(editDistance(`1${a}2`, `3${a}45`)).toEqual({ distance: 3 / (a.length + 3), exact: true });
  });

  test('is estimated to within 0.05, and says so, where the work allowed is too little', () => {
    const random = seeded(3);
    const a = prose(1000, random);
    const others = [
      revised(a, 100, 10, random),
      revised(a, 6, 400, random),
      prose(1000, random),
      prose(300, random),
      a.slice(500) + a.slice(0, 500),
    ];
    for (const b of others) {
      const { distance: estimated, exact } = editDistance(a, b, 2e5);
      expect(exact).toBe(false);
      expect(Math.abs(estimated - full(a, b))).toBeLessThan(0.05);
    }
  });
});
