import { expect, test } from 'vitest';
import { digestOf } from '../../src/system/digest.js';
import { studyOf, type RoundSketch, type Seen } from '../support/archive.js';

const [A, B] = ['http://a.example/', 'http://b.example/'];
const first = (seen: Seen = {}): RoundSketch => ({
  label: '2024',
  searches: { alpha: true, beta: false },
  urls: { [A]: { sources: ['alpha', 'beta'], ...seen }, [B]: { outcome: 'inaccessible' } },
});

test('is that of the lines which the format page defines', () => {
  const lines = [
    '["2024",1704067200000,[["alpha",true],["beta",false]]]',
    `["${A}",[1,"match",null,"html",["alpha","beta"],[],null,null,"${digestOf(A)}"]]`,
    `["${B}",[1,"inaccessible","not-found",null,[],[],null,null,null]]`,
  ];
  expect(studyOf([first()]).digest()).toBe(digestOf(`${lines.join('\n')}\n`));
});

test('depends neither on ids nor on later rounds', () => {
  const later: RoundSketch = { label: '2025', searches: { beta: true }, urls: { 'http://c.example/': {}, [B]: {} } };
  expect(studyOf([later, first()], { asOf: '2024' }).digest()).toBe(studyOf([first()]).digest());
});

test('changes with any fact', () => {
  const changes: Seen[] = [
    {},
    { outcome: 'no-match' },
    { sources: [] },
    { text: 'x' },
    { finalUrl: B },
    { type: 'pdf' },
  ];
  expect(new Set(changes.map((seen) => studyOf([first(seen)]).digest())).size).toBe(changes.length);
});
