import { isoDay } from '../../system/clock.js';
import { InputError } from '../../system/errors.js';
import { isOpen, type Round } from '../../model/facts.js';
import type { DateOrder } from '../../sheets/date-order.js';
import type { Topic } from '../../workspace/topic.js';

/** How far a step of an import has come. */
export type ImportProgress =
  | { readonly step: 'checking-rows' | 'storing-rows' | 'judging-urls'; readonly count: number }
  | { readonly step: 'reading-captures'; readonly count: number; readonly file: string };

export interface ImportOptions {
  /** The label of the one round that the files hold. */
  readonly label?: string;
  /** How to read a date such as 03/04/2025, where no other date in its file shows the order. */
  readonly dates?: DateOrder;
  /** Take the records of a damaged WARC file that come before the damage. */
  readonly salvage?: boolean;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: ImportProgress) => void;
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
  /** What was skipped or assumed, in sentences for people. */
  readonly notices: readonly string[];
}

/** An open round must stay the last one, and only its own run may write to it. */
export function requireRoomFor(label: string, date: number, rounds: readonly Round[], topic: Topic): void {
  const open = rounds.find(isOpen);
  if (!open || (open.label !== label && date < open.date)) return;
  const clash = open.label === label ? 'cannot be imported into' : `"${label}" (${isoDay(date)}) would come after it`;
  throw new InputError(
    `The round "${open.label}" is unfinished, and ${clash}.`,
    `Finish it first with "topictrail run ${topic.name}". Earlier rounds can be imported meanwhile.`,
  );
}
