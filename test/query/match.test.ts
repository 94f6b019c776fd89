import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LOST_LIGATURE, MAYBE_BREAK } from '../../src/model/document.js';
import { createMatcher } from '../../src/query/match.js';
import { parseQuery } from '../../src/query/parse.js';
import { spelledWordsOf, wordsOf } from '../../src/query/words.js';

const truth = (query, text, { mode = 'words', ...subject }: any = {}) =>
  createMatcher(parseQuery(query), mode).test({ text, whole: true, type: 'html', urls: [], ...subject });

describe('a term', () => {
  test.each([
    ['informetrics', 'On INFORMETRICS.', true],
    ['informetrics', 'bioinformetrics', false],
    ['informetric', 'informetrics', false],
    ['informetrics', 'bioinformetrics and informetrics', true],
    ['informetrics', 'infor\u00admetrics', true],
    ['metrics', 'infor\u00ad\nmetrics', false],
    ['informetrics', 'infor-\r\n  metrics', true],
    ['informetrics', 'infor-metrics', false],
    ['citation', 'citation-\nbased', true],
    ['informetrics', 'Informetrics™', true],
    ['informetrics', 'informetrics¹²', true],
    ['m2', 'ten m²', true],
    ['informetrics', `informetrics${MAYBE_BREAK}3`, true],
    ['difficult', 'diﬃcult', true],
    ['cafe', 'Café', true],
    ['café', 'cafe\u0301', true],
    ['Łódź', 'LODZ', true],
    ['straße', 'STRASSE', true],
    ['ΟΔΟΣ', 'οδος', true],
    ['мой', 'мои', false],
    ['наука', 'Наука', true],
    ['"web science"', 'web,\nscience', true],
    ['"web science"', 'web of science', false],
    ['"web science"', 'webscience', false],
    ['Bar-Ilan', 'Bar-\nIlan', true],
    ['計量', '情報計量学', true],
    ['情報計量', '情報\n計量学', true],
    ['情報計量', '情報。計量', false],
    ['ガス', 'カス', false],
    ['informetrics', '这是informetrics的', true],
    ['계량학', '계량학은', true],
    ['계량학', '정보계량학', false],
    ['𐐀𐐁', 'x𐐀𐐁 y', false],
    ['كتاب', 'كِتَاب', true],
    ['שלום', 'שָׁלוֹם', true],
    ['difficult', `di${LOST_LIGATURE}cult`, true],
    ['"first information"', `${LOST_LIGATURE}rst informa${LOST_LIGATURE}on`, true],
    ['direct', `di${LOST_LIGATURE}ct`, false],
    ['fit', LOST_LIGATURE, false],
  ])('%s in %j: %s', (query, text, expected) => expect(truth(query, text)).toBe(expected));

  test('is any substring in the mode of the paper', () => {
    expect(truth('informetric', 'Bioinformetrics', { mode: 'substring' })).toBe(true);
    expect(truth('c++', 'plain c', { mode: 'substring' })).toBe(false);
    expect(truth('"web science"', 'cobweb\nsciences', { mode: 'substring' })).toBe(true);
  });

  test('is found in any text that has it between spaces', () => {
    const word = fc
      .string({ unit: 'grapheme', minLength: 1 })
      .filter((text) => /^\p{L}+$/u.test(text) && wordsOf(text).length > 0);
    fc.assert(
      fc.property(word, fc.string(), (term, rest) => truth(`"${term}"`, `${rest} ${term} ${rest}`) === true),
      { seed: 1 },
    );
  });
});

test('OR binds tighter than AND', () => {
  expect(truth('a b OR c', 'c')).toBe(false);
  expect(truth('a b OR c', 'a c')).toBe(true);
  expect(truth('(a b) OR c', 'c')).toBe(true);
  expect(truth('a AND NOT (b OR c)', 'a c')).toBe(false);
});

test('part of a document proves that a term is there, never that it is not', () => {
  const part = { whole: false };
  expect(truth('a', 'a', part)).toBe(true);
  expect(truth('a', 'b', part)).toBeUndefined();
  expect(truth('a -b', 'a', part)).toBeUndefined();
  expect(truth('a OR b', 'b', part)).toBe(true);
});

test('site: and filetype: test the address and the type', () => {
  const subject = { urls: ['https://www.ox.ac.uk/lib/a'], type: 'odf' };
  expect(truth('site:ac.uk filetype:odt', '', subject)).toBe(true);
  expect(truth('site:ox.ac.uk/lib', '', subject)).toBe(true);
  expect(truth('site:x.ac.uk', '', subject)).toBe(false);
  expect(truth('-filetype:odf', '', subject)).toBe(false);
});

test('found terms come as typed, each with its passage', () => {
  const matcher = createMatcher(parseQuery('Café OR "Web  Science" OR absent'));
  const text = `${'ﬁller '.repeat(200)}a cafe for web science ${'end '.repeat(200)}`;
  expect(matcher.found(text)).toEqual(['Café', 'Web  Science']);
  expect(matcher.passage(text, 'Café')).toMatch(/^…ﬁller .* a cafe for web science .* end…$/);
});

test('a word folds the same wherever it stands in a long text', () => {
  for (let at = 180; at < 220; at++) {
    const text = `é${' '.repeat(at)}Cafe\u0301 INFOR\u00ad\nmetrics ${'x '.repeat(200)}𝐀 ΟΔΟΣ`;
    expect(wordsOf(text).filter((word) => word !== 'x')).toEqual(['e', 'cafe', 'informetrics', 'a', 'οδοσ']);
  }
});

test('words are split in any script', () => {
  expect(wordsOf('Infor-\nmetrics, Café 3')).toEqual(['informetrics', 'cafe', '3']);
  expect(spelledWordsOf('Café 東京の天気')).toEqual(['café', '東京', 'の', '天気']);
});
