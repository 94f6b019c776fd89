import type { Observation } from '../../model/facts.js';
import { absenceIsEvidence, capabilitiesOf, type Search } from '../../model/search.js';

// prettier-ignore
export const STATUSES = [
  'retrieved', 'recovered', 'missed', 'forgotten', 'uncovered', 'unknown', 'stale', 'unchecked',
] as const;
export type Status = (typeof STATUSES)[number];

/**
 * Whether the status is that of a matching page which the source returned. A scan asks this more than anything else,
 * and V8 compares strings far faster where it has met nothing but strings.
 */
export const isCovered = (status: Status | undefined): boolean =>
  status !== undefined && (status === 'retrieved' || status === 'recovered' || status === 'missed');

/**
 * What it means that a search did not return a page: that the source does not have it, that it may still have it, or
 * nothing at all, as at a sampled source.
 */
export type Absence = 'evidence' | 'in-doubt' | 'no-status';

export function absenceIn(search: Search): Absence {
  if (capabilitiesOf(search.profile).isSampled) return 'no-status';
  return absenceIsEvidence(search) ? 'evidence' : 'in-doubt';
}

/** A URL's status at one source in each round. `absences` has an entry for each round in which the source was asked. */
export function statusesOf(
  history: readonly (Pick<Observation, 'outcome' | 'sources' | 'settled'> | undefined)[],
  source: string,
  absences: readonly (Absence | undefined)[],
): (Status | undefined)[] {
  let wasReturned = false;
  let wasCovered = false;
  let wasForgotten = false;
  let wasUncovered = false;
  return history.map((observation, round) => {
    const absence = absences[round];
    if (!observation || !absence) return undefined;
    const { outcome, sources, settled } = observation;

    if (sources.includes(source)) {
      const isFirstReturn = !wasReturned;
      wasReturned = true;
      if (outcome !== 'match') return outcome === 'unknown' ? 'unchecked' : 'stale';
      wasCovered = true;
      if (wasForgotten) return 'recovered';
      return isFirstReturn && wasUncovered ? 'missed' : 'retrieved';
    }

    if (outcome !== 'match' || absence === 'no-status') return undefined;
    if (absence === 'in-doubt' && !settled?.includes(source)) return 'unknown';
    wasForgotten ||= wasCovered;
    wasUncovered ||= !wasCovered;
    return wasCovered ? 'forgotten' : 'uncovered';
  });
}
