import { sourceSetsTally } from '../analysis/measures/drift/source-sets.js';
import { countsTally } from '../analysis/measures/drift/counts.js';
import { rankingsOf } from '../analysis/measures/drift/rankings.js';
import { combined, type Study, type Tally } from '../analysis/study.js';
import { groupTally, type GroupRow } from '../analysis/tables/breakdowns.js';
import { cohortsTally, type CohortRow } from '../analysis/tables/cohorts.js';
import { discoveryRows, type DiscoveryRow } from '../analysis/tables/discovery.js';
import { driftRows, type DriftRow } from '../analysis/tables/drift.js';
import { growthTally, totalsTally, type GrowthRow, type TotalRow } from '../analysis/tables/growth.js';
import { overlapRows, type OverlapRow } from '../analysis/tables/overlap.js';
import { reasonsTally, type ReasonRow } from '../analysis/tables/reasons.js';
import { searchRows, type SearchRow } from '../analysis/tables/searches.js';
import { sizeRows, type SizeRow } from '../analysis/tables/size.js';
import { sourceCohortsTally, type SourceCohortRow } from '../analysis/tables/source-cohorts.js';
import { domainOf, siteOf } from '../model/url.js';

export type DomainRow = GroupRow & { domain: string };

/** A site in the last round. */
export interface SiteCount {
  readonly site: string;
  matches: number;
  disappeared: number;
  unknown: number;
}

/** Each is the table that `export` writes under that name. */
export type Tables = {
  readonly growth: readonly GrowthRow[];
  readonly totals: readonly TotalRow[];
  readonly cohorts: readonly CohortRow[];
  readonly reasons: readonly ReasonRow[];
  readonly discovery: readonly DiscoveryRow[];
  readonly searches: readonly SearchRow[];
  readonly drift: readonly DriftRow[];
  readonly 'source-cohorts': readonly SourceCohortRow[];
  readonly overlap: readonly OverlapRow[];
  readonly size: readonly SizeRow[];
  readonly domains: readonly DomainRow[];
};

/** Every number in the main report. */
export interface Results {
  readonly study: Study;
  /** The labels of the first and last rounds. */
  readonly first: string;
  readonly last: string;
  /** What is counted. */
  readonly unit: 'page' | 'URL';
  readonly tables: Tables;
  readonly sites: readonly SiteCount[];
}

function placesTally(study: Study): Tally<{ domains: DomainRow[]; sites: SiteCount[] }> {
  const domains = new Map<string, Tally<GroupRow[]>>();
  const sites = new Map<string, SiteCount>();
  return {
    add(page) {
      const fate = page.fates.at(-1);
      if (!fate) return;
      const domain = domainOf(page.url);
      const site = siteOf(page.url);
      if (!domains.has(domain)) domains.set(domain, groupTally(study));
      domains.get(domain)?.add(page);
      const counts = sites.get(site) ?? { site, matches: 0, disappeared: 0, unknown: 0 };
      counts[fate === 'disappeared' || fate === 'unknown' ? fate : 'matches'] += 1;
      sites.set(site, counts);
    },
    result: () => ({
      domains: [...domains].flatMap(([domain, tally]) => tally.result().map((row) => ({ domain, ...row }))),
      sites: [...sites.values()],
    }),
  };
}

export function resultsTally(study: Study): Tally<Results> {
  const tally = combined({
    growth: growthTally(study),
    totals: totalsTally(),
    cohorts: cohortsTally(study),
    reasons: reasonsTally(study),
    counts: countsTally(study),
    sourceSets: sourceSetsTally(study),
    sourceCohorts: sourceCohortsTally(study),
    places: placesTally(study),
  });
  return {
    add: (page) => tally.add(page),
    result() {
      const { growth, totals, cohorts, reasons, counts, sourceSets, sourceCohorts, places } = tally.result();
      const { domains, sites } = places;
      const rankings = rankingsOf(study);
      return {
        study,
        first: study.rounds[0]?.label ?? '',
        last: study.rounds.at(-1)?.label ?? '',
        unit: study.view.by === 'url' ? 'URL' : 'page',
        sites,
        tables: {
          growth,
          totals,
          cohorts,
          reasons,
          discovery: discoveryRows(study, sourceSets),
          searches: searchRows(study),
          drift: driftRows(study, { counts, sourceSets, rankings }),
          'source-cohorts': sourceCohorts,
          overlap: overlapRows(study, sourceSets, rankings),
          size: sizeRows(study, sourceSets),
          domains,
        },
      };
    },
  };
}

export const ofRound = <R extends { round: string }>(rows: readonly R[], label: string): R[] =>
  rows.filter(({ round }) => round === label);
