import { styleText } from 'node:util';
import { SECOND } from '../system/duration.js';
import type { TopictrailError } from '../system/errors.js';
import { printable, printableJson } from '../system/printable.js';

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
  process.stdout.write(`${printableJson(value)}\n`);
}

/** A message on standard error, unless `--quiet`. */
export function say(text: string): void {
  if (!quiet) process.stderr.write(`${harmless(text)}\n`);
}

/** An error's message, with its advice on the next line. */
export const withAdvice = ({ message, advice }: TopictrailError): string => `${message}\n${advice ?? ''}`;

export function warn(text: string): void {
  process.stderr.write(`${coloured('yellow', 'warning:')} ${harmless(text)}\n`);
}

export function complain(text: string, advice?: string): void {
  process.stderr.write(`${coloured('red', 'error:')} ${harmless(advice ? `${text}\n${advice}` : text)}\n`);
}

/** Says how a long job is going, no more than once in five seconds. A short job says nothing. */
export function everyFewSeconds(): (text: string) => void {
  let last = performance.now();
  return (text) => {
    if (performance.now() - last < 5 * SECOND) return;
    last = performance.now();
    say(text);
  };
}

/** Whether there is a person at a terminal, whom we can ask. */
export const hasTerminal = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

/** The width to which prose is wrapped. */
export const screenWidth = (): number => Math.max(40, Math.min(process.stderr.columns || 100, 100) - 1);

/** Text wrapped at spaces, beside `lead`, with its later lines indented to match. */
export function hanging(lead: string, text: string): string {
  const line = new RegExp(`(.{1,${Math.max(20, screenWidth() - lead.length)}}|\\S+)(?: +|$)`, 'gu');
  const lines = text.split('\n').flatMap((part) => [...part.matchAll(line)].map(([, kept]) => kept));
  return lead + lines.join(`\n${' '.repeat(lead.length)}`);
}

/** Rows with their columns lined up. */
export function aligned(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

/** Labels with their values beside them. A row with no value is left out. */
export function labelled(rows: readonly (readonly [string, string | undefined])[]): string {
  const given = rows.filter(([, value]) => value);
  const width = Math.max(...given.map(([label]) => label.length));
  return given.map(([label, value = '']) => hanging(`  ${label.padEnd(width)}  `, value)).join('\n');
}
