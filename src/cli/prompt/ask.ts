import inquirer, { type DistinctQuestion } from 'inquirer';
import { InputError, RunError } from '../../system/errors.js';
import { printable } from '../../system/printable.js';
import { hanging, withAdvice } from '../output.js';
import { liveInput, type LiveQuestion } from './live-input.js';

export interface Choice<T> {
  readonly name: string;
  readonly value: T;
  /** How it is shown once chosen. */
  readonly short?: string;
  readonly description?: string;
  readonly checked?: boolean;
}

/** Throws an `InputError` for an answer that is not valid. */
type Check = (answer: string) => unknown;

const STREAMS = { output: process.stderr };
const prompt = inquirer.createPromptModule(STREAMS);

export class Cancelled extends RunError {}

function cancelled(error: unknown): never {
  const byUser = error instanceof Error && error.name === 'ExitPromptError';
  throw byUser ? new Cancelled('Cancelled. Nothing was written.') : error;
}

const ask = async <T>(question: Omit<DistinctQuestion, 'name'> & Record<string, unknown>): Promise<T> =>
  (await prompt({ ...question, name: 'answer' } as DistinctQuestion).catch(cancelled)).answer as T;

const validator =
  (check?: Check) =>
  (answer: string): string | true => {
    try {
      check?.(answer.trim());
      return true;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return hanging('  ', withAdvice(error)).trimStart();
    }
  };

/** Prose between questions. It is part of the conversation, so `--quiet` leaves it. */
export function tell(text: string): void {
  process.stderr.write(`${text.split('\n').map(printable).join('\n')}\n`);
}

/** Opens a part of the interview. */
export const introduce = (text: string): void => tell(`\n${hanging('', text)}`);

export async function text(message: string, initial = '', check?: Check): Promise<string> {
  const question = {
    type: 'input',
    message,
    default: initial,
    prefill: 'editable',
    validate: validator(check),
  } as const;
  return (await ask<string>(question)).trim();
}

export const live = (question: LiveQuestion): Promise<string> => liveInput(question, STREAMS).catch(cancelled);

export const secret = async (message: string, check?: Check): Promise<string> =>
  (await ask<string>({ type: 'password', message, mask: '*', validate: validator(check) })).trim();

export const confirm = (message: string, initial: boolean): Promise<boolean> =>
  ask({ type: 'confirm', message, default: initial });

export const choose = <T>(message: string, choices: readonly Choice<T>[], initial?: T): Promise<T> =>
  ask({ type: 'select', message, choices, default: initial, pageSize: 15 });

export const tick = <T>(message: string, choices: readonly Choice<T>[]): Promise<T[]> =>
  ask({
    type: 'checkbox',
    message,
    choices,
    // Room is left for the description and the keys.
    pageSize: Math.max(5, (process.stderr.rows || 24) - 9),
    loop: false,
    shortcuts: { all: null, invert: null },
    theme: {
      style: { renderSelectedChoices: (chosen: Choice<T>[]) => chosen.map(({ short }) => short).join(', ') || 'none' },
    },
  });

export const inEditor = (message: string, initial: string, check: Check): Promise<string> =>
  ask({ type: 'editor', message, default: initial, postfix: '.json', validate: validator(check) });
