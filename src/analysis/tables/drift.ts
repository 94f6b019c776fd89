import { forgettingEstimateOf } from '../../model/measurement.js';
import type { SourceProfile } from '../../model/search.js';
import { showsCoverage } from '../classify/pages.js';
import { forgottenElsewhereTally } from '../measures/drift/same-text.js';
import { sourceSetsTally, pagesIn, type SourceSet } from '../measures/drift/source-sets.js';
import { countsTally, lastAsked, type SourceCounts } from '../measures/drift/counts.js';
import { rankOverlap, rankingsOf, type Ranking } from '../measures/drift/rankings.js';
import { changesOf, type SourceChange } from '../measures/drift/source-changes.js';
import type { Status } from '../classify/statuses.js';
import { Scan } from '../scan.js';
import type { Study } from '../study.js';
import { isVerified } from '../measures/drift/verification.js';
import { VERIFIED } from './searches.js';
import { ROUND, SOURCE, column, share, type Column, type Table } from './table.js';

type Rate = number | null;

export type DriftRow = Record<Status, number> & {
  round: string;
  source: string;
  kind: SourceProfile['kind'];
  finished: boolean;
  change: SourceChange['change'] | null;
  matches: number;
  returned: number;
  coverage: Rate;
  coverageHigh: Rate;
  precision: Rate;
  panel: number;
  drift: Rate;
  driftLow: Rate;
  driftHigh: Rate;
  steadyDrift: Rate;
  noiseFloor: Rate;
  withinNoise: boolean | null;
  forgottenHigh: number;
  forgettable: number;
  newlyForgotten: number;
  forgettingRate: Rate;
  forgettingRateHigh: Rate;
  recoverable: number;
  newlyRecovered: number;
  recoveryRate: Rate;
  recoveryRateHigh: Rate;
  unique: number;
  uniqueLow: number;
  selfOverlap: Rate;
  selfRankOverlap: Rate;
  verified: boolean | null;
  reach: Rate;
  reachLow: Rate;
  reachHigh: Rate;
  forgettingEstimate: Rate;
  forgettingEstimateLow: Rate;
  forgettingEstimateHigh: Rate;
  dropped: number;
  droppedHigh: number;
  caughtUp: number;
  lagDays: number | null;
  relativeCoverage: Rate;
  forgottenElsewhere: number | null;
};

export const DRIFT_COLUMNS: readonly Column[] = [
  ROUND,
  SOURCE,
  column('kind', 'string', 'engine, list or crawl.'),
  column(
    'finished',
    'boolean',
    'Whether the search worked. Where pages are unknown, read each measure with its bound.',
  ),
  column('change', 'string', 'joined or reconfigured, where the source did so in this round.'),
  column('matches', 'integer', 'All matching pages of the round.'),
  column('returned', 'integer', 'The matching pages that it returned.'),
  column('coverage', 'number', 'returned / matches.'),
  column('coverageHigh', 'number', 'The coverage if it has every page whose status is unknown.'),
  column('precision', 'number', 'returned / (returned + stale).'),
  column('panel', 'integer', 'Pages that match in this round and the one before, if it was asked in both.'),
  column('drift', 'number', '(caughtUp - dropped) / panel. Empty where only bounds are known.'),
  column('driftLow', 'number', 'The least that the drift can be.'),
  column('driftHigh', 'number', 'The most that the drift can be.'),
  column('steadyDrift', 'number', 'The drift as it would be had no source joined the study after this one.'),
  column('noiseFloor', 'number', 'The share of URLs that differed when a sample of chunks was asked twice.'),
  column(
    'withinNoise',
    'boolean',
    "Whether the drift is within either round's noise floor. That is no test of a change.",
  ),
  column('retrieved', 'integer', 'Matching pages that it returned, other than recovered and missed ones.'),
  column('recovered', 'integer', 'Matching pages that it returned, and had forgotten in any earlier round.'),
  column('missed', 'integer', 'Matching pages that it returned for the first time, having left them uncovered.'),
  column('forgotten', 'integer', 'Matching pages that it returned before, and no longer does.'),
  column('uncovered', 'integer', 'Matching pages that it has never returned while they matched.'),
  column('unknown', 'integer', 'Matching pages that it did not return, and was not shown to lack.'),
  column('stale', 'integer', 'Pages that it returned, though they are dead or do not match.'),
  column('unchecked', 'integer', 'Pages that it returned, whose outcome is unknown.'),
  column('forgottenHigh', 'integer', 'The most that can be forgotten.'),
  column('forgettable', 'integer', 'Matching pages that it returned when their status was last known.'),
  column('newlyForgotten', 'integer', 'The forgettable pages that are now forgotten.'),
  column('forgettingRate', 'number', 'newlyForgotten / forgettable.'),
  column('forgettingRateHigh', 'number', 'The most that the rate of forgetting can be.'),
  column('recoverable', 'integer', 'Matching pages that were forgotten when their status was last known.'),
  column('newlyRecovered', 'integer', 'The recoverable pages that it returned.'),
  column('recoveryRate', 'number', 'newlyRecovered / recoverable.'),
  column('recoveryRateHigh', 'number', 'The most that the rate of recovery can be.'),
  column('unique', 'integer', 'Matching pages that no other source returned.'),
  column('uniqueLow', 'integer', 'The unique pages that no unfinished search leaves in doubt.'),
  column('selfOverlap', 'number', 'Jaccard overlap with its last search, if both were read to their end.'),
  column('selfRankOverlap', 'number', 'Rank-biased overlap with its last answer to the unsplit query.'),
  VERIFIED,
  column(
    'reach',
    'number',
    "The share of the engine's matching pages that the search found, from independent queries.",
  ),
  column('reachLow', 'number', 'The lower end of its 95% interval.'),
  column('reachHigh', 'number', 'The upper end of its 95% interval.'),
  column('forgettingEstimate', 'number', 'The rate of forgetting that probing every absent page would have shown.'),
  column('forgettingEstimateLow', 'number', 'The lower end of its 95% interval.'),
  column('forgettingEstimateHigh', 'number', 'The upper end of its 95% interval.'),
  column('dropped', 'integer', 'Pages of the panel that it returned in the round before, and no longer does.'),
  column('droppedHigh', 'integer', 'The most that it can have dropped.'),
  column('caughtUp', 'integer', 'Pages of the panel that it returns now, and did not in the round before.'),
  column(
    'lagDays',
    'number',
    'Of the pages that it returned for the first time, the mean days since they first matched.',
  ),
  column('relativeCoverage', 'number', 'returned / the matching pages that any engine returned (Bar-Ilan 2002).'),
  column('forgottenElsewhere', 'integer', 'Forgotten pages whose text it still returns at another address.'),
];

/** What the tallies give. A measure is empty if its optional part is not given. */
export interface DriftCounts {
  readonly counts: readonly (readonly SourceCounts[])[];
  readonly sourceSets: readonly (readonly SourceSet[])[];
  /** Given only to save working them out again. */
  readonly changes?: readonly (readonly (SourceChange | undefined)[])[];
  readonly rankings?: readonly ReadonlyMap<string, Ranking>[];
  readonly forgottenElsewhere?: readonly (readonly (number | null)[])[];
}

/** One literal and no spreads, as a breakdown by site makes millions of these. */
function driftRow({ rounds, sources }: Study, all: DriftCounts, t: number, s: number): DriftRow | undefined {
  const round = rounds[t];
  const trail = sources[s];
  const cell = all.counts[s]?.[t];
  const search = trail?.searches[t];
  if (!round || !trail || !cell || !search) return undefined;
  const { name, searches, absences } = trail;
  const { statuses, forgetting, recovery, panel } = cell;
  const { retrieved, recovered, missed, forgotten, uncovered, unknown, stale, unchecked } = statuses;
  const returned = retrieved + recovered + missed;
  const sets = all.sourceSets[t] ?? [];
  const matches = pagesIn(sets);
  const { exact, low, high } = panel.drift();
  const last = lastAsked(searches, t);
  const floor = Math.max(search.noiseFloor ?? -1, searches[t - 1]?.noiseFloor ?? -1);
  const alone = sets.filter(({ sources: by }) => by.length === 1 && by[0] === s);
  const isEngine = (source: number): boolean => showsCoverage(sources[source]);
  const reach = search.measured?.reach;
  const estimate = forgettingEstimateOf(forgetting, search.measured);
  return {
    round: round.label,
    source: name,
    kind: search.profile.kind,
    finished: search.finished,
    change: all.changes?.[s]?.[t]?.change ?? null,
    matches,
    returned,
    coverage: share(returned, matches),
    coverageHigh: share(returned + unknown, matches),
    precision: share(returned, returned + stale),
    panel: panel.size,
    drift: exact,
    driftLow: low,
    driftHigh: high,
    steadyDrift: cell.steadyPanel.drift().exact,
    noiseFloor: search.noiseFloor ?? null,
    withinNoise: exact === null || floor < 0 ? null : Math.abs(exact) <= floor,
    verified: isVerified(search),
    reach: reach?.estimate ?? null,
    reachLow: reach?.low ?? null,
    reachHigh: reach?.high ?? null,
    forgettingEstimate: estimate?.estimate ?? null,
    forgettingEstimateLow: estimate?.low ?? null,
    forgettingEstimateHigh: estimate?.high ?? null,
    retrieved,
    recovered,
    missed,
    forgotten,
    uncovered,
    unknown,
    stale,
    unchecked,
    forgottenHigh: forgotten + forgetting.inDoubt + recovery.inDoubt,
    forgettable: forgetting.could,
    newlyForgotten: forgetting.did,
    forgettingRate: share(forgetting.did, forgetting.could),
    forgettingRateHigh: share(forgetting.did + forgetting.inDoubt, forgetting.could),
    recoverable: recovery.could,
    newlyRecovered: recovery.did,
    recoveryRate: share(recovery.did, recovery.could),
    recoveryRateHigh: share(recovery.did + recovery.inDoubt, recovery.could),
    unique: pagesIn(alone),
    uniqueLow: pagesIn(alone, ({ inDoubt }) => inDoubt.length === 0),
    selfOverlap:
      absences[t] === 'evidence' && absences[last] === 'evidence'
        ? share(cell.returnedBoth, cell.returnedEither)
        : null,
    selfRankOverlap: rankOverlap(all.rankings?.[t]?.get(name), all.rankings?.[last]?.get(name)),
    dropped: panel.dropped,
    droppedHigh: panel.dropped + panel.maybeDropped,
    caughtUp: panel.caughtUp,
    lagDays: isEngine(s) ? share(cell.daysWaited, cell.takenUp) : null,
    relativeCoverage: isEngine(s)
      ? share(
          returned,
          pagesIn(sets, (set) => set.sources.some(isEngine)),
        )
      : null,
    forgottenElsewhere: all.forgottenElsewhere?.[s]?.[t] ?? null,
  };
}

export function driftRows(study: Study, counted: DriftCounts): DriftRow[] {
  const all = { ...counted, changes: counted.changes ?? changesOf(study.sources) };
  return study.rounds.flatMap((_, t) => study.sources.flatMap((_source, s) => driftRow(study, all, t, s) ?? []));
}

export const DRIFT_NEEDS = [countsTally, sourceSetsTally, forgottenElsewhereTally];

export const driftRowsOf = (scan: Scan, rankings = rankingsOf(scan.study)): DriftRow[] =>
  driftRows(scan.study, {
    counts: scan.resultOf(countsTally),
    sourceSets: scan.resultOf(sourceSetsTally),
    forgottenElsewhere: scan.resultOf(forgottenElsewhereTally),
    rankings,
  });

export const drift: Table = {
  name: 'drift',
  rowFor: 'round and source',
  columns: () => DRIFT_COLUMNS,
  rows: (study) => driftRowsOf(new Scan(study, DRIFT_NEEDS)),
};
