import { expect, test } from 'vitest';
import type { View } from '../../src/analysis/study.js';
import type { RoundSketch } from '../support/archive.js';
import { everyClass, spaceWith } from '../support/report.js';
import { drawn, times } from '../support/rounds.js';

const findingsOf = async (rounds: RoundSketch[], view?: View) =>
  (await spaceWith(rounds).report(view)).json.findings.join('\n');

test('the findings say how the topic grew, what was lost, who forgot most, and how far to trust it', async () => {
  const findings = await findingsOf(everyClass());
  expect(findings).toContain('Of 41 earlier pages whose fate is known, 7 (17.1%) had disappeared by 2023');
  expect(findings).toContain('5 are inaccessible and 2 no longer match. 3 have come back after a lapse.');
  expect(findings).toMatch(/forgot most was a: .* dropped 11\.1% .* against 0% for c/);
  expect(findings).toContain('2 matching pages (5.9%) were found only by revisiting');
  expect(findings).toContain('every source was searched to its end. Of 43 pages checked, 2 (4.7%) could not be judged');
});

test.each([
  ['growth', 'a a', { p: 'a a', ...times(2, 'q', '_ a') }, 'grew 3.0-fold, from 1 matching page in 2020 to 3 in 2021'],
  ['a real fall', 'a a', { p: 'a a', q: 'a -' }, 'shrank by 50.0%'],
  ['a fall that unknown pages explain', 'a a', { p: 'a a', q: 'a ?' }, 'is no finding: 1 outcome in 2021 is unknown'],
  ['growth from a search cut short', 'A a', { p: 'a a', q: '_ a' }, 'a search was cut short in 2020'],
  ['growth by a new source', 'a ab', { p: 'a a', q: '_ b' }, 'The sources changed on the way'],
  ['one round', 'a', { p: 'a' }, '1 page on 1 site matched in 2020. Growth, loss and drift need a second round.'],
  ['no match', 'a a', { p: 'a~ a~' }, 'Nothing in view has matched in 2 rounds'],
])('%s is called what it is', async (_, asked, lines, expected) => {
  expect(await findingsOf(drawn(asked, lines))).toContain(expected);
});

test('an engine that was cut short is not said to forget or to drift', async () => {
  const findings = await findingsOf(drawn('ab aB', { ...times(9, 'p', 'ab a'), q: 'ab b' }));
  expect(findings).toContain('In an average round, a forgot 10.0%');
  expect(findings).toContain('The largest drift in 2021 was at a');
  expect(findings).toContain('the search of b was cut short');
});

test('a list is not ranked among the engines', async () => {
  const rounds = drawn('al al', { p: 'al a' }).map((round) => ({
    ...round,
    profiles: { l: { kind: 'list' as const } },
  }));
  expect(await findingsOf(rounds)).toContain('No finished search dropped a page');
});

test('the gloomiest count says that it is one', async () => {
  const findings = await findingsOf(drawn('a a', { p: 'a a', q: 'a ?' }), { unknownAs: 'inaccessible' });
  expect(findings).toContain('1 (50.0%) had disappeared');
  expect(findings).toContain('Unknown outcomes are counted as inaccessible');
});

test('a topic with no round says so in every format', async () => {
  const report = await spaceWith([]).report();
  for (const format of ['text', 'md', 'html', 'json'] as const) {
    expect(await report.write(format)).toContain('There is nothing to show yet');
  }
  expect([...(await report.figures())]).toEqual([]);
});
