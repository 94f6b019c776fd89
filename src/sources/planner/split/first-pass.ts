import { counted, printable } from '../../../system/printable.js';
import { Halt } from '../../client/halt.js';
import type { PlannerContext } from '../context.js';
import { BrokenSplit, CannotSplit, type Region } from '../region.js';
import { obeyedRoot } from './clauses.js';
import type { Operators } from './operators.js';
import { Partition } from './partition.js';

/** Chunks to which a part of the engine did not answer are read once more, if they are at most this share. */
const MOST_PARTIAL = 1 / 3;

function tooLarge({ health }: PlannerContext, { ignored }: Operators): string {
  const why =
    ignored.length > 0
      ? `the engine does not obey ${ignored.join(' or ')}`
      : 'no operator of the engine divides all of them';
  return `A query has more than ${counted(health.cap, 'result')} and cannot be split: ${why}.`;
}

async function readClauses(
  roots: readonly Region[],
  operators: Operators,
  context: PlannerContext,
): Promise<string | undefined> {
  const partition = new Partition(context, operators);
  let isAllRead = true;
  try {
    for (const root of roots) isAllRead = (await partition.readClause(await obeyedRoot(root, context))) && isAllRead;
  } catch (error) {
    if (error instanceof BrokenSplit) return `The engine mishandled an excluded word: ${error.message}.`;
    if (error instanceof CannotSplit) return error.message;
    throw error;
  }
  return isAllRead ? undefined : tooLarge(context, operators);
}

/** Splits and reads every clause. If some region could not be read, it returns why, in a sentence for people. */
export async function firstPass(
  roots: readonly Region[],
  operators: Operators,
  context: PlannerContext,
): Promise<string | undefined> {
  const { journal } = context;
  for (let isFirstTry = true; ; isFirstTry = false) {
    const problem = await readClauses(roots, operators, context);
    const partial = journal.searches.filter(({ plan }) => plan.partial);
    if (partial.length === 0) return problem;
    const areFew = partial.length <= Math.ceil(journal.searches.length * MOST_PARTIAL);
    journal.discard('a part of the engine did not answer', ({ plan }) => plan.partial !== undefined);
    if (!isFirstTry || !areFew) {
      throw new Halt(`A part of the engine did not answer (${printable(partial[0]?.plan.partial ?? '')}).`);
    }
  }
}
