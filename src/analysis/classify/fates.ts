import { isLapse, type Outcome } from '../../model/outcome.js';

export const FATES = ['trel', 'intermittent', 'disappeared', 'unknown'] as const;
export type Fate = (typeof FATES)[number];

/** A URL's fate in each round. It has none before its cohort, the first round in which it matched. */
export function fatesOf(history: readonly ({ readonly outcome: Outcome } | undefined)[]): (Fate | undefined)[] {
  let hasMatched = false;
  let hasLapsed = false;
  return history.map((observation) => {
    if (observation?.outcome === 'match') {
      hasMatched = true;
      return hasLapsed ? 'intermittent' : 'trel';
    }
    if (!hasMatched) return undefined;
    if (!isLapse(observation?.outcome)) return 'unknown';
    hasLapsed = true;
    return 'disappeared';
  });
}
