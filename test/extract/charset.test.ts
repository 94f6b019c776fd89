import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeText } from '../../src/extract/charset.js';
import { latin1 } from '../support/documents.js';

const RUSSIAN = 'Наука о цитировании изучает, как одни работы опираются на другие, и как растёт число журналов.';
const FRENCH = '“L’étude des citations coûte 5 € à l’année.”';
const meta = (label: string) => `<meta charset="${label}">`;

test.each([
  ['a byte-order mark beats the header', `\ufeff${RUSSIAN}`, 'utf-16be', 'koi8-r', 'utf-16be'],
  ['the header beats the declaration', meta('koi8-r') + RUSSIAN, 'windows-1251', 'windows-1251', 'windows-1251'],
  ['the declaration serves without a header', meta('koi8-r') + RUSSIAN, 'koi8-r', undefined, 'koi8-r'],
  [
    'a late declaration counts',
    `<!--${' '.repeat(5000)}-->${meta('iso-8859-2')}ś`,
    'iso-8859-2',
    undefined,
    'iso-8859-2',
  ],
  ['an XML declaration counts', `<?xml version="1.0" encoding="koi8-r"?>да`, 'koi8-r', undefined, 'koi8-r'],
  ['undeclared UTF-8 is UTF-8', FRENCH, 'utf-8', undefined, 'utf-8'],
  ['Latin-1 means windows-1252', FRENCH, 'windows-1252', 'ISO-8859-1', 'windows-1252'],
  ['an unknown label is passed over', meta('koi8-r') + RUSSIAN, 'koi8-r', 'none', 'koi8-r'],
  ['UTF-8 called Latin-1 is UTF-8', FRENCH, 'utf-8', 'iso-8859-1', 'utf-8'],
  ['Cyrillic called UTF-8 is not', RUSSIAN, 'windows-1251', 'utf-8', 'windows-1251'],
  ['Cyrillic called Latin-1 is not', meta('windows-1251') + RUSSIAN, 'windows-1251', 'iso-8859-1', 'windows-1251'],
  ['ASCII called UTF-16 is not', '<p>plain</p>', 'utf-8', 'utf-16', 'utf-8'],
  ['UTF-16 shows without a mark', '<p>plain text</p>', 'utf-16le', undefined, 'utf-16le'],
  ['Chinese that is UTF-8 by chance keeps its label', '小说', 'gbk', 'gb2312', 'gbk'],
  ['the DOS code page is guessed', RUSSIAN, 'ibm866', undefined, 'ibm866'],
  [
    'Thai is guessed',
    'การศึกษาการอ้างอิงเป็นส่วนหนึ่งของงานห้องสมุดและวารสารวิชาการในประเทศ',
    'windows-874',
    undefined,
    'windows-874',
  ],
])('%s', (_, text, actual, label, charset) => {
  const contentType = label && `text/html; charset=${label}`;
  expect(decodeText(iconv.encode(text, actual), { contentType })).toEqual({
    text: text.replace('\ufeff', ''),
    charset,
  });
});

test('one stray byte does not disprove UTF-8', () => {
  expect(decodeText(Buffer.concat([Buffer.from(RUSSIAN), latin1('\xa9')])).text).toBe(`${RUSSIAN}\ufffd`);
});

test('ISO-2022-JP is known by its escapes', () => {
  expect(decodeText(latin1('\x1b$BF|K\\\x1b(B')).text).toBe('日本');
});
