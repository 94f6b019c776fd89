import { constants, type ZlibOptions } from 'node:zlib';
import { errorCode } from '../../system/errors.js';
import type { Budget } from '../context.js';
import { Unreadable } from '../shortfall.js';

type Inflater = (packed: Uint8Array, options: ZlibOptions) => Buffer;

export function spend(budget: Budget, bytes: number): void {
  budget.bytes -= bytes;
  if (budget.bytes < 0) throw new Unreadable('reader-limit', 'it unpacks to too many bytes');
  if (--budget.members < 0) throw new Unreadable('reader-limit', 'it holds too many files');
}

/** Unpacks within the budget. Data that ends early gives what there is of it, and is not `whole`. */
export function inflate(inflater: Inflater, packed: Uint8Array, budget: Budget): { bytes: Buffer; whole: boolean } {
  for (const finishFlush of [constants.Z_FINISH, constants.Z_SYNC_FLUSH]) {
    try {
      const bytes = inflater(packed, { finishFlush, maxOutputLength: Math.max(1, budget.bytes) });
      spend(budget, bytes.length);
      return { bytes, whole: finishFlush === constants.Z_FINISH };
    } catch (error) {
      if (errorCode(error) === 'ERR_BUFFER_TOO_LARGE') spend(budget, Infinity);
      if (errorCode(error) !== 'Z_BUF_ERROR') throw error;
    }
  }
  throw new Error('its packed data cannot be read');
}
