import { isoDay } from '../system/clock.js';
import { InputError } from '../system/errors.js';
import type { Round } from '../model/facts.js';

/** Up to 64 characters, none of them a control character, with a visible one at each end. */
const LABEL = /^[^\p{C}\s](\P{Cc}{0,62}[^\p{C}\s])?$/u;

/** The label for a new round: the one given, if it is valid and free, or else its date, made unique. */
export function labelFor(rounds: readonly Round[], date: number, given?: string): string {
  const taken = new Set(rounds.map(({ label }) => label));
  if (given === undefined) {
    let label = isoDay(date);
    for (let n = 2; taken.has(label); n += 1) label = `${isoDay(date)}-${n}`;
    return label;
  }
  if (!LABEL.test(given)) {
    throw new InputError(
      `"${given}" cannot be a round's label.`,
      'Use 1 to 64 characters on one line, with no space at either end, such as "2026".',
    );
  }
  if (taken.has(given)) {
    throw new InputError(`There is already a round labelled "${given}".`, 'Choose another label, or give none.');
  }
  return given;
}
