import * as xlsx from '@e965/xlsx';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { readUrlList } from '../../src/sheets/url-list.js';
import { cli } from '../support/cli.js';

const [A, B] = ['http://a.example/1,2', 'http://www.b.example/x'];
const read = (name: string, content: string | Buffer) => readUrlList(cli().write(name, content), name);

function withHyperlinks() {
  const sheet = xlsx.utils.aoa_to_sheet([['Bee pages'], ['First'], ['Second']]);
  sheet.A2.l = { Target: A };
  sheet.A3.l = { Target: B };
  return xlsx.write(xlsx.utils.book_new(sheet), { type: 'buffer', bookType: 'xlsx' });
}

test.each([
  ['plain.txt', `${A}\n${B}\n${A}#again\n`],
  ['unquoted.csv', `${A}\n${B}`],
  ['notes.txt', `My list of 31.01.2024\r\n\r\n# first\r\n  ${A}  # seen\r\nwww.b.example/x\r\n`],
  ['bullets.md', `\`\`\`\n1. <${A}>\n- [The second](${B})\n\`\`\`\n`],
  ['titled.txt', `The first: ${A}\n${B} and the second\n`],
  ['one-line.txt', `${A}, ${B}`],
  [
    'header.csv',
    `Bee pages,,\nTitle,URL,Found at\nreport.pdf,"${A}",http://c.example\nx,www.b.example/x,\nno link,,\n`,
  ],
  ['headless.csv', `report.pdf;${A}\nSecond;${B}\n`],
  ['one-column.csv', `URL\n${A}\n${B}\n`],
  ['wide.tsv', Buffer.from(`\ufeff${A}\tFirst\n${B}\tSecond\n`, 'utf16le')],
  ['links.xlsx', withHyperlinks()],
])('reads %s', (name, content) => {
  expect(read(name, content)).toEqual([A, B]);
});

test('keeps commas that every URL happens to have', () => {
  expect(read('list.txt', `${A}\n${B},3\n`)).toEqual([A, `${B},3`]);
});

test.each([
  [`${A}\n\nhtp://b.example\n`, 'list.txt, row 3: "htp://b.example" is not an http or https address.'],
  [`ftp://b.example\n${A}\n`, 'list.txt, row 1:'],
  ['Nothing yet\n', 'list.txt lists no URL.'],
  ['%PDF-1.4', 'list.txt is not a table or a list.'],
])('refuses %j', (content, message) => {
  expect(() => read('list.txt', content)).toThrow(message);
});

test.each([
  ['año', 'windows-1252'],
  ['crème', 'windows-1252'],
  ['пчёлы-и-пчеловодство-в-россии', 'windows-1251'],
  ['ミツバチの飼い方について', 'shift_jis'],
] as const)('reads %s in %s, after more than a block of ASCII', (word, charset) => {
  const url = `http://a.example/${word}`;
  const content = `${`# ${'x'.repeat(1000)}\r\n`.repeat(1100)}${url}\r\n`;
  expect(read('list.txt', iconv.encode(content, charset))).toEqual([new URL(url).href]);
});
