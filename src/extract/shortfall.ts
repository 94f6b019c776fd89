import type { Shortfall, ShortfallReason } from '../model/document.js';
import { errorMessage } from '../system/errors.js';
import type { PartialExtraction } from './context.js';

export const shortfallOf = (shortfall: ShortfallReason, shortfallDetail?: string): Shortfall => ({
  shortfall,
  shortfallDetail,
});

export const PARTLY_BLANK = shortfallOf('damaged', 'part of it is blank');

/** Thrown where a reader cannot go on, and knows why. Any other error means that the file is damaged. */
export class Unreadable extends Error {
  constructor(
    readonly shortfall: ShortfallReason,
    detail = '',
  ) {
    super(detail);
  }
}

export const shortfallFrom = (error: unknown): Shortfall =>
  shortfallOf(
    error instanceof Unreadable ? error.shortfall : 'damaged',
    errorMessage(error).slice(0, 200) || undefined,
  );

/** Several texts as one, which is whole only if each of them is. */
export function joined(parts: readonly PartialExtraction[]): PartialExtraction {
  const short = parts.find(({ shortfall }) => shortfall);
  return {
    text: parts
      .map(({ text }) => text)
      .filter(Boolean)
      .join('\n'),
    ...(short?.shortfall && shortfallOf(short.shortfall, short.shortfallDetail)),
  };
}
