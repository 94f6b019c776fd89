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
  ['ranked.csv', `#,Title,URL\n#1,First,"${A}"\n#2,Second,${B}\n`],
  ['hashtags.csv', `# saved on Monday\nTitle,URL\n#bees on film,"${A}"\n# of hives,${B}\n`],
  ['hashtags.tsv', `#bees\t${A}\n# of hives\t${B}\n#http://c.example/\tgone\n`],
  ['ranked.txt', `#1 ${A}\n#bees and #wasps ${B}\n#http://c.example/\n# see http://c.example/\n#todo\n`],
  ['titled-links.csv', `Links,"${A}"\nWebsite,${B}\n`],
  ['BMJ.txt', `BMJ links\n${A}\n${B}\n`],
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
  [`Title\tURL\n"Bees\t${A}\nand wasps"\t${B}\n`, 'row 2: a quotation mark joins it to the rows after it'],
  [`Title,URL\n#bees, wasps,${B}\n`, 'row 2: "wasps" is not an http'],
  ['Nothing yet\n', 'list.txt lists no URL.'],
  ['%PDF-1.4', 'list.txt is not a table or a list.'],
])('refuses %j', (content, message) => {
  expect(() => read('list.txt', content)).toThrow(message);
});

test.each([
  ['são-joão', 'windows-1252'],
  ['crème', 'windows-1252'],
  ['пчёлы-и-пчеловодство-в-россии', 'windows-1251'],
  ['ミツバチの飼い方について', 'shift_jis'],
  ['café', 'utf16le'],
  ['café', 'utf32le'],
] as const)('reads %s in %s', (word, charset) => {
  const url = `http://a.example/${word}`;
  expect(read('list.txt', iconv.encode(`${url}\r\n${B}\r\n`, charset))).toEqual([new URL(url).href, B]);
});

const NOTES = `# ${'x'.repeat(1000)}\r\n`.repeat(1100);

test.each(['utf8', 'windows-1252'] as const)('reads %s after a megabyte of ASCII', (charset) => {
  const content = iconv.encode(`${NOTES}http://a.example/año\r\n`, charset);
  expect(read('list.txt', content)).toEqual(['http://a.example/a%C3%B1o']);
});

test.each([
  ['windows-1251', `${NOTES}http://a.example/пчеловодство\r\n`],
  ['windows-1252', 'http://a.example/año\r\n'],
] as const)('refuses an address in %s where there is too little to tell its encoding by', (charset, text) => {
  const content = iconv.encode(text, charset);
  expect(() => read('list.txt', content)).toThrow(expect.objectContaining({ advice: expect.stringMatching('UTF-8') }));
});
