import { runProgram } from '../isolation/run-program.js';
import { commandsFor } from '../programs.js';

// prettier-ignore
const ARGS = [
  '-q', '-dSAFER', '-dBATCH', '-dNOPAUSE', '-K1000000', '-sstdout=%stderr', '-sDEVICE=pdfwrite', '-dEPSCrop',
  '-dCompressPages=false', '-dCompressFonts=false', '-dAutoRotatePages=/None', '-sOutputFile=-', '-',
];

/** The text of the PDF that Ghostscript makes of a program, where it is installed. Its own text device loses word gaps. */
export async function ghostscriptText(
  program: Buffer,
  ocr?: string,
): Promise<{ text: string; reader: string } | undefined> {
  for (const command of commandsFor('ghostscript')) {
    const { output } = await runProgram({ command, args: ARGS, input: program, seconds: 30 });
    if (output.length === 0) continue;
    const { readWithPdfium } = await import('../pdf/first-reader.js');
    const result = await readWithPdfium(output, ocr).catch(() => undefined);
    return result && { text: result.text, reader: (result.reader ?? '').replace('pdfium', 'ghostscript') };
  }
  return undefined;
}
