import { sourceSetsTally, pagesIn, pairsOf, type SourceSet } from '../measures/drift/source-sets.js';
import { rankOverlap, rankingsOf, type Ranking } from '../measures/drift/rankings.js';
import type { Study } from '../study.js';
import { ROUND, SOURCE, column, share, type Table } from './table.js';

export type OverlapRow = {
  round: string;
  source: string;
  other: string;
  finished: boolean;
  shared: number;
  either: number;
  jaccard: number | null;
  rankOverlap: number | null;
};

export function overlapRows(
  { rounds, sources }: Study,
  sourceSets: readonly (readonly SourceSet[])[],
  rankings: readonly ReadonlyMap<string, Ranking>[],
): OverlapRow[] {
  return rounds.flatMap(({ label }, t) => {
    const asked = sources.flatMap(({ name, absences }, s) => (absences[t] ? { name, s, absence: absences[t] } : []));
    return pairsOf(asked).map(([a, b]) => {
      const shared = pagesIn(sourceSets[t] ?? [], ({ sources: by }) => by.includes(a.s) && by.includes(b.s));
      const either = pagesIn(sourceSets[t] ?? [], ({ sources: by }) => by.includes(a.s) || by.includes(b.s));
      return {
        round: label,
        source: a.name,
        other: b.name,
        finished: a.absence === 'evidence' && b.absence === 'evidence',
        shared,
        either,
        jaccard: share(shared, either),
        rankOverlap: rankOverlap(rankings[t]?.get(a.name), rankings[t]?.get(b.name)),
      };
    });
  });
}

export const overlap: Table = {
  name: 'overlap',
  rowFor: 'round and pair of sources',
  columns: () => [
    ROUND,
    SOURCE,
    column('other', 'string', "The other source's name."),
    column('finished', 'boolean', 'Whether both were searched to their end. If not, only what was read is compared.'),
    column('shared', 'integer', 'Matching pages that both returned.'),
    column('either', 'integer', 'Matching pages that either returned.'),
    column('jaccard', 'number', 'shared / either.'),
    column('rankOverlap', 'number', 'Rank-biased overlap of their answers to the unsplit query, at p = 0.9.'),
  ],
  rows: (study) => overlapRows(study, study.tally({ all: sourceSetsTally(study) }).all, rankingsOf(study)),
};
