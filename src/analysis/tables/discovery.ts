import { capabilitiesOf } from '../../model/search.js';
import { sourceSetsTally, pagesIn, type SourceSet } from '../measures/drift/source-sets.js';
import type { Study } from '../study.js';
import { ROUND, column, type Table } from './table.js';

export type DiscoveryRow = {
  round: string;
  matches: number;
  byEngine: number | null;
  byListOrCrawl: number | null;
  revisitOnly: number | null;
  revisitOnlyLow: number | null;
};

export function discoveryRows({ rounds, sources }: Study, all: readonly (readonly SourceSet[])[]): DiscoveryRow[] {
  return rounds.map(({ label, searches }, t) => {
    const sourceSets = all[t] ?? [];
    const count = (keep: (set: SourceSet) => boolean): number | null =>
      searches.length > 0 ? pagesIn(sourceSets, keep) : null;
    const haveIndex = sources.map((source) => capabilitiesOf((source.searches[t] ?? source).profile).hasIndex);
    const isEngine = (s: number): boolean => haveIndex[s] === true;
    return {
      round: label,
      matches: pagesIn(sourceSets),
      byEngine: count(({ sources: by }) => by.some(isEngine)),
      byListOrCrawl: count(({ sources: by }) => by.length > 0 && !by.some(isEngine)),
      revisitOnly: count(({ sources: by }) => by.length === 0),
      revisitOnlyLow: count(({ sources: by, inDoubt }) => by.length + inDoubt.length === 0),
    };
  });
}

export const discovery: Table = {
  name: 'discovery',
  rowFor: 'round: pages found by search, and only by revisiting',
  columns: () => [
    ROUND,
    column('matches', 'integer', 'Pages that match.'),
    column('byEngine', 'integer', 'Those that an engine returned. Empty where the round names no source.'),
    column('byListOrCrawl', 'integer', 'Those that only a list or a crawl gave.'),
    column('revisitOnly', 'integer', 'Those that no source returned.'),
    column('revisitOnlyLow', 'integer', 'Those that no source returned, and no unfinished search leaves in doubt.'),
  ],
  rows: (study) => discoveryRows(study, study.tally({ all: sourceSetsTally(study) }).all),
};
