import { appendFileSync, existsSync, mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { replaceFile } from '../system/atomic-file.js';
import { InputError, errorCode } from '../system/errors.js';
import { LOST_LETTER, settingsText } from '../system/saved-text.js';

export const dotEnvFile = (dir: string): string => join(dir, '.env');

function linesOf(file: string): string[] {
  try {
    const text = settingsText(readFileSync(file)).trimEnd();
    return text === '' ? [] : text.split(/\r\n?|\n/);
  } catch (error) {
    // Python's tools often call a folder `.env`.
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'EISDIR') return [];
    throw error;
  }
}

/** Windows users write `set` before a name, and word processors curl the quotes around a value. */
const asPlainLine = (line: string): string =>
  line.replace(/^\s*(?:set\s+)?(.*?)\s*=\s*/, '$1=').replace(/=[“‘](.*)[”’]\s*$/, "='$1'");

/** Each line is parsed alone. In a whole file, Node 20 joins a stray line, or one with an open quote, to the next. */
const settingIn = (line: string): Record<string, string> => parseEnv(asPlainLine(line)) as Record<string, string>;

const notUnicode = (what: string): InputError =>
  new InputError(`.env is not in UTF-8, so ${what}.`, 'Save it with the encoding UTF-8.');

/** The settings in a workspace's `.env`, if it has one. */
export function readDotEnv(dir: string): Record<string, string> {
  const settings = linesOf(dotEnvFile(dir)).flatMap((line) => Object.entries(settingIn(line)));
  const unclear = settings.find(([, value]) => value.includes(LOST_LETTER));
  if (unclear) throw notUnicode(`the value of ${unclear[0]} cannot be read with certainty`);
  return Object.fromEntries(settings);
}

/** The line that gives a variable this value. */
export function dotEnvLine(name: string, value: string): string {
  const quotes = /^[\w@%+:,./-]*$/.test(value) ? [''] : ["'", '`', '"'];
  const lines = /\p{Cc}/u.test(value) ? [] : quotes.map((quote) => `${name}=${quote}${value}${quote}`);
  const line = lines.find((each) => settingIn(each)[name] === value);
  if (line !== undefined) return line;
  throw new InputError(
    `The value of ${name} cannot be kept in .env.`,
    'It holds a line break, or every kind of quote.',
  );
}

/** Adds a name to the workspace's `.gitignore`, before there is a repository if need be. */
export function ignoreInGit(dir: string, name: string): void {
  const file = join(dir, '.gitignore');
  const lines = linesOf(file);
  if (lines.some((line) => line.trim().replace(/^\//, '') === name)) return;
  // The file is only added to, so that its other lines stay as they are in any encoding.
  const isLineOpen = lines.length > 0 && !readFileSync(file, 'latin1').endsWith('\n');
  mkdirSync(dir, { recursive: true });
  appendFileSync(file, `${isLineOpen ? '\n' : ''}${name}\n`);
}

/** Sets variables in `.env` and keeps its other lines. Only its owner can read it, and git ignores it. */
export function saveToDotEnv(dir: string, values: Readonly<Record<string, string>>): void {
  const added = Object.entries(values).map(([name, value]) => dotEnvLine(name, value));
  if (added.length === 0) return;
  const file = existsSync(dotEnvFile(dir)) ? realpathSync(dotEnvFile(dir)) : dotEnvFile(dir);
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`${file} is a folder, so no key can be saved there.`, 'Rename it, or use another workspace.');
  }
  const isReplaced = (line: string): boolean => Object.keys(settingIn(line)).some((name) => name in values);
  const kept = linesOf(file).filter((line) => !isReplaced(line));
  if (kept.some((line) => line.includes(LOST_LETTER))) throw notUnicode('its other lines cannot be kept');
  ignoreInGit(dir, '.env');
  replaceFile(file, [...kept, ...added, ''].join('\n'), 0o600);
}
