import type { Observation } from '../../model/facts.js';
import { absenceIsEvidence, capabilitiesOf, type Search } from '../../model/search.js';

// prettier-ignore
export const STATUSES = [
  'retrieved', 'recovered', 'missed', 'forgotten', 'uncovered', 'unknown', 'stale', 'unchecked',
] as const;
export type Status = (typeof STATUSES)[number];

/** A scan handles a status for each page, source and round. V8 does that far faster with numbers than with names. */
// prettier-ignore
export const STATUS = {
  none: 0, retrieved: 1, recovered: 2, missed: 3, forgotten: 4, uncovered: 5, unknown: 6, stale: 7, unchecked: 8,
} as const;
export type StatusCode = (typeof STATUS)[keyof typeof STATUS];

export const statusName = (status: StatusCode | undefined): Status | undefined =>
  status ? STATUSES[status - 1] : undefined;

const COVERED = (1 << STATUS.retrieved) | (1 << STATUS.recovered) | (1 << STATUS.missed);

/** 1 if the status is that of a matching page which the source returned, and otherwise 0. */
export const timesCovered = (status: StatusCode = STATUS.none): number => (COVERED >> status) & 1;

export const isCovered = (status: StatusCode | undefined): boolean => timesCovered(status) === 1;

/** Whether the status is one that only a matching page can have. */
export const isOfMatch = (status: StatusCode): boolean => status >= STATUS.retrieved && status <= STATUS.unknown;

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
): StatusCode[] {
  let wasReturned = false;
  let wasCovered = false;
  let wasForgotten = false;
  let wasUncovered = false;
  return history.map((observation, round) => {
    const absence = absences[round];
    if (!observation || !absence) return STATUS.none;
    const { outcome, sources, settled } = observation;

    if (sources.includes(source)) {
      const isFirstReturn = !wasReturned;
      wasReturned = true;
      if (outcome !== 'match') return outcome === 'unknown' ? STATUS.unchecked : STATUS.stale;
      wasCovered = true;
      if (wasForgotten) return STATUS.recovered;
      return isFirstReturn && wasUncovered ? STATUS.missed : STATUS.retrieved;
    }

    if (outcome !== 'match' || absence === 'no-status') return STATUS.none;
    if (absence === 'in-doubt' && !settled?.includes(source)) return STATUS.unknown;
    wasForgotten ||= wasCovered;
    wasUncovered ||= !wasCovered;
    return wasCovered ? STATUS.forgotten : STATUS.uncovered;
  });
}
