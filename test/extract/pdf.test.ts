import { expect, test } from 'vitest';
import { inReadingOrder } from '../../src/extract/pdf/text.js';
import { SCAN, latin1, pdf, shown } from '../support/documents.js';
import { missing, reading } from '../support/reading.js';

const read = reading();
const PROSE = shown(...Array(8).fill('The growth of the literature is measured in each year.'));

test('every page is read, with hyphens, accents and note numbers as a reader takes them', async () => {
  const document = await read(
    pdf([shown('On infor-', 'metrics and webometrics12', '3See d\xb4etente'), shown('Last page')]),
  );
  expect(document).toMatchObject({ type: 'pdf', reader: 'pdfium' });
  expect(document.shortfall).toBeUndefined();
  expect(missing(document, ['on informetrics and webometrics', 'see détente', 'last page'])).toEqual([]);
});

test('a ligature that the font does not name still matches', async () => {
  const document = await read(pdf([shown('practical di#culties remain')], { letters: { 23: '0000' } }));
  expect(missing(document, ['practical difficulties remain', 'diculties', 'dizzculties'])).toEqual([
    'diculties',
    'dizzculties',
  ]);
});

test('comments are read', async () => {
  const page = '/Annots [<< /Type /Annot /Subtype /FreeText /Rect [0 0 99 99] /Contents (typed on top) >>]';
  expect((await read(pdf([PROSE], { page }))).text).toContain('typed on top');
});

test.each([
  ['a scan', [SCAN], 'textless'],
  ['a scan with a stamp on each page', [SCAN + ' ' + shown('Downloaded from the library on Monday')], 'textless'],
  ['a scanned page among others', [PROSE, SCAN], 'partly-read'],
  ['a scan with a text layer', [`${SCAN} ${PROSE}`], undefined],
  ['a blank page among others', [PROSE, '', PROSE], undefined],
  ['a book with a picture for a cover', [SCAN, ...Array(12).fill(PROSE)], undefined],
])('%s', async (_, pages, shortfall) => expect((await read(pdf(pages))).shortfall).toBe(shortfall));

test('a font that hides its letters leaves the text in doubt', async () => {
  const letters = { 61: 'E001', 62: 'E002', 63: 'E003' };
  const document = await read(
    pdf([PROSE.replace(/[abc]/g, 'e'), shown(...Array(5).fill('abc cab bac abc cab'))], { letters }),
  );
  expect(document).toMatchObject({
    shortfall: 'partly-read',
    shortfallDetail: 'fonts hide the letters on 1 of 2 pages',
  });
});

test('so does one heading in such a font', async () => {
  const letters = Object.fromEntries(Array.from({ length: 9 }, (_, i) => [`3${i}`, `E00${i}`]));
  expect((await read(pdf([`${PROSE} ${shown('0123 456780 12')}`], { letters }))).shortfall).toBe('partly-read');
});

test.each([
  ['XeTeX 0.99', 'partly-read'],
  ['LibreOffice', undefined],
])('Arabic from %s has the shortfall %s', async (producer, shortfall) => {
  const options = { letters: { 31: '0639', 32: '0644', 33: '0645' }, trailer: '/Info 7 0 R' };
  const file = pdf([`${PROSE} ${shown('123')}`], { ...options, objects: [`<< /Producer (${producer}) >>`] });
  expect((await read(file)).shortfall).toBe(shortfall);
});

test('a file that needs a password is encrypted', async () => {
  const key = `<${'ab'.repeat(32)}>`;
  const trailer = `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`;
  expect(await read(pdf([PROSE], { trailer }))).toMatchObject({ type: 'pdf', text: '', shortfall: 'encrypted' });
});

test('a file that is cut short or corrupt is damaged', async () => {
  const whole = pdf([PROSE, shown('Second page of the same file')]);
  expect((await read(whole.subarray(0, whole.length / 2))).shortfall).toBe('damaged');
  const at = whole.lastIndexOf('\nstream') + 20;
  const corrupt = await read(Buffer.from(whole).fill(0x55, at, at + 10));
  expect(corrupt.shortfall).toBe('damaged');
  expect(corrupt.text).toContain('growth');
});

test('pdf-parse reads a file that PDFium refuses', async () => {
  const headless = Buffer.concat([latin1(' '.repeat(1500)), pdf([shown('Found by the second reader')])]);
  expect(await read(headless)).toMatchObject({ reader: 'pdf-parse', text: 'Found by the second reader' });
});

test('right-to-left text that is stored as drawn is turned round', () => {
  expect(inReadingOrder('2006 ةيبرع ةرقف')).toBe('2006 فقرة عربية');
  expect(inReadingOrder('שלום עולם')).toBe('שלום עולם');
});
