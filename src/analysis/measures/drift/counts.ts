import { DAY } from '../../../system/duration.js';
import { sum, sumOf } from '../../../system/sum.js';
import type { Page } from '../../classify/pages.js';
import {
  STATUS,
  STATUSES,
  isCovered,
  isOfMatch,
  timesCovered,
  type Status,
  type StatusCode,
} from '../../classify/statuses.js';
import type { Study, Tally } from '../../study.js';

const PRESENCES = [0, 1, 2] as const;
const [ABSENT, RETURNED, IN_DOUBT] = PRESENCES;

/** Whether a source returned a matching page. It is worked out without a branch, which a processor could not foresee. */
const presenceOf = (status: StatusCode): number => timesCovered(status) + IN_DOUBT * Number(status === STATUS.unknown);

/** Pages that match in two rounds running, and how many of them a source returned, or may have, in each. */
class Panel {
  /** For the first round and then the second: absent, returned or in doubt. */
  private readonly pages = [0, 0, 0, 0, 0, 0, 0, 0, 0];

  add(before: StatusCode, now: StatusCode): void {
    (this.pages[3 * presenceOf(before) + presenceOf(now)] as number) += 1;
  }

  get size(): number {
    return sum(this.pages);
  }

  /** Returned in the first round and not in the second. */
  get dropped(): number {
    return this.count(RETURNED, ABSENT);
  }

  get caughtUp(): number {
    return this.count(ABSENT, RETURNED);
  }

  get maybeDropped(): number {
    return this.count(RETURNED, IN_DOUBT);
  }

  /** The change in coverage: exact where no absence is in doubt, and always with its bounds. */
  drift(): { exact: number | null; low: number | null; high: number | null } {
    if (this.size === 0) return { exact: null, low: null, high: null };
    const before = (presence: number): number => sumOf(PRESENCES, (now) => this.count(presence, now));
    const now = (presence: number): number => sumOf(PRESENCES, (earlier) => this.count(earlier, presence));
    const low = (now(RETURNED) - before(RETURNED) - before(IN_DOUBT)) / this.size;
    const high = (now(RETURNED) + now(IN_DOUBT) - before(RETURNED)) / this.size;
    return { exact: low === high ? low : null, low, high };
  }

  private count(before: number, now: number): number {
    return this.pages[3 * before + now] ?? 0;
  }
}

/** Pages that could have crossed from returned to absent, or back, and how many did. */
class Crossing {
  could = 0;
  did = 0;
  inDoubt = 0;

  constructor(private readonly to: number) {}

  add(status: StatusCode): void {
    const presence = presenceOf(status);
    this.could += 1;
    this.did += Number(presence === this.to);
    this.inDoubt += Number(presence === IN_DOUBT);
  }
}

/** All that is counted for one source in one round. */
export class SourceCounts {
  /** The pages with each status, by its code. */
  readonly byStatus = Object.values(STATUS).map(() => 0);
  readonly forgetting = new Crossing(ABSENT);
  readonly recovery = new Crossing(RETURNED);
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

  get statuses(): Record<Status, number> {
    return Object.fromEntries(STATUSES.map((name) => [name, this.byStatus[STATUS[name]]])) as Record<Status, number>;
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
    const first = statuses.findIndex((status) => isCovered(status) || status === STATUS.unknown);
    const cell = counts[first];
    if (!cell || first === joined || cohort < joined || statuses[first] === STATUS.unknown) return;
    cell.takenUp += 1;
    cell.daysWaited += ((rounds[first]?.date ?? 0) - (rounds[cohort]?.date ?? 0)) / DAY;
  }

  function addTrail(page: Page, { absences, joined, previous, counts }: (typeof trails)[number], s: number): void {
    const { history } = page;
    const statuses = page.statuses[s] ?? [];
    const steadySince = staggered ? steadyCohort(page, joined) : Infinity;
    addLag(page, statuses, joined, counts);
    /** Whether the source returned the page when that was last clear. It is absent before the first return. */
    let isHeld: boolean | undefined;
    for (let t = joined; t < counts.length; t += 1) {
      const cell = counts[t] as SourceCounts;
      const status = statuses[t] as StatusCode;
      const last = previous[t] as number;

      if (last >= 0 && history[t]?.outcome !== 'unknown' && history[last]?.outcome !== 'unknown') {
        cell.returnedEither += timesCovered(status) | timesCovered(statuses[last]);
        cell.returnedBoth += timesCovered(status) & timesCovered(statuses[last]);
      }
      (cell.byStatus[status] as number) += 1;
      if (!isOfMatch(status) || absences[t] === 'no-status') continue;

      const before = t > 0 && absences[t - 1] !== 'no-status' ? (statuses[t - 1] as StatusCode) : STATUS.none;
      if (isOfMatch(before)) {
        cell.panel.add(before, status);
        if (steadySince < t) cell.steadyPanel.add(before, status);
      }

      if (isHeld !== undefined) (isHeld ? cell.forgetting : cell.recovery).add(status);
      if (isCovered(status) || status === STATUS.forgotten) isHeld = isCovered(status);
    }
  }

  return {
    add: (page) => trails.forEach((trail, s) => addTrail(page, trail, s)),
    result: () => trails.map(({ counts }) => counts),
  };
}
