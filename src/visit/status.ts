import type { Failure } from '../model/failures.js';

const BY_STATUS: Readonly<Record<number, Failure>> = {
  401: 'sign-in',
  403: 'forbidden',
  404: 'not-found',
  407: 'sign-in',
  410: 'gone',
  429: 'throttled',
  451: 'forbidden',
};

/** The failure that a final reply's status stands for; none for a success. */
export function failureOfStatus(status: number): Failure | undefined {
  if (status >= 200 && status < 300) return undefined;
  if (status >= 400 && status < 600) return BY_STATUS[status] ?? (status < 500 ? 'client-error' : 'server-error');
  // A redirect to nowhere, a 304 that was not asked for, or a status that HTTP lacks.
  return 'malformed-reply';
}
