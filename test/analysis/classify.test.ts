import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fatesOf } from '../../src/analysis/classify/fates.js';
import { absenceIn, statusName, statusesOf as statusCodesOf } from '../../src/analysis/classify/statuses.js';
import { OUTCOMES } from '../../src/model/outcome.js';

const statusesOf = (...given: Parameters<typeof statusCodesOf>) => statusCodesOf(...given).map(statusName);

const LETTERS = { m: 'match', n: 'no-match', i: 'inaccessible', u: 'unknown' } as const;

/** A letter for each round's outcome, in capitals where the engine returned the URL; a dot where it had none. */
const history = (trace: string) =>
  trace.split('').map((letter) => {
    const outcome = LETTERS[letter.toLowerCase() as 'm'];
    return outcome && { outcome, sources: letter < 'a' ? ['engine'] : [] };
  });
/** For each round: f for a search read to its end, u for an unfinished one, s for a sample, and a dot for none. */
const searches = (marks: string) =>
  marks.split('').map((mark) => (({ f: 'evidence', u: 'in-doubt', s: 'no-status' }) as const)[mark as 'f']);
const words = (list: (string | undefined)[]) => list.map((word) => word ?? '-').join(' ');

test.each([
  ['mmm', 'trel trel trel'],
  ['nim', '- - trel'],
  ['mimn', 'trel disappeared intermittent disappeared'],
  ['mum', 'trel unknown trel'],
  ['m.m', 'trel unknown trel'],
  ['mnum', 'trel disappeared unknown intermittent'],
])('the fates of %s are %s', (trace, fates) => {
  expect(words(fatesOf(history(trace)))).toBe(fates);
});

test.each([
  ['MmMM', 'ffff', 'retrieved forgotten recovered recovered'],
  ['mMM', 'fff', 'uncovered missed retrieved'],
  ['NmM', 'fff', 'stale uncovered retrieved'],
  ['MUIi', 'ffff', 'retrieved unchecked stale -'],
  ['mM', '.f', '- retrieved'],
  ['mM', 'uf', 'unknown retrieved'],
  ['MmM', 'fuf', 'retrieved unknown retrieved'],
  ['Mmm', 'ufu', 'retrieved forgotten unknown'],
  ['mMmM', 'ssss', '- retrieved - retrieved'],
])('the statuses of %s, searched %s, are %s', (trace, marks, statuses) => {
  expect(words(statusesOf(history(trace), 'engine', searches(marks)))).toBe(statuses);
});

test('a probe settles an absence from an unfinished search', () => {
  const probed = [...history('M'), { outcome: 'match' as const, sources: [], settled: ['engine'] }];
  expect(statusesOf(probed, 'engine', searches('fu'))).toEqual(['retrieved', 'forgotten']);
});

test('a search that worked leaves its absences in doubt unless it found everything', () => {
  const profile = { kind: 'engine', vendor: 'x', index: 'x', scope: 'web' } as const;
  const search = { source: 'x', profile, finished: true, requests: 1 };
  expect(absenceIn(search)).toBe('evidence');
  expect(absenceIn({ ...search, exhaustive: false })).toBe('in-doubt');
  expect(absenceIn({ ...search, profile: { ...profile, sample: 'top' } })).toBe('no-status');
});

const steps = fc.array(
  fc.record({ outcome: fc.constantFrom(...OUTCOMES), sources: fc.subarray(['engine']), finished: fc.boolean() }),
);

const absences = (all: { finished: boolean }[]) => all.map(({ finished }) => (finished ? 'evidence' : 'in-doubt'));

test('a later round never changes an earlier class', () => {
  const property = fc.property(steps, fc.nat(10), (all, count) => {
    const early = all.slice(0, count);
    expect(fatesOf(early)).toEqual(fatesOf(all).slice(0, count));
    expect(statusesOf(early, 'engine', absences(early))).toEqual(
      statusesOf(all, 'engine', absences(all)).slice(0, count),
    );
  });
  fc.assert(property, { seed: 1 });
});

test('an unfinished search forgets nothing', () => {
  const property = fc.property(steps, (all) =>
    statusesOf(all, 'engine', absences(all)).every((status, t) => status !== 'forgotten' || all[t]!.finished),
  );
  fc.assert(property, { seed: 1 });
});
