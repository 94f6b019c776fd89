import { buffer } from 'node:stream/consumers';
import * as xlsx from '@e965/xlsx';
import { parse } from 'csv-parse/sync';
import { parquetReadObjects } from 'hyparquet';
import { expect, test } from 'vitest';
import { column, type Row } from '../../src/analysis/tables/table.js';
import * as csv from '../../src/sheets/writers/csv.js';
import * as parquet from '../../src/sheets/writers/parquet.js';
import * as excel from '../../src/sheets/writers/xlsx.js';

const columns = [
  column('text', 'string', ''),
  column('count', 'integer', ''),
  column('share', 'number', ''),
  column('done', 'boolean', ''),
  column('time', 'datetime', ''),
];
const TIME = '2024-03-04T10:15:30.000Z';
const NOTHING = { text: null, count: null, share: null, done: null, time: null };
const ROWS = [
  { text: '=1+1', count: 3, share: -0.25, done: true, time: TIME },
  { ...NOTHING, text: ' <a> & "b",\n蜂 \x07 _x0041_', done: false },
];

async function* each(batches: Row[][]) {
  yield* batches;
}
const sheet = (...batches: Row[][]) => ({ name: 'test', columns, batches: each(batches) });
const numbered = (from: number, length: number) => Array.from({ length }, (_, n) => ({ ...NOTHING, count: from + n }));

async function fromParquet(...batches: Row[][]) {
  return parquetReadObjects({ file: new Uint8Array(await buffer(parquet.encode(sheet(...batches)))).buffer });
}

test('CSV escapes text that looks like a formula, but not a negative number', async () => {
  expect(parse(await buffer(csv.encode(sheet(ROWS))), { from: 2 })).toEqual([
    ["'=1+1", '3', '-0.25', 'true', TIME],
    [ROWS[1]!.text, '', '', 'false', ''],
  ]);
});

test('XLSX keeps the type of each cell, and holds no formula', async () => {
  const book = xlsx.read(await buffer(excel.encode(sheet(ROWS))), { cellDates: true, UTC: true });
  const rows = xlsx.utils.sheet_to_json(book.Sheets.test!, { defval: null, UTC: true });
  expect(rows).toEqual([{ ...ROWS[0], time: new Date(TIME) }, ROWS[1]]);
  expect(book.Sheets.test!.A2).not.toHaveProperty('f');
});

test('XLSX refuses more rows than its limit, and names the other formats', async () => {
  await excel.workbookOf([sheet(numbered(0, 3))], 3);
  await expect(excel.workbookOf([sheet(numbered(0, 3), numbered(3, 1))], 3)).rejects.toMatchObject({
    message: '"test" is too long for xlsx, which takes 3 rows.',
    advice: expect.stringContaining('csv'),
  });
});

test('XLSX refuses a cell that a spreadsheet would cut', async () => {
  const long = [{ ...NOTHING, text: 'x'.repeat(32_768) }];
  await expect(buffer(excel.encode(sheet(long)))).rejects.toThrow('column "text" has 32,768 characters');
});

test('Parquet keeps the type of each cell', async () => {
  expect(await fromParquet(ROWS)).toEqual([{ ...ROWS[0], count: 3n, time: new Date(TIME) }, ROWS[1]]);
  expect(await fromParquet()).toEqual([]);
});

test('Parquet goes on across row groups', async () => {
  const rows = await fromParquet(numbered(0, 50_000), numbered(50_000, 5));
  expect(rows).toHaveLength(50_005);
  expect(rows.every(({ count }, n) => count === BigInt(n))).toBe(true);
});
