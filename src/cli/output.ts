import { styleText } from 'node:util';
import { printable } from '../system/printable.js';

let quiet = false;

export function setQuiet(value: boolean): void {
  quiet = value;
}

export const isQuiet = (): boolean => quiet;

const harmless = (text: string): string => text.split('\n').map(printable).join('\n');

const coloured = (colour: 'red' | 'yellow', text: string): string =>
  process.stderr.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb'
    ? styleText(colour, text, { validateStream: false })
    : text;

/** Data, on standard output. Control characters from the Web never reach the terminal. */
export function print(text: string): void {
  process.stdout.write(`${harmless(text)}\n`);
}

/** One line of JSON on standard output. */
export function printJson(value: unknown): void {
  const escape = (control: string): string => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;
  process.stdout.write(`${JSON.stringify(value).replace(/[\x7f-\x9f]/g, escape)}\n`);
}

/** A message on standard error, unless `--quiet`. */
export function say(text: string): void {
  if (!quiet) process.stderr.write(`${harmless(text)}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`${coloured('yellow', 'warning:')} ${harmless(text)}\n`);
}

export function complain(text: string, advice?: string): void {
  process.stderr.write(`${coloured('red', 'error:')} ${harmless(advice ? `${text}\n${advice}` : text)}\n`);
}
