import { ZodError } from 'zod';
import { errorMessage } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import { EngineError, type Engine, type EngineFault } from '../engine.js';

/** Ends a search before its end. The message is the problem, in a sentence for people. */
export class Halt extends Error {
  readonly fault: EngineFault | undefined;

  constructor(problem: string, fault?: EngineFault) {
    super(problem);
    this.fault = fault;
  }
}

/** Does some work. Returns the problem that halted it, if one did. */
export async function problemDuring(work: () => Promise<unknown>): Promise<string | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    if (error instanceof Halt) return error.message;
    throw error;
  }
}

export const budgetSpent = (budget: number): Halt =>
  new Halt(`The budget of ${counted(budget, 'request')} is spent. Raise "budget" and retry to go on.`);

/** Whatever an adapter threw, as a fault of its engine. */
export function engineErrorOf(error: unknown): EngineError {
  if (error instanceof EngineError) return error;
  const issue = error instanceof ZodError ? error.issues[0] : undefined;
  return new EngineError('malformed', issue ? `${issue.path.join('.')}: ${issue.message}` : errorMessage(error));
}

export function problemOf({ fault, message }: EngineError, { key }: Engine, keyInUse: string | undefined): string {
  const detail = message.replace(/\.$/, '');
  const problems: Record<EngineFault, string> = {
    throttled: `The engine keeps throttling requests (${detail}). Lower "requestsPerSecond", or retry later.`,
    unavailable: `The engine is failing (${detail}).`,
    malformed: `The engine's reply is not as documented (${detail}).`,
    quota: `The engine's quota is spent (${detail}).`,
    key: `The engine refused the key (${detail}). Check ${key?.variable ?? 'it'}.`,
    refused: `The engine refused the request (${detail}).`,
    rewritten: `The engine searched for something else (${detail}).`,
  };
  const isOverUsed = fault === 'quota' || fault === 'throttled';
  if (!isOverUsed || key?.shared === undefined || keyInUse !== key.shared) return problems[fault];
  return (
    `The key that everyone shares is used up for now (${detail}). ` +
    `Set ${key.variable} to a key of your own${key.from ? ` (keys: ${key.from})` : ''}.`
  );
}

export const missingKey = ({ variable, from }: NonNullable<Engine['key']>): Halt =>
  new Halt(`There is no key. Set ${variable} in the environment or in .env${from ? ` (keys: ${from})` : ''}.`, 'key');
