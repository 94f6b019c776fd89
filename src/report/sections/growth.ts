import { share } from '../../analysis/tables/table.js';
import { DOCUMENT_TYPES, type DocumentType } from '../../model/document.js';
import { isPast } from '../../model/facts.js';
import type { GrowthRow } from '../../analysis/tables/growth.js';
import { entryOf } from '../../system/maps.js';
import { sumOf } from '../../system/sum.js';
import { occurring, stacks, type Layer } from '../charts/stacks.js';
import { GREY, seriesColour } from '../charts/theme.js';
import { Timeline } from '../charts/timeline.js';
import { evenly, type Figure, type Grid, type Section } from '../model.js';
import type { ReportPart } from '../parts.js';
import type { Results } from '../results.js';
import { count, percent, whole, type Selection } from '../../analysis/wording.js';

interface TypeGroup {
  readonly label: string;
  readonly types: readonly (DocumentType | null)[];
}

/** The columns of the paper's Table 1. */
const PAPER_GROUPS: readonly TypeGroup[] = [
  { label: 'HTML or text', types: ['html', 'text'] },
  { label: 'PDF', types: ['pdf'] },
  { label: 'MS Office', types: ['doc', 'docx', 'xls', 'xlsx', 'ppt', 'pptx', 'rtf'] },
  { label: 'PostScript', types: ['ps'] },
  { label: 'XML', types: ['xml'] },
];

const GROUPS: readonly TypeGroup[] = [
  ...PAPER_GROUPS,
  { label: 'Other', types: DOCUMENT_TYPES.filter((type) => !PAPER_GROUPS.some(({ types }) => types.includes(type))) },
  { label: 'No type', types: [null] },
];

const MOST_ROUNDS = 16;

type RoundCounts = Record<string, number | string> & { round: string; total: number; unknown: number };

const within = <R extends { type: DocumentType | null }>(rows: readonly R[], { types }: TypeGroup): R[] =>
  rows.filter(({ type }) => types.includes(type));

const typeOf = ({ types }: TypeGroup): string => types.map((type) => type ?? 'none').join();

function pagesOf({ round }: RoundCounts, column: string): Selection {
  const group = GROUPS.find(({ label }) => label === column);
  return { round, outcome: column === 'unknown' ? 'unknown' : 'match', type: group && typeOf(group) };
}

function growthFigure({ study, unit }: Results, rounds: readonly RoundCounts[]): Figure {
  const layer = (column: string, colour: string): Layer<RoundCounts> => ({
    label: column,
    colour,
    value: (row) => Number(row[column] ?? 0),
    pages: (row) => pagesOf(row, column),
  });
  const unknown = { ...layer('unknown', GREY), label: 'Outcome unknown', swatch: 'outline' } as const;
  const layers = occurring([...GROUPS.map(({ label }, place) => layer(label, seriesColour(place))), unknown], rounds);
  return {
    kind: 'figure',
    id: 'growth',
    title: `Matching ${unit}s by file type`,
    note: layers.includes(unknown)
      ? `${unit === 'URL' ? 'URL' : 'Page'}s that could not be judged stand on top, outside the totals. Any of them may match.`
      : undefined,
    legend: layers,
    charts: [stacks(new Timeline(study.rounds), rounds, layers, { total: ({ total }) => total })],
    data: rounds,
    pagesOf,
  };
}

function growthGrid({ tables, unit }: Results, groups: readonly TypeGroup[], rounds: readonly RoundCounts[]): Grid {
  const ever = sumOf(tables.totals, ({ pages }) => pages);
  const columns = [...groups.map(({ label }) => label), ...(rounds.some(({ unknown }) => unknown) ? ['unknown'] : [])];
  const shown = evenly(rounds, MOST_ROUNDS);
  return {
    kind: 'grid',
    title: `Matching ${unit}s in each round`,
    note:
      `Percentages are of the ${whole(ever)} that matched in any round.` +
      (shown.length < rounds.length
        ? ` ${shown.length} of ${rounds.length} rounds are shown; the growth table has all.`
        : ''),
    head: ['Round', 'Total (% of all)', ...columns.map((label) => (label === 'unknown' ? 'Unknown' : label))],
    rows: [
      ...shown.map((row) => [
        row.round,
        { text: `${whole(row.total)} (${percent(share(row.total, ever))})`, pages: pagesOf(row, 'total') },
        ...columns.map((column) => count(Number(row[column]), pagesOf(row, column))),
      ]),
      [
        'Whole period',
        count(ever, { outcome: 'match' }),
        ...groups.map((group) =>
          count(
            sumOf(within(tables.totals, group), ({ pages }) => pages),
            { outcome: 'match', type: typeOf(group) },
          ),
        ),
      ],
    ],
  };
}

function growthSection(results: Results): Section {
  const { study, tables } = results;
  const hasTypes = tables.totals.some(({ type }) => type !== null);
  const groups = GROUPS.filter(
    (group) => (hasTypes && PAPER_GROUPS.includes(group)) || within(tables.totals, group).length > 0,
  );
  const byRound = new Map<string, GrowthRow[]>();
  for (const row of tables.growth) entryOf(byRound, row.round, () => []).push(row);
  const rounds = study.rounds.map(({ label }): RoundCounts => {
    const rows = byRound.get(label) ?? [];
    return {
      round: label,
      total: sumOf(rows, ({ matches }) => matches),
      ...Object.fromEntries(groups.map((group) => [group.label, sumOf(within(rows, group), ({ matches }) => matches)])),
      unknown: sumOf(rows, ({ unknown }) => unknown),
    };
  });
  return {
    id: 'growth',
    // The counts of past rounds show how much was archived, and not how the topic grew.
    title: rounds.length > 1 && !study.rounds.some(isPast) ? 'How the topic grew' : 'What was found',
    blocks: [growthFigure(results, rounds), growthGrid(results, groups, rounds)],
  };
}

export const growthPart: ReportPart = { write: (results) => ({ sections: [growthSection(results)] }) };
