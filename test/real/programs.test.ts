import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findPrograms, requireOcr } from '../../src/extract/programs.js';
import { cli, jsonLines, scratch } from '../support/cli.js';
import { pdf, shown } from '../support/documents.js';
import { missing, reading } from '../support/reading.js';

const [read, readWithOcr] = [reading(), reading({ ocr: 'eng' })];

test('Ghostscript and Tesseract are found', async () => {
  expect(await findPrograms(process.env)).toMatchObject({
    ghostscript: { version: expect.stringMatching(/^\d+\./) },
    tesseract: { languages: expect.arrayContaining(['eng']) },
  });
  await expect(requireOcr('eng+xyz', process.env)).rejects.toThrow(/no data for the language "xyz"/);
});

describe('PostScript', () => {
  test('from groff is read without Ghostscript', async () => {
    const sentence = 'A difficult office workflow: We value informetrics, a way to measure the growth of knowledge.';
    const { ok, write } = cli(scratch(), { TOPICTRAIL_GHOSTSCRIPT: 'off' });
    write('a.ps', execFileSync('groff', ['-Tps'], { input: `.ll 1.6i\n${sentence}\n` }));
    const { stdout } = await ok('check', '--json', '--query', `"${sentence}"`, 'a.ps');
    expect(jsonLines(stdout)).toMatchObject([{ outcome: 'match', reader: 'postscript' }]);
  });

  test('gains from Ghostscript the text that only running it shows', async () => {
    const document = await read(`%!\n/Times-Roman 12 selectfont /p { 72 600 moveto (made by a procedure) show } def
      72 700 moveto (written out) show p showpage`);
    expect(document).toMatchObject({
      reader: 'postscript+ghostscript',
      text: 'written out\nmade by a procedure',
      shortfall: 'partly-read',
    });
  });

  test('cannot write a file', async () => {
    const target = join(scratch(), 'written');
    const document = await read(
      `%!\n/Times-Roman 12 selectfont 72 700 moveto (kept) show (${target}) (w) file closefile showpage`,
    );
    expect([document.text, existsSync(target)]).toEqual(['kept', false]);
  });
});

describe('OCR', () => {
  const input = pdf([shown('The growth of informetrics in the library', 'was measured in every year of the study.')]);

  test.each([
    ['pnggray', 'image', 'tesseract'],
    ['pdfimage8', 'pdf', 'pdfium+tesseract'],
  ])('reads a scan made by %s, but never claims all of it', async (device, type, reader) => {
    const scan = execFileSync('gs', ['-q', `-sDEVICE=${device}`, '-r200', '-o', '-', '-'], { input });
    expect(await read(scan)).toMatchObject({ type, shortfall: 'textless' });
    const document = await readWithOcr(scan);
    expect(document).toMatchObject({ type, reader, shortfall: 'partly-read' });
    expect(missing(document, ['growth of informetrics'])).toEqual([]);
  });
});
