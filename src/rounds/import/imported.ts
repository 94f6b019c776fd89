import { isoDay } from '../../system/clock.js';
import { InputError } from '../../system/errors.js';
import type { Round } from '../../model/facts.js';
import type { DateOrder } from '../../sheets/date-order.js';
import type { Topic } from '../../workspace/topic.js';

export interface ImportOptions {
  /** The label of the one round that the files hold. */
  readonly label?: string;
  /** How to read a date such as 03/04/2025, where no other date in its file shows the order. */
  readonly dates?: DateOrder;
  /** Take the records of a damaged WARC file that come before the damage. */
  readonly salvage?: boolean;
  readonly signal?: AbortSignal;
  /** Told now and then what is being done, in words for people. */
  readonly onProgress?: (text: string) => void;
}

export interface ImportedRound {
  readonly label: string;
  readonly date: number;
  readonly isNew: boolean;
  /** The observations that were added, or added to. */
  readonly added: number;
}

export interface ImportResult {
  readonly rounds: readonly ImportedRound[];
  /** What was passed over or assumed, in sentences for people. */
  readonly notices: readonly string[];
}

/** An open round must stay the last one, and only its own run may write to it. */
export function requireRoomFor(label: string, date: number, rounds: readonly Round[], topic: Topic): void {
  const open = rounds.find(({ closedAt }) => closedAt === undefined);
  if (!open || (open.label !== label && date < open.date)) return;
  const clash = open.label === label ? 'cannot be imported into' : `"${label}" (${isoDay(date)}) would come after it`;
  throw new InputError(
    `The round "${open.label}" is unfinished, and ${clash}.`,
    `Finish it first with "topictrail run ${topic.name}". Earlier rounds can be imported meanwhile.`,
  );
}
