import { profileChanges } from '../../../model/search.js';
import type { StudySource } from '../../classify/pages.js';

export interface SourceChange {
  readonly change: 'joined' | 'left' | 'reconfigured';
  /** What was reconfigured, such as `cap: 100 to 200`. */
  readonly detail?: string;
}

function changeIn(searches: StudySource['searches'], round: number): SourceChange | undefined {
  if (round === 0) return undefined;
  const now = searches[round];
  if (!now) return searches[round - 1] && { change: 'left' };
  const last = searches.slice(0, round).findLast(Boolean);
  const detail = (last && profileChanges(last.profile, now.profile).join('; ')) || undefined;
  if (!searches[round - 1]) return { change: 'joined', detail };
  return detail === undefined ? undefined : { change: 'reconfigured', detail };
}

/** For each source and round, how the source's part in the study changed, if it did. */
export const changesOf = (sources: readonly StudySource[]): (SourceChange | undefined)[][] =>
  sources.map(({ searches }) => searches.map((_, round) => changeIn(searches, round)));
