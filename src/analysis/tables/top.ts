import { DAY } from '../../system/duration.js';
import { rankBiasedOverlap } from '../measures/drift/estimators.js';
import { newcomersIn, staysIn, topListsOf, type Exit, type TopList } from '../measures/samples/top-lists.js';
import type { Study } from '../study.js';
import { countHaving } from './answers.js';
import { PAGE_URL, ROUND, SOURCE, column, share, type Table } from './table.js';

export type TopRow = {
  round: string;
  source: string;
  pages: number;
  dead: number;
  offTopic: number;
  unknown: number;
  entered: number | null;
  turnover: number | null;
  rankOverlap: number | null;
  exited: number | null;
  fellInRank: number | null;
  leftIndex: number | null;
};

export function topRow(study: Study, list: TopList): TopRow {
  const { source, t, pages, before, exits } = list;
  const entered = newcomersIn(list)?.length;
  const exitsBy = (wanted: Exit): number | null =>
    before ? [...exits.values()].filter((exit) => exit === wanted).length : null;
  return {
    round: study.label(t),
    source,
    pages: pages.size,
    dead: countHaving(pages, t, 'inaccessible'),
    offTopic: countHaving(pages, t, 'no-match'),
    unknown: countHaving(pages, t, 'unknown'),
    entered: entered ?? null,
    turnover: entered === undefined ? null : share(entered, pages.size),
    rankOverlap: before ? rankBiasedOverlap([...before.pages], [...pages]) : null,
    exited: before ? exits.size : null,
    fellInRank: exitsBy('fell'),
    leftIndex: exitsBy('left'),
  };
}

const top: Table = {
  name: 'top',
  rowFor: 'round and engine whose top results were read',
  columns: () => [
    ROUND,
    SOURCE,
    column('pages', 'integer', 'The pages in the list.'),
    column('dead', 'integer', 'Those that are inaccessible.'),
    column('offTopic', 'integer', 'Those that do not match the query.'),
    column('unknown', 'integer', 'Those whose outcome is unknown.'),
    column('entered', 'integer', 'Those that its last list lacked. Empty if that list was of another length.'),
    column('turnover', 'number', 'entered / pages.'),
    column('rankOverlap', 'number', 'Rank-biased overlap with its last list, at p = 0.9.'),
    column('exited', 'integer', 'The pages of its last list that this one lacks.'),
    column('fellInRank', 'integer', 'Those that a probe still found in the index.'),
    column('leftIndex', 'integer', 'Those that probes showed to be gone from the index.'),
  ],
  rows: (study) => topListsOf(study).map((list) => topRow(study, list)),
};

const topStays: Table = {
  name: 'top-stays',
  rowFor: "unbroken stay of a page in an engine's top results",
  columns: () => [
    SOURCE,
    PAGE_URL,
    column('from', 'string', 'The first round of the stay.'),
    column('to', 'string', 'Its last round.'),
    column('rounds', 'integer', 'The lists that had the page.'),
    column('days', 'number', 'The days from the first of them to the last.'),
    column('exit', 'string', 'How it ended: fell (in rank), left (the index) or unknown. Empty if it has not ended.'),
  ],
  rows: (study) =>
    staysIn(topListsOf(study)).map(({ source, page, from, to, lists, exit }) => ({
      source,
      url: page.url,
      from: study.label(from),
      to: study.label(to),
      rounds: lists,
      days: ((study.rounds[to]?.date ?? 0) - (study.rounds[from]?.date ?? 0)) / DAY,
      exit: exit ?? null,
    })),
};

export const TOP_TABLES: readonly Table[] = [top, topStays];
