import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { replaceFile } from '../system/atomic-file.js';
import { InputError, errorCode } from '../system/errors.js';
import { decodeSaved } from './saved-text.js';

export const dotEnvFile = (dir: string): string => join(dir, '.env');

function linesOf(file: string): string[] {
  try {
    const text = decodeSaved(readFileSync(file)).trimEnd();
    return text === '' ? [] : text.split(/\r\n?|\n/);
  } catch (error) {
    // Python's tools often call a folder `.env`.
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'EISDIR') return [];
    throw error;
  }
}

/** A line at a time, since Node 20 takes a stray line for the start of the next name. */
function settingIn(line: string): [string, string] | undefined {
  const [, name, written] = /^\s*(?:export\s+|set\s+)?(\w+)\s*=(.*)$/s.exec(line) ?? [];
  if (name === undefined || written === undefined) return undefined;
  const { value = '' } = parseEnv(`value=${written.trim().replace(/^[“‘](.*)[”’]$/, "'$1'")}`) as { value?: string };
  return [name, value];
}

/** The settings in a workspace's `.env`, if it has one. */
export const readDotEnv = (dir: string): Record<string, string> =>
  Object.fromEntries(
    linesOf(dotEnvFile(dir)).flatMap((line) => [settingIn(line)].filter((pair) => pair !== undefined)),
  );

/** The line that gives a variable this value. */
export function dotEnvLine(name: string, value: string): string {
  const quotes = /^[\w@%+:,./-]*$/.test(value) ? [''] : ["'", '`', '"'];
  const lines = /\p{Cc}/u.test(value) ? [] : quotes.map((quote) => `${name}=${quote}${value}${quote}`);
  const line = lines.find((each) => settingIn(each)?.[1] === value);
  if (line !== undefined) return line;
  throw new InputError(
    `The value of ${name} cannot be kept in .env.`,
    'It holds a line break, or every kind of quote.',
  );
}

/** Adds names to the workspace's `.gitignore`, before there is a repository if need be. */
export function ignoreInGit(dir: string, name: string): void {
  const file = join(dir, '.gitignore');
  const lines = linesOf(file);
  if (!lines.some((line) => line.trim().replace(/^\//, '') === name))
    replaceFile(file, [...lines, name, ''].join('\n'));
}

/** Sets variables in `.env` and keeps its other lines. Only its owner can read it, and git ignores it. */
export function saveToDotEnv(dir: string, values: Readonly<Record<string, string>>): void {
  const added = Object.entries(values).map(([name, value]) => dotEnvLine(name, value));
  if (added.length === 0) return;
  const file = existsSync(dotEnvFile(dir)) ? realpathSync(dotEnvFile(dir)) : dotEnvFile(dir);
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`${file} is a folder, so no key can be saved there.`, 'Rename it, or use another workspace.');
  }
  const kept = linesOf(file).filter((line) => !Object.hasOwn(values, settingIn(line)?.[0] ?? ''));
  ignoreInGit(dir, '.env');
  replaceFile(file, [...kept, ...added, ''].join('\n'), 0o600);
}
