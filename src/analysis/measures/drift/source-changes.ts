import { profileChanges, type Search } from '../../../model/search.js';
import type { StudySource } from '../../classify/pages.js';

export interface SourceChange {
  readonly change: 'joined' | 'left' | 'reconfigured';
  /** What was reconfigured, such as `cap: 100 to 200`. */
  readonly detail?: string;
}

function changesAt({ searches }: StudySource): (SourceChange | undefined)[] {
  let last: Search | undefined;
  return searches.map((now, round) => {
    const before = searches[round - 1];
    const detail = (now && last && profileChanges(last.profile, now.profile).join('; ')) || undefined;
    last = now ?? last;
    if (round === 0) return undefined;
    if (!now) return before && { change: 'left' };
    if (!before) return { change: 'joined', detail };
    return detail === undefined ? undefined : { change: 'reconfigured', detail };
  });
}

/** For each source and round, how the source's part in the study changed, if it did. */
export const changesOf = (sources: readonly StudySource[]): (SourceChange | undefined)[][] => sources.map(changesAt);
