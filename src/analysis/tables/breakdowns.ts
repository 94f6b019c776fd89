import { domainOf } from '../../model/url.js';
import { sourceSetsTally } from '../measures/drift/source-sets.js';
import { countsTally } from '../measures/drift/counts.js';
import { changesOf } from '../measures/drift/source-changes.js';
import type { Page } from '../classify/pages.js';
import type { Study, Tally } from '../study.js';
import { DRIFT_COLUMNS, driftRows } from './drift.js';
import { ROUND, column, type Column, type Table } from './table.js';

/** A way to sort pages into groups. */
interface Facet {
  readonly column: Column;
  of(page: Page): string | null;
}

const BY_TYPE: Facet = {
  column: column('type', 'string', 'The type when the page first matched.'),
  of: ({ type }) => type ?? null,
};
const BY_DOMAIN: Facet = {
  column: column('domain', 'string', 'The top-level domain at which the page was read, such as uk.'),
  of: ({ address }) => domainOf(address),
};
const BY_SITE: Facet = {
  column: column('site', 'string', 'The registrable domain at which the page was read, such as ox.ac.uk.'),
  of: ({ site }) => site,
};

export type GroupRow = { round: string; matches: number; firstSeen: number; disappeared: number; unknown: number };

/** The fates of whichever pages it is fed, round by round. */
export function groupTally({ rounds }: Study): Tally<GroupRow[]> {
  const rows = rounds.map(({ label }) => ({ round: label, matches: 0, firstSeen: 0, disappeared: 0, unknown: 0 }));
  return {
    add({ cohort, fates }) {
      rows.forEach((row, t) => {
        if (t === cohort) row.firstSeen += 1;
        if (fates[t] === 'disappeared') row.disappeared += 1;
        else if (fates[t] === 'unknown') row.unknown += 1;
        else if (fates[t]) row.matches += 1;
      });
    },
    result: () => rows,
  };
}

/** Each group with its pages, the largest first. Only ids are held, as there may be a site for every few pages. */
function* groupsOf(study: Study, facet: Facet): Iterable<[string | null, Iterable<Page>]> {
  const groups = new Map<string | null, number[]>();
  for (const page of study.pages()) {
    const key = facet.of(page);
    const ids = groups.get(key);
    if (ids) ids.push(page.id);
    else groups.set(key, [page.id]);
  }
  function* pages(ids: readonly number[]): Iterable<Page> {
    for (const id of ids) yield study.page(id) as Page;
  }
  for (const [key, ids] of [...groups].sort(([, a], [, b]) => b.length - a.length)) yield [key, pages(ids)];
}

const fatesBy = (facet: Facet): Table => ({
  name: `${facet.column.name}s`,
  rowFor: `${facet.column.name} and round`,
  columns: () => [
    facet.column,
    ROUND,
    column('matches', 'integer', 'Pages that match.'),
    column('firstSeen', 'integer', 'Those that match for the first time.'),
    column('disappeared', 'integer', 'Pages that matched before, and are gone or no longer match.'),
    column('unknown', 'integer', 'Pages that matched before, whose outcome is unknown.'),
  ],
  *rows(study) {
    for (const [key, pages] of groupsOf(study, facet)) {
      const { rows } = study.tally({ rows: groupTally(study) }, pages);
      if (rows.some(({ matches }) => matches > 0)) yield* rows.map((row) => ({ [facet.column.name]: key, ...row }));
    }
  },
});

const driftBy = (facet: Facet): Table => ({
  name: `drift-by-${facet.column.name}`,
  rowFor: `${facet.column.name}, round and source`,
  columns: () => [facet.column, ...DRIFT_COLUMNS],
  *rows(study) {
    const changes = changesOf(study.sources);
    for (const [key, pages] of groupsOf(study, facet)) {
      const { counts, sourceSets } = study.tally(
        { counts: countsTally(study), sourceSets: sourceSetsTally(study) },
        pages,
      );
      for (const row of driftRows(study, { counts, sourceSets, changes })) {
        if (row.matches + row.stale + row.unchecked > 0) yield Object.assign(row, { [facet.column.name]: key });
      }
    }
  },
});

export const BREAKDOWNS: readonly Table[] = [fatesBy, driftBy].flatMap((by) => [BY_TYPE, BY_DOMAIN, BY_SITE].map(by));
