import { errorMessage } from '../system/errors.js';
import type { Shortfall } from '../model/shortfalls.js';
import type { Reading } from './reader.js';

export type Lack = Pick<Reading, 'shortfall' | 'shortfallDetail'>;

export const lack = (shortfall: Shortfall, shortfallDetail?: string): Lack => ({ shortfall, shortfallDetail });

export const HOLED = lack('damaged', 'part of it is blank');

/** Thrown where a reader cannot go on, and knows why. Any other error means that the file is damaged. */
export class Unreadable extends Error {
  constructor(
    readonly shortfall: Shortfall,
    detail = '',
  ) {
    super(detail);
  }
}

export const lackFrom = (error: unknown): Lack =>
  lack(error instanceof Unreadable ? error.shortfall : 'damaged', errorMessage(error).slice(0, 200) || undefined);

/** Several texts as one, which is whole only if each of them is. */
export function joined(parts: readonly Reading[]): Reading {
  const short = parts.find(({ shortfall }) => shortfall);
  return {
    text: parts
      .map(({ text }) => text)
      .filter(Boolean)
      .join('\n'),
    ...(short?.shortfall && lack(short.shortfall, short.shortfallDetail)),
  };
}
