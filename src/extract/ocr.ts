import { runProgram } from './isolation/run-program.js';
import type { Ocr } from './programs.js';
import { shortfallOf } from './shortfall.js';

/** OCR misreads words, so it can prove a match but never an absence. */
export const READ_BY_OCR = shortfallOf('partly-read', 'OCR can miss words');

/** The text that Tesseract finds in a picture, or nothing if it failed. */
export async function recognise(picture: Uint8Array, { command, languages }: Ocr): Promise<string | undefined> {
  const { ok, output } = await runProgram({
    command,
    args: ['stdin', 'stdout', '-l', languages],
    input: picture,
    seconds: 300,
    // The pool already uses the cores, and Tesseract's threads then slow each other down.
    env: { OMP_THREAD_LIMIT: '1' },
  });
  return ok ? output.toString().trim() : undefined;
}
