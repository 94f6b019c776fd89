import type { Guess } from '../../model/facts.js';
import { withoutNulls, type Connection } from '../connection.js';

type GuessRow = Omit<Guess, 'isKept'> & { readonly kept: number };

export function addGuess(db: Connection, { round, url, target, how, isKept }: Guess): void {
  db.run(
    'INSERT INTO guesses (round, url, target, how, kept) VALUES (?, ?, ?, ?, ?)',
    round,
    url,
    target,
    how,
    Number(isKept),
  );
}

/** Oldest first. */
export const allGuesses = (db: Connection): Guess[] =>
  db
    .rows('SELECT round, url, target, how, kept FROM guesses ORDER BY id')
    .map(withoutNulls<GuessRow>)
    .map(({ kept, ...guess }) => ({ ...guess, isKept: kept === 1 }));
