import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { PDFParse, PasswordException } from 'pdf-parse';
import { Unreadable } from '../shortfall.js';
import { tidy } from './text.js';

/** Without these maps, text in a Chinese, Japanese or Korean font is silently empty. */
function characterMaps(): string {
  const fromParser = createRequire(createRequire(import.meta.url).resolve('pdf-parse'));
  return `${join(dirname(fromParser.resolve('pdfjs-dist/package.json')), 'cmaps')}/`;
}

/** Each page's text by pdf-parse, which repairs some files that PDFium refuses. */
export async function readWithPdfParse(bytes: Uint8Array): Promise<string[]> {
  // It takes over the array that it is given.
  const data = new Uint8Array(bytes);
  const parser = new PDFParse({
    data,
    cMapUrl: characterMaps(),
    cMapPacked: true,
    isEvalSupported: false,
    verbosity: 0,
  });
  try {
    return (await parser.getText({ pageJoiner: '' })).pages.map(({ text }) => tidy(text));
  } catch (error) {
    throw error instanceof PasswordException ? new Unreadable('encrypted') : error;
  } finally {
    await parser.destroy();
  }
}
