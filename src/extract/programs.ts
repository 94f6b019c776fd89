import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { InputError } from '../system/errors.js';
import type { Environment } from '../system/secrets.js';

/** A program of the user's that adds to what we can read. */
export interface InstalledProgram {
  readonly command: string;
  readonly version: string;
}

export interface Programs {
  readonly ghostscript?: InstalledProgram;
  readonly tesseract?: InstalledProgram & { readonly languages: readonly string[] };
}

/** How to read pictures: the command that starts Tesseract, and its languages, such as `eng+deu`. */
export interface Ocr {
  readonly command: string;
  readonly languages: string;
}

async function outputOf(command: string, flag: string): Promise<string | undefined> {
  try {
    const { stdout, stderr } = await promisify(execFile)(command, [flag], { timeout: 60_000, windowsHide: true });
    return stdout || stderr;
  } catch {
    return undefined;
  }
}

/** The commands that may start a program. A variable such as TOPICTRAIL_TESSERACT can name another, or be `off`. */
export function commandsFor(program: keyof Programs, env: Environment): string[] {
  const chosen = env[`TOPICTRAIL_${program.toUpperCase()}`];
  if (chosen) return chosen === 'off' ? [] : [chosen];
  if (program === 'tesseract') return ['tesseract'];
  return process.platform === 'win32' ? ['gswin64c', 'gswin32c'] : ['gs'];
}

async function find(program: keyof Programs, env: Environment): Promise<InstalledProgram | undefined> {
  for (const command of commandsFor(program, env)) {
    const version = /\d+(?:\.\d+)+/.exec((await outputOf(command, '--version')) ?? '')?.[0];
    if (version) return { command, version };
  }
  return undefined;
}

async function findTesseract(env: Environment): Promise<Programs['tesseract']> {
  const program = await find('tesseract', env);
  if (!program) return undefined;
  const listing = (await outputOf(program.command, '--list-langs')) ?? '';
  return { ...program, languages: listing.split(/\r?\n/).filter((line) => /^[\w/-]+$/.test(line) && line !== 'osd') };
}

/** Which of the optional programs are installed. */
export async function findPrograms(env: Environment): Promise<Programs> {
  const [ghostscript, tesseract] = await Promise.all([find('ghostscript', env), findTesseract(env)]);
  return { ghostscript, tesseract };
}

/** Throws unless OCR in these languages can be done here. Call it before any work, so that no scan is skipped. */
export async function requireOcr(languages: string, env: Environment): Promise<void> {
  const tesseract = await findTesseract(env);
  if (!tesseract) {
    throw new InputError(
      'OCR is switched on, but Tesseract is not installed.',
      'Install it (apt install tesseract-ocr, brew install tesseract), set TOPICTRAIL_TESSERACT to its path, ' +
        'or switch OCR off.',
    );
  }
  const missing = languages.split('+').find((language) => !tesseract.languages.includes(language));
  if (missing === undefined) return;
  throw new InputError(
    `Tesseract has no data for the language "${missing}".`,
    `Install that data, or choose from: ${tesseract.languages.join(', ')}. Join several with "+".`,
  );
}
