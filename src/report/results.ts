import { FINDINGS_NEEDS, findingRow, findingsOf } from '../analysis/findings/catalog.js';
import { unitOf, type Finding } from '../analysis/findings/claim.js';
import { sourceSetsTally } from '../analysis/measures/drift/source-sets.js';
import { rankingsOf } from '../analysis/measures/drift/rankings.js';
import type { Scan, TallyMaker } from '../analysis/scan.js';
import type { Study, Tally } from '../analysis/study.js';
import { groupTally, type GroupRow } from '../analysis/tables/breakdowns.js';
import { cohortsTally, type CohortRow } from '../analysis/tables/cohorts.js';
import { discoveryRows, type DiscoveryRow } from '../analysis/tables/discovery.js';
import { DRIFT_NEEDS, driftRowsOf, type DriftRow } from '../analysis/tables/drift.js';
import {
  ENGINE_NEEDS,
  engineRows,
  recurrenceRows,
  type EngineRow,
  type RecurrenceRow,
} from '../analysis/tables/engines.js';
import { growthTally, totalsTally, type GrowthRow, type TotalRow } from '../analysis/tables/growth.js';
import { overlapRows, type OverlapRow } from '../analysis/tables/overlap.js';
import { reasonsTally, type ReasonRow } from '../analysis/tables/reasons.js';
import { searchRows, type SearchRow } from '../analysis/tables/searches.js';
import { sizeRows, type SizeRow } from '../analysis/tables/size.js';
import { sourceCohortsTally, type SourceCohortRow } from '../analysis/tables/source-cohorts.js';
import type { Row } from '../analysis/tables/table.js';
import { domainOf } from '../model/url.js';
import { entryOf } from '../system/maps.js';

export type DomainRow = GroupRow & { domain: string };

/** A site in the last round. */
export interface SiteRow {
  readonly site: string;
  matches: number;
  disappeared: number;
  unknown: number;
}

/** Each is the table that `export` writes under that name. */
export type Tables = {
  readonly findings: readonly Row[];
  readonly growth: readonly GrowthRow[];
  readonly totals: readonly TotalRow[];
  readonly cohorts: readonly CohortRow[];
  readonly reasons: readonly ReasonRow[];
  readonly discovery: readonly DiscoveryRow[];
  readonly searches: readonly SearchRow[];
  readonly drift: readonly DriftRow[];
  readonly engines: readonly EngineRow[];
  readonly recurrence: readonly RecurrenceRow[];
  readonly 'source-cohorts': readonly SourceCohortRow[];
  readonly overlap: readonly OverlapRow[];
  readonly size: readonly SizeRow[];
  readonly domains: readonly DomainRow[];
};

/** The numbers that several parts of the report share. */
export interface Results {
  readonly study: Study;
  readonly scan: Scan;
  readonly findings: readonly Finding[];
  /** The labels of the first and last rounds. */
  readonly first: string;
  readonly last: string;
  /** What is counted. */
  readonly unit: 'page' | 'URL';
  readonly tables: Tables;
  readonly sites: readonly SiteRow[];
}

function placesTally(study: Study): Tally<{ domains: DomainRow[]; sites: SiteRow[] }> {
  const domains = new Map<string, Tally<GroupRow[]>>();
  const sites = new Map<string, { counts: SiteRow; domain: Tally<GroupRow[]> }>();
  const inOrder = <Value>(byName: Map<string, Value>): [string, Value][] =>
    [...byName].sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    add(page) {
      const fate = page.fates.at(-1);
      if (!fate) return;
      const { site, address } = page;
      const { counts, domain } = entryOf(sites, site, () => ({
        counts: { site, matches: 0, disappeared: 0, unknown: 0 },
        domain: entryOf(domains, domainOf(address), () => groupTally(study)),
      }));
      domain.add(page);
      counts[fate === 'disappeared' || fate === 'unknown' ? fate : 'matches'] += 1;
    },
    result: () => ({
      domains: inOrder(domains).flatMap(([domain, tally]) => tally.result().map((row) => ({ domain, ...row }))),
      sites: inOrder(sites).map(([, { counts }]) => counts),
    }),
  };
}

export const RESULTS_NEEDS: readonly TallyMaker[] = [
  growthTally,
  totalsTally,
  cohortsTally,
  reasonsTally,
  sourceCohortsTally,
  placesTally,
  ...DRIFT_NEEDS,
  ...ENGINE_NEEDS,
  ...FINDINGS_NEEDS,
];

export async function resultsOf(scan: Scan): Promise<Results> {
  const { study } = scan;
  const findings = await findingsOf(scan);
  const sourceSets = scan.resultOf(sourceSetsTally);
  const { domains, sites } = scan.resultOf(placesTally);
  const rankings = rankingsOf(study);
  return {
    study,
    scan,
    first: study.label(0),
    last: study.label(),
    unit: unitOf(study),
    findings,
    sites,
    tables: {
      findings: findings.map(findingRow),
      growth: scan.resultOf(growthTally),
      totals: scan.resultOf(totalsTally),
      cohorts: scan.resultOf(cohortsTally),
      reasons: scan.resultOf(reasonsTally),
      discovery: discoveryRows(study, sourceSets),
      searches: searchRows(study),
      drift: driftRowsOf(scan, rankings),
      engines: engineRows(scan),
      recurrence: recurrenceRows(scan),
      'source-cohorts': scan.resultOf(sourceCohortsTally),
      overlap: overlapRows(study, sourceSets, rankings),
      size: sizeRows(study, sourceSets),
      domains,
    },
  };
}

export const ofRound = <R extends { round: string }>(rows: readonly R[], label: string): R[] =>
  rows.filter(({ round }) => round === label);

/** Whether a finding says that this source changed in this round. */
export const hasChanged = ({ findings }: Pick<Results, 'findings'>, row: { source: string; round: string }): boolean =>
  findings.some(
    ({ claim, source, round }) => claim === 'engine-change' && source === row.source && round === row.round,
  );
