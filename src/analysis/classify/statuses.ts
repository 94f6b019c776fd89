import type { Observation } from '../../model/facts.js';

// prettier-ignore
export const STATUSES = [
  'retrieved', 'recovered', 'missed', 'forgotten', 'uncovered', 'unknown', 'stale', 'unchecked',
] as const;
export type Status = (typeof STATUSES)[number];

/** Whether the status is that of a matching page which the source returned. */
export const isCovered = (status: Status | undefined): boolean =>
  status === 'retrieved' || status === 'recovered' || status === 'missed';

/**
 * A URL's status at one source in each round. `searches` has an entry for each round in which the source was asked.
 */
export function statusesOf(
  history: readonly (Pick<Observation, 'outcome' | 'sources' | 'settled'> | undefined)[],
  source: string,
  searches: readonly ({ readonly finished: boolean } | undefined)[],
): (Status | undefined)[] {
  let wasReturned = false;
  let wasCovered = false;
  let wasForgotten = false;
  let wasUncovered = false;
  return history.map((observation, round) => {
    const search = searches[round];
    if (!observation || !search) return undefined;
    const { outcome, sources, settled } = observation;

    if (sources.includes(source)) {
      const isFirstReturn = !wasReturned;
      wasReturned = true;
      if (outcome !== 'match') return outcome === 'unknown' ? 'unchecked' : 'stale';
      wasCovered = true;
      if (wasForgotten) return 'recovered';
      return isFirstReturn && wasUncovered ? 'missed' : 'retrieved';
    }

    if (outcome !== 'match') return undefined;
    if (!search.finished && !settled?.includes(source)) return 'unknown';
    wasForgotten ||= wasCovered;
    wasUncovered ||= !wasCovered;
    return wasCovered ? 'forgotten' : 'uncovered';
  });
}
