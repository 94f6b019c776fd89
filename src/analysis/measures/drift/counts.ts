import { DAY } from '../../../system/duration.js';
import type { Page } from '../../classify/pages.js';
import { isCovered, type Status } from '../../classify/statuses.js';
import type { Study, Tally } from '../../study.js';

/** Pages that match in two rounds running, and how many of them a source returned, or may have, in each. */
class Panel {
  size = 0;
  /** Returned in the first round and not in the second, and the other way round. */
  dropped = 0;
  caughtUp = 0;
  /** Returned in the first round, and in doubt in the second. */
  maybeDropped = 0;
  private before = 0;
  private beforeInDoubt = 0;
  private now = 0;
  private nowInDoubt = 0;

  add(before: Status, now: Status): void {
    const wasReturned = isCovered(before);
    const isReturned = isCovered(now);
    this.size += 1;
    if (wasReturned) this.before += 1;
    if (isReturned) this.now += 1;
    if (before === 'unknown') this.beforeInDoubt += 1;
    if (now === 'unknown') this.nowInDoubt += 1;

    if (wasReturned && now === 'unknown') this.maybeDropped += 1;
    else if (wasReturned && !isReturned) this.dropped += 1;
    else if (isReturned && !wasReturned && before !== 'unknown') this.caughtUp += 1;
  }

  /** The change in coverage: exact where no absence is in doubt, and always with its bounds. */
  drift(): { exact: number | null; low: number | null; high: number | null } {
    if (this.size === 0) return { exact: null, low: null, high: null };
    const low = (this.now - this.before - this.beforeInDoubt) / this.size;
    const high = (this.now + this.nowInDoubt - this.before) / this.size;
    return { exact: low === high ? low : null, low, high };
  }
}

/** Pages that could have crossed from returned to absent, or back, and how many did. */
class Crossing {
  could = 0;
  did = 0;
  inDoubt = 0;

  add(status: Status, crossed: boolean): void {
    this.could += 1;
    if (status === 'unknown') this.inDoubt += 1;
    else if (crossed) this.did += 1;
  }
}

/** All that is counted for one source in one round. */
export class SourceCounts {
  // prettier-ignore
  readonly statuses: Record<Status, number> = {
    retrieved: 0, recovered: 0, missed: 0, forgotten: 0, uncovered: 0, unknown: 0, stale: 0, unchecked: 0,
  };
  readonly forgetting = new Crossing();
  readonly recovery = new Crossing();
  readonly panel = new Panel();
  /** The panel as it would be had no source joined the study after this one. */
  readonly steadyPanel: Panel;
  /** Matching pages that it returned both now and when it was last asked, and either time. */
  returnedBoth = 0;
  returnedEither = 0;
  /** Pages that it returned for the first time, and the days for which they had been known, all together. */
  takenUp = 0;
  daysWaited = 0;

  constructor(haveSourcesJoinedLater = true) {
    this.steadyPanel = haveSourcesJoinedLater ? new Panel() : this.panel;
  }

  /** Each is named, since `statuses[status]` takes V8 as long as all the other counts together. */
  addStatus(status: Status): void {
    const { statuses } = this;
    if (status === 'retrieved') statuses.retrieved += 1;
    else if (status === 'recovered') statuses.recovered += 1;
    else if (status === 'forgotten') statuses.forgotten += 1;
    else if (status === 'uncovered') statuses.uncovered += 1;
    else statuses[status] += 1;
  }
}

/** The place of the last earlier round in which the source was asked, or -1. */
export function lastAsked(searches: readonly unknown[], round: number): number {
  let last = round - 1;
  while (last >= 0 && !searches[last]) last -= 1;
  return last;
}

/** Counts for each source, then each round. */
export function countsTally({ rounds, sources }: Study): Tally<SourceCounts[][]> {
  const staggered = new Set(sources.map(({ searches }) => searches.findIndex(Boolean))).size > 1;
  const trails = sources.map(({ searches, absences }) => ({
    absences,
    joined: searches.findIndex(Boolean),
    previous: searches.map((_, round) => lastAsked(searches, round)),
    counts: searches.map(() => new SourceCounts(staggered)),
  }));

  /** The first round in which the page would have matched, had no source joined after round `joined`. */
  function steadyCohort({ cohort, history, statuses }: Page, joined: number): number {
    if (history[cohort]?.sources.length === 0) return cohort;
    let first = Infinity;
    trails.forEach((trail, s) => {
      const round = trail.joined <= joined ? (statuses[s]?.findIndex(isCovered) ?? -1) : -1;
      if (round >= 0 && round < first) first = round;
    });
    return first;
  }

  /** A page that was known before the source joined, or whose absence was ever in doubt, shows no lag. */
  function addLag({ cohort }: Page, statuses: Page['statuses'][number], joined: number, counts: SourceCounts[]): void {
    const first = statuses.findIndex((status) => isCovered(status) || status === 'unknown');
    const cell = counts[first];
    if (!cell || first === joined || cohort < joined || statuses[first] === 'unknown') return;
    cell.takenUp += 1;
    cell.daysWaited += ((rounds[first]?.date ?? 0) - (rounds[cohort]?.date ?? 0)) / DAY;
  }

  function addTrail(page: Page, { absences, joined, previous, counts }: (typeof trails)[number], s: number): void {
    const { history } = page;
    const statuses = page.statuses[s] ?? [];
    const steadySince = staggered ? steadyCohort(page, joined) : Infinity;
    addLag(page, statuses, joined, counts);
    let standing: 'new' | 'held' | 'lost' = 'new';
    for (let t = joined; t < counts.length; t += 1) {
      const cell = counts[t] as SourceCounts;
      const status = statuses[t];
      const covered = isCovered(status);
      const last = previous[t] ?? -1;

      if (last >= 0 && history[t]?.outcome !== 'unknown' && history[last]?.outcome !== 'unknown') {
        const coveredLast = isCovered(statuses[last]);
        if (covered || coveredLast) cell.returnedEither += 1;
        if (covered && coveredLast) cell.returnedBoth += 1;
      }
      if (!status) continue;
      cell.addStatus(status);
      if (history[t]?.outcome !== 'match' || absences[t] === 'no-status') continue;

      const isInPanel = t > 0 && history[t - 1]?.outcome === 'match' && absences[t - 1] !== 'no-status';
      const before = isInPanel ? statuses[t - 1] : undefined;
      if (before) cell.panel.add(before, status);
      if (before && steadySince < t) cell.steadyPanel.add(before, status);

      if (standing === 'held') cell.forgetting.add(status, !covered);
      if (standing === 'lost') cell.recovery.add(status, covered);
      if (covered) standing = 'held';
      else if (status === 'forgotten') standing = 'lost';
    }
  }

  return {
    add: (page) => trails.forEach((trail, s) => addTrail(page, trail, s)),
    result: () => trails.map(({ counts }) => counts),
  };
}
