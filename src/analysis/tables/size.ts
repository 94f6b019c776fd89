import type { Estimate } from '../../model/estimate.js';
import { sumOf } from '../../system/sum.js';
import { chao2 } from '../measures/drift/estimators.js';
import { sourceSetsTally, type SourceSet } from '../measures/drift/source-sets.js';
import {
  listsOf,
  overlapsByScope,
  sizeByPage,
  sizeBySite,
  sizeToQuote,
  type ListOverlap,
} from '../measures/drift/topic-size.js';
import type { Study } from '../study.js';
import { ROUND, column, type Table } from './table.js';

export type SizeRow = {
  round: string;
  scope: string;
  estimator: 'chao1989' | 'chao2' | 'chapman';
  sources: string;
  finished: boolean;
  seen: number;
  estimate: number;
  low: number;
  high: number;
  lowBySite: number | null;
  highBySite: number | null;
};

const chao2From = ({ lists, seen, alone, twice }: ListOverlap): ReturnType<typeof chao2> =>
  chao2({ lists: lists.length, seen: seen.total, once: sumOf(alone, ({ total }) => total), twice: twice.total });

/** Within a round and scope, the estimate to quote comes first. */
export function sizeRows(study: Study, sourceSets: readonly (readonly SourceSet[])[]): SizeRow[] {
  return study.rounds.flatMap(({ label }, t) =>
    overlapsByScope(listsOf(study, t), sourceSets[t] ?? []).flatMap((overlaps) => {
      const { scope, pairs, all } = overlaps;
      const bySiteOf = (overlap: ListOverlap): Estimate =>
        overlap.lists.length === all.lists.length ? sizeToQuote(overlaps, sourceSets[t] ?? []) : sizeBySite(overlap);
      function rowOf(estimator: SizeRow['estimator'], overlap: ListOverlap): SizeRow {
        const { estimate, low, high } = estimator === 'chao2' ? chao2From(overlap) : sizeByPage(overlap);
        const bySite = estimator === 'chao2' ? undefined : bySiteOf(overlap);
        const lists = overlap.lists.map(({ sources }) => sources.flatMap((s) => study.sources[s] ?? []));
        return {
          round: label,
          scope,
          estimator,
          sources: lists.map((list) => list.map(({ name }) => name).join('+')).join(' '),
          finished: lists.flat().every(({ absences }) => absences[t] === 'evidence'),
          seen: overlap.seen.total,
          estimate,
          low,
          high,
          lowBySite: bySite?.low ?? null,
          highBySite: bySite?.high ?? null,
        };
      }
      const together = all.lists.length > 2 ? [rowOf('chao1989', all), rowOf('chao2', all)] : [];
      return [...together, ...pairs.map((pair) => rowOf('chapman', pair))];
    }),
  );
}

export const size: Table = {
  name: 'size',
  rowFor: "round, scope and estimate of the topic's size",
  columns: () => [
    ROUND,
    column('scope', 'string', 'What the engines search: web, scholarly, or one collection.'),
    column(
      'estimator',
      'string',
      'chapman for two indexes that share ten pages, chao1989 for more. chao2 is too high where they differ in reach.',
    ),
    column('sources', 'string', 'The engines used, separated by spaces. Vendors of one index are joined by +.'),
    column('finished', 'boolean', 'Whether all were read to their end. An unfinished search is never used.'),
    column('seen', 'integer', 'The matching pages that they returned.'),
    column('estimate', 'number', 'The pages on the topic. It is too low if the engines favour the same pages.'),
    column('low', 'number', 'The start of its 95% interval, if pages were independent.'),
    column('high', 'number', 'The end of that interval.'),
    column('lowBySite', 'number', 'The start of the 95% interval to quote, which resamples sites.'),
    column('highBySite', 'number', 'The end of that interval.'),
  ],
  rows: (study) => sizeRows(study, study.tally({ all: sourceSetsTally(study) }).all),
};
