import { capabilitiesOf } from '../../model/search.js';
import { sourceSetsTally, pagesIn, pairsOf, type SourceSet } from '../measures/drift/source-sets.js';
import { chao2, chapman, type Estimate } from '../measures/drift/estimators.js';
import type { Study } from '../study.js';
import { ROUND, column, type Table } from './table.js';

export type SizeRow = {
  round: string;
  scope: string;
  estimator: 'chapman' | 'chao2';
  sources: string;
  finished: boolean;
  seen: number;
  estimate: number;
  low: number;
  high: number;
};

const LEAST_SHARED = 10;

/** The engines of one scope that answer from one index, which count as one list. */
interface List {
  readonly scope: string;
  readonly index: string;
  readonly members: { readonly place: number; readonly name: string; readonly finished: boolean }[];
}

function listsOf({ sources }: Study, round: number): List[] {
  const lists: List[] = [];
  sources.forEach(({ name, searches }, place) => {
    const search = searches[round];
    if (!search || !capabilitiesOf(search.profile).showsCoverage) return;
    const { scope, index } = search.profile;
    const member = { place, name, finished: search.finished };
    const list = lists.find((each) => each.scope === scope && each.index === index);
    if (list) list.members.push(member);
    else lists.push({ scope, index, members: [member] });
  });
  return lists;
}

function estimatesOf(lists: readonly List[], sourceSets: readonly SourceSet[]): Omit<SizeRow, 'round' | 'scope'>[] {
  const pagesOn = (some: readonly List[], keep: (times: number) => boolean): number =>
    pagesIn(sourceSets, ({ sources }) =>
      keep(some.filter(({ members }) => members.some(({ place }) => sources.includes(place))).length),
    );
  const seenOn = (some: readonly List[]): number => pagesOn(some, (times) => times > 0);
  const onExactly = (some: readonly List[], wanted: number): number => pagesOn(some, (times) => times === wanted);
  const row = (
    estimator: SizeRow['estimator'],
    some: readonly List[],
    { estimate, low, high }: Estimate,
  ): Omit<SizeRow, 'round' | 'scope'> => ({
    estimator,
    sources: some.map(({ members }) => members.map(({ name }) => name).join('+')).join(' '),
    finished: some.every(({ members }) => members.every(({ finished }) => finished)),
    seen: seenOn(some),
    estimate,
    low,
    high,
  });

  const pairs = pairsOf(lists).filter((pair) => onExactly(pair, 2) >= LEAST_SHARED);
  const byPair = pairs.map(([a, b]) => row('chapman', [a, b], chapman(seenOn([a]), seenOn([b]), onExactly([a, b], 2))));
  const linked = lists.filter((list) => pairs.some((pair) => pair.includes(list)));
  if (linked.length < 3) return byPair;
  const counts = {
    lists: linked.length,
    seen: seenOn(linked),
    once: onExactly(linked, 1),
    twice: onExactly(linked, 2),
  };
  return [row('chao2', linked, chao2(counts)), ...byPair];
}

/** Within a round and scope, the estimate from the most lists comes first. */
export function sizeRows(study: Study, sourceSets: readonly (readonly SourceSet[])[]): SizeRow[] {
  return study.rounds.flatMap(({ label }, t) => {
    const lists = listsOf(study, t);
    return [...new Set(lists.map(({ scope }) => scope))].flatMap((scope) =>
      estimatesOf(
        lists.filter((list) => list.scope === scope),
        sourceSets[t] ?? [],
      ).map((estimate) => ({ round: label, scope, ...estimate })),
    );
  });
}

export const size: Table = {
  name: 'size',
  rowFor: "round, scope and estimate of the topic's size",
  columns: () => [
    ROUND,
    column('scope', 'string', 'What the engines search: web, scholarly, or one collection.'),
    column('estimator', 'string', 'chapman for a pair of indexes that share ten pages, chao2 for three or more.'),
    column('sources', 'string', 'The engines used, separated by spaces. Vendors of one index are joined by +.'),
    column('finished', 'boolean', 'Whether all were searched to their end.'),
    column('seen', 'integer', 'The matching pages that they returned.'),
    column('estimate', 'number', 'The pages on the topic. Engines favour the same pages, so it is a lower bound.'),
    column('low', 'number', 'The start of its 95% interval.'),
    column('high', 'number', 'The end of its 95% interval.'),
  ],
  rows: (study) => sizeRows(study, study.tally({ all: sourceSetsTally(study) }).all),
};
