import { InvalidArgumentError, Option, type Command } from 'commander';
import { FORMAT_NAMES } from '../sheets/writers/catalog.js';
import { DAY, DURATION, parseDuration } from '../system/duration.js';

/** A parser for a flag whose value is a number. */
export const numberFlag =
  (advice: string, accepts: (value: number) => boolean) =>
  (text: string): number => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (Number.isFinite(value) && accepts(value)) return value;
    throw new InvalidArgumentError(advice);
  };

export const count = numberFlag(
  'Write a whole number, 1 or more.',
  (value) => Number.isInteger(value) && value > 0 && value < 1e9,
);

export const port = numberFlag(
  'Write a number from 0 to 65535.',
  (value) => Number.isInteger(value) && value >= 0 && value < 65_536,
);

export function days(text: string): number {
  const value = DURATION.test(text) ? parseDuration(text) / DAY : NaN;
  if (value <= 1e9) return value;
  throw new InvalidArgumentError('Write a number and a unit (ms, s, m, h or d), such as 7d.');
}

/** The flags of a command that writes a table. */
export const withOutputFlags = (command: Command): Command =>
  command
    .addOption(new Option('--format <format>', "the default is --out's extension, or csv").choices(FORMAT_NAMES))
    .option('--out <file>', 'write to this file (default: standard output)');
