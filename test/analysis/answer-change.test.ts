import { expect, test } from 'vitest';
import { seeded } from '../../src/demo/random.js';
import {
  overlapChange,
  repeatOverlap,
  shareChange,
  type Repeats,
} from '../../src/analysis/measures/samples/answer-change.js';
import { hasChanged } from '../../src/analysis/measures/samples/citations.js';
import { medianStay } from '../../src/analysis/measures/samples/top-lists.js';

const random = seeded(1);
const times = <T>(count: number, make: (n: number) => T) => Array.from({ length: count }, (_, n) => make(n));

/** What an answer cites, where the most cited page is number `first`. */
const ENGINES: Record<string, (first: number) => Set<number>> = {
  'each page by chance': (first) =>
    new Set(times(40, (n) => n).flatMap((n) => (random.chance(0.8 / (1 + n / 3)) ? first + n : []))),
  'one of three sets, as its own query varies': (first) => {
    const set = first + 10 * random.favouring([0, 1, 2]);
    return new Set(times(5, (n) => set + n));
  },
};

/** One side of a 95% interval, 2.5%, and two standard errors of a share of 400 studies. */
const MOST_FALSE = 0.025 + 2 * Math.sqrt((0.025 * 0.975) / 400);

const shareOfStudies = (happens: () => boolean | undefined) => times(400, happens).filter(Boolean).length / 400;

test.each(Object.entries(ENGINES))(
  'an engine that cites %s is seldom said to have changed, unless it has',
  (_, answer) => {
    const study = (questions: number, repeats: number, shift: number): Repeats[] =>
      times(questions, () => [times(repeats, () => answer(0)), times(repeats, () => answer(shift))]);
    for (const [questions, repeats] of [
      [1, 5],
      [1, 8],
      [2, 3],
      [4, 8],
    ] as const) {
      expect(shareOfStudies(() => hasChanged(overlapChange(study(questions, repeats, 0), 2)))).toBeLessThan(MOST_FALSE);
      expect(shareOfStudies(() => shareChange(study(questions, repeats, 0), 1, 1)!.low > 0)).toBeLessThan(MOST_FALSE);
    }
    expect(shareOfStudies(() => hasChanged(overlapChange(study(4, 8, 100), 2)))).toBeGreaterThan(0.95);
  },
);

test('overlaps are means over pairs of answers to one question, and answers that cite nothing are left out', () => {
  const sets = (...all: string[]) => all.map((letters) => new Set(letters));
  expect(repeatOverlap([sets('ab', 'bc', ''), sets('x', 'x')])).toBeCloseTo((1 / 3 + 1) / 2);
  const change = overlapChange([[sets('ab', 'ab', 'ab', 'ab', 'ab'), sets('bc', 'bc', 'bc', 'bc', 'bc')]], 1);
  expect(change).toMatchObject({ within: 1, between: expect.closeTo(1 / 3), answers: 10 });
  expect(overlapChange([[sets('a', 'a', 'a', 'a'), sets('b', 'b', 'b', 'b')]], 1)).toBeUndefined();
});

test('a stay that has not ended is not taken for a short one', () => {
  const stays = (ended: number[], running: number[]) =>
    [...ended.map((lists) => ({ lists, exit: 'unknown' })), ...running.map((lists) => ({ lists }))] as any;
  expect(medianStay(stays([1, 3, 3], [1, 1, 1, 1, 4]))).toBe(3);
  expect(medianStay(stays([1], [2, 2]))).toBeUndefined();
});
