import { existsSync } from 'node:fs';
import * as xlsx from '@e965/xlsx';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { ArchiveWriter } from '../../src/archive/writer.js';
import { systemClock } from '../../src/system/clock.js';
import { writeRounds } from '../support/archive.js';
import { beesWorkspace } from '../support/exchange.js';

const CLEAN = `round,date,url,outcome,sources
2024,2024-03-14,http://a.example/café,match,alpha
2024,2024-03-14,http://a.example/2,match,alpha beta
2025,2025-04-03,http://a.example/café,no-match,
2025,2025-04-03,http://a.example/2,match,beta
`;

const FACTS = [
  '2024 2024-03-14T00:00:00.000Z http://a.example/2 trel alpha beta',
  '2024 2024-03-14T00:00:00.000Z http://a.example/caf%C3%A9 trel alpha',
  '2025 2025-04-03T00:00:00.000Z http://a.example/2 trel beta',
  '2025 2025-04-03T00:00:00.000Z http://a.example/caf%C3%A9 disappeared',
];

const factsOf = (space: ReturnType<typeof beesWorkspace>) => space.lines('observations', 'round date url fate sources');
const cells = (text: string) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => line.split(','));
const joined = (rows: string[][], separator = ',') => rows.map((row) => row.join(separator)).join('\n');
const dated = (first: string, second: string) => CLEAN.replaceAll('2024-03-14', first).replaceAll('2025-04-03', second);

function workbook(bookType: xlsx.BookType) {
  const book = xlsx.utils.book_new();
  xlsx.utils.book_append_sheet(book, xlsx.utils.aoa_to_sheet([['Notes on the study']]), 'Notes');
  const [header = [], ...rows] = cells(CLEAN);
  const typed = rows.map(([round, date, ...rest]) => [Number(round), new Date(date!), ...rest]);
  for (const part of [typed.slice(0, 2), typed.slice(2)]) {
    xlsx.utils.book_append_sheet(book, xlsx.utils.aoa_to_sheet([['Bees'], [], header, ...part], { UTC: true }));
  }
  return xlsx.write(book, { type: 'buffer', bookType });
}

test.each(
  Object.entries({
    'a clean file': CLEAN,
    'a byte-order mark and CRLF': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
    'old Mac line ends': CLEAN.replaceAll('\n', '\r'),
    'semicolons in Windows-1252': iconv.encode(`sep=;\n${CLEAN.replaceAll(',', ';')}`, 'windows-1252'),
    'tabs in UTF-16': iconv.encode(CLEAN.replaceAll(',', '\t'), 'utf-16be', { addBOM: true }),
    'columns lined up with spaces': CLEAN.replaceAll(',', '   '),
    'a Markdown table': `|${joined(cells(CLEAN), ' | ').replaceAll('\n', '|\n|').replace('\n', '\n|---|---|\n')}|`,
    'titles and empty rows': `URL study, by year\n,,,\n${CLEAN.replace('\n2025', '\n,,,\n  \n2025')}\n\n`,
    'quotes and stray spaces': joined(cells(CLEAN).map((row) => row.map((cell) => ` " ${cell}\u00a0" `))),
    'other capitals and order': joined(cells(CLEAN.replace('url,outcome', 'URL,Outcome')).map((r) => r.reverse())),
    'other spellings of values': CLEAN.replace('no-match,', 'No Match,NA').replace('alpha beta', 'Alpha; beta'),
    'no scheme, and separate accents': CLEAN.replaceAll('http://', '').normalize('NFD'),
    'a row for each source': CLEAN.replace('alpha beta', 'alpha\n2024,,http://a.example/2#top,match,beta'),
    'years as numbers': CLEAN.replace('2024,', '２０２４,').replace('2025,', '2025.0,').replace('2025,', '2.025E+03,'),
    'two files joined': CLEAN + CLEAN,
    'the day first': dated('14/03/2024', '03/04/2025'),
    'the month first': dated('3/14/24', '4/3/25'),
    'named months': dated('"March 14th, 2024"', '3 Apr 2025'),
    "a spreadsheet's day numbers": dated('45365', '45750'),
    XLSX: workbook('xlsx'),
    XLS: workbook('biff8'),
    ODS: workbook('ods'),
  }),
)('reads a history saved with %s', async (_, content) => {
  const space = beesWorkspace();
  await space.import(content);
  expect(await factsOf(space)).toEqual(FACTS);
});

describe('stores nothing, and names the row and the cause', () => {
  test.each(
    [
      [CLEAN.replace('no-match', 'perhaps'), /row 4: its outcome cannot be "perhaps"/],
      [CLEAN.replace('http://a.example/2', 'ftp://a.example/2'), /row 3: "ftp:.*not an http/],
      [CLEAN.replace('2025,', ','), /row 4: its round is empty/],
      [CLEAN.replace('/2,', '/2,3,'), /row 3: it has 6 cells, and the header has 5/],
      [CLEAN.replace('alpha beta', '"alpha'), /row 3: a quotation mark is never closed/],
      [CLEAN.replace('outcome', 'outcmoe'), /has no column "outcome"/],
      [
        `${CLEAN}2024,,a.example/2,inaccessible,`,
        /row 6: .* "inaccessible" in the round "2024", but row 3 gives "match"/,
      ],
      [`${CLEAN}2024,2024-09-01,a.example/3,match,`, /row 6: it dates the round "2024" 2024-09-01, but row 2/],
      [dated('03/04/2024', '03/04/2025'), /row 2: in "03\/04\/2024" either the day or the month/],
      [dated('14/03/2024', '04/13/2025'), /row 4: "04\/13\/2025" is no date when read in the order of "14\/03\/2024"/],
      [dated('2024-02-30', '2025'), /row 2: "2024-02-30" is not a date/],
      ['round,url,outcome\nfirst,a.example,match', /row 2: the round "first" has no date/],
      ['round,url,outcome\n', /no row under the header/],
      ['', /has no header, or is empty/],
    ].map(([content, message]) => [message as RegExp, content as string] as const),
  )('%s', async (message, content) => {
    const space = beesWorkspace();
    await expect(space.import(content)).rejects.toThrow(message);
    expect(await space.rows('growth')).toEqual([]);
    await space.import(CLEAN);
    expect(await factsOf(space)).toEqual(FACTS);
  });
});

test('makes no archive for a file with a bad value', async () => {
  const space = beesWorkspace();
  expect(await space.run('import', 'bees', space.write('in.csv', `${CLEAN}x`))).toMatchObject({ code: 2 });
  expect(existsSync(space.archive)).toBe(false);
});

test('is told the order of an ambiguous date', async () => {
  const space = beesWorkspace();
  await space.import('round,url,outcome\n03/04/2025,a.example,match', { dates: 'month-first' });
  expect(await space.lines('observations', 'round date')).toEqual(['03/04/2025 2025-03-04T00:00:00.000Z']);
});

test('takes one round from a label', async () => {
  const space = beesWorkspace();
  await space.import('url,outcome\na.example,match', { label: '2019-06' });
  expect(await space.lines('observations', 'round date')).toEqual(['2019-06 2019-06-01T00:00:00.000Z']);
});

test('adds nothing the second time, and refuses to change what is stored', async () => {
  const space = beesWorkspace();
  await space.import(CLEAN);
  expect((await space.import(CLEAN)).rounds).toMatchObject([{ added: 0 }, { added: 0 }]);
  await expect(space.import(CLEAN.replace('no-match', 'match'))).rejects.toThrow(/row 4: .*archive has "no-match"/);
  expect(await factsOf(space)).toEqual(FACTS);
});

test('adds nothing to a collected round', async () => {
  const space = beesWorkspace();
  writeRounds(space.archive, [{ label: '2024', urls: { 'http://a.example/': {} } }], { query: 'bees', match: 'words' });
  expect((await space.import(await space.exported('observations', 'csv'))).rounds).toMatchObject([{ added: 0 }]);
  await expect(space.import('round,url,outcome\n2024,b.example,match')).rejects.toThrow(/archive has "none"/);
});

test('refuses a topic whose query has changed', async () => {
  const space = beesWorkspace();
  await space.import(CLEAN);
  space.topic('bees', { query: 'wasps', sources: [] });
  await expect(space.import('round,url,outcome\n2020,a.example,match')).rejects.toThrow(/query .* has changed/);
});

test('imports only what comes before an open round', async () => {
  const space = beesWorkspace();
  const archive = ArchiveWriter.open(space.archive, systemClock);
  archive.commit(() => archive.startRound({ label: 'now', date: Date.UTC(2025, 0), origin: 'collected', topic: {} }));
  archive.close();
  await expect(space.import(CLEAN)).rejects.toThrow(/"now" is unfinished, and "2025"/);
  await space.import('round,url,outcome\n2020,a.example,match');
  expect(await space.lines('observations', 'round')).toEqual(['2020']);
});

test("gives a source's former name to the source", async () => {
  const space = beesWorkspace({ sources: [{ type: 'list', name: 'mine', formerNames: ['old'], urls: ['a.example'] }] });
  await space.import('round,url,outcome,sources\n2020,a.example,match,old');
  expect(await space.lines('coverage', 'source status')).toEqual(['mine retrieved']);
});
