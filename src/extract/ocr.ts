import { runProgram } from './isolation/run-program.js';
import { commandsFor } from './programs.js';
import { lack } from './shortfall.js';

/** OCR misreads words, so it can prove a match but never an absence. */
export const READ_BY_OCR = lack('partly-read', 'OCR can miss words');

/** The text that Tesseract finds in a picture, or nothing if it failed. */
export async function recognise(picture: Uint8Array, languages: string): Promise<string | undefined> {
  const [command] = commandsFor('tesseract');
  if (!command) return undefined;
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
