import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { InputError } from '../model/errors.js';

/** A program of the user's that adds to what we can read. */
export interface Program {
  readonly command: string;
  readonly version: string;
}

export interface Programs {
  readonly ghostscript?: Program;
  readonly tesseract?: Program & { readonly languages: readonly string[] };
}

async function outputOf(command: string, flag: string): Promise<string | undefined> {
  try {
    const { stdout, stderr } = await promisify(execFile)(command, [flag], { timeout: 60_000, windowsHide: true });
    return stdout || stderr;
  } catch {
    return undefined;
  }
}

/** The program that a variable names, or else the first of its usual commands that runs. `off` disables it. */
async function find(variable: string, commands: readonly string[]): Promise<Program | undefined> {
  const chosen = process.env[variable];
  if (chosen === 'off') return undefined;
  for (const command of chosen ? [chosen] : commands) {
    const version = /\d+(?:\.\d+)+/.exec((await outputOf(command, '--version')) ?? '')?.[0];
    if (version) return { command, version };
  }
  return undefined;
}

export const findGhostscript = (): Promise<Program | undefined> =>
  find('TOPICTRAIL_GHOSTSCRIPT', process.platform === 'win32' ? ['gswin64c', 'gswin32c'] : ['gs']);

export async function findTesseract(): Promise<Programs['tesseract']> {
  const program = await find('TOPICTRAIL_TESSERACT', ['tesseract']);
  if (!program) return undefined;
  const listing = (await outputOf(program.command, '--list-langs')) ?? '';
  return { ...program, languages: listing.split(/\r?\n/).filter((line) => /^[\w/-]+$/.test(line) && line !== 'osd') };
}

/** Which of the optional programs are installed. */
export async function findPrograms(): Promise<Programs> {
  const [ghostscript, tesseract] = await Promise.all([findGhostscript(), findTesseract()]);
  return { ghostscript, tesseract };
}

/** Throws unless OCR in these languages can be done here. Call it before any work, so that no scan is passed over. */
export async function requireOcr(languages: string): Promise<void> {
  const tesseract = await findTesseract();
  if (!tesseract) {
    throw new InputError(
      'OCR is switched on, but Tesseract is not installed.',
      'Install it (apt install tesseract-ocr, brew install tesseract), set TOPICTRAIL_TESSERACT to its path, or switch OCR off.',
    );
  }
  const missing = languages.split('+').find((language) => !tesseract.languages.includes(language));
  if (missing === undefined) return;
  throw new InputError(
    `Tesseract has no data for the language "${missing}".`,
    `Install that data, or choose from: ${tesseract.languages.join(', ')}. Join several with "+".`,
  );
}
