import { InputError } from '../../system/errors.js';

export const hasTerminal = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

export const noTerminal = (missing: readonly string[], example: string): InputError =>
  new InputError(
    `There is no terminal to ask on, so give ${missing.join(' and ')}.`,
    `For example: topictrail ${example}`,
  );
