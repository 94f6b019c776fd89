import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Tools } from '../context.js';
import { runProgram } from '../isolation/run-program.js';

// prettier-ignore
const ARGS = [
  '-q', '-dSAFER', '-dBATCH', '-dNOPAUSE', '-K1000000', '-sstdout=%stderr', '-sDEVICE=pdfwrite', '-dEPSCrop',
  '-dCompressPages=false', '-dCompressFonts=false', '-dAutoRotatePages=/None', '-sOutputFile=-', '-',
];

async function convert(command: string, input: Buffer): Promise<Buffer> {
  // Even in safe mode a program may read and write the folder for temporary files, so it gets an empty one.
  const folder = await mkdtemp(join(tmpdir(), 'topictrail-'));
  try {
    const env = { TMPDIR: folder, TEMP: folder, TMP: folder };
    return (await runProgram({ command, args: ARGS, input, seconds: 30, env })).output;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/**
 * The text of the PDF that Ghostscript makes of a program, where it is installed. Its own text device loses word gaps.
 */
export async function ghostscriptText(
  program: Buffer,
  { ghostscript = [], ocr }: Tools,
): Promise<{ text: string; reader: string } | undefined> {
  for (const command of ghostscript) {
    const output = await convert(command, program);
    if (output.length === 0) continue;
    const { readWithPdfium } = await import('../pdf/first-reader.js');
    const result = await readWithPdfium(output, ocr);
    return { text: result.text, reader: (result.reader ?? '').replace('pdfium', 'ghostscript') };
  }
  return undefined;
}
