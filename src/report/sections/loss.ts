import type { CohortRow } from '../../analysis/tables/cohorts.js';
import type { ReasonRow } from '../../analysis/tables/reasons.js';
import { share } from '../../analysis/tables/table.js';
import { meaningOf } from '../../model/outcome.js';
import { curves } from '../charts/curves.js';
import { COLOURS, GREY, seriesColour, shortened, textWidth } from '../charts/theme.js';
import { Timeline } from '../charts/timeline.js';
import { paragraph, type Figure, type Grid, type Section, type Selection } from '../model.js';
import { ofRound, type Results } from '../results.js';
import { count, evenly, inRound, whole } from '../wording.js';

/** The lines of the paper's Table 2, and ours for what is not known. */
const LINES = [
  { column: 'trel', label: 'trel', pages: { fate: 'trel' } },
  { column: 'intermittent', label: 'intermittent', pages: { fate: 'intermittent' } },
  { column: 'inaccessible', label: 'inaccessible/disappeared', pages: { outcome: 'inaccessible' } },
  { column: 'noMatch', label: 'term not in document', pages: { outcome: 'no-match' } },
  { column: 'unknown', label: 'unknown', pages: { fate: 'unknown' } },
] as const;

const MOST_COHORTS = 8;
const MOST_REASONS = 12;

const sizeOf = (row: CohortRow): number => row.trel + row.intermittent + row.inaccessible + row.noMatch + row.unknown;

/** The cohorts that have been revisited, as many as can be shown, each with its rows. */
function cohortsOf({ tables, last }: Results): { all: number; shown: [CohortRow, ...CohortRow[]][] } {
  const firsts = tables.cohorts.filter(({ cohort, round }) => cohort === round && cohort !== last);
  const rowsOf = (first: CohortRow): [CohortRow, ...CohortRow[]] => [
    first,
    ...tables.cohorts.filter((row) => row.cohort === first.cohort && row !== first),
  ];
  return { all: firsts.length, shown: evenly(firsts, MOST_COHORTS).map(rowsOf) };
}

function survivalFigure(results: Results): Figure {
  const { all, shown } = cohortsOf(results);
  const data = shown.flat().map((row) => {
    const [pages, matches] = [sizeOf(row), row.trel + row.intermittent];
    const { cohort, round, unknown } = row;
    const [low, high] = [matches / pages, (matches + unknown) / pages];
    return { cohort, round, pages, matches, unknown, survival: share(matches, pages - unknown), low, high };
  });
  const pagesOf = ({ cohort, round }: (typeof data)[number], column: string): Selection | undefined =>
    ({
      pages: { cohort },
      matches: { cohort, round, outcome: 'match' },
      unknown: { cohort, round, outcome: 'unknown' },
    })[column];
  const lines = shown.map(([{ cohort }], place) => ({
    name: cohort,
    colour: seriesColour(place),
    points: data
      .filter((row) => row.cohort === cohort)
      .map((row) => ({ ...row, value: row.survival, pages: pagesOf(row, 'matches') ?? {} })),
  }));
  return {
    kind: 'figure',
    id: 'survival',
    title: 'The share of each cohort that still matches',
    note:
      `A cohort is the ${results.unit}s that first matched in one round. Shares are of known outcomes` +
      (data.some(({ unknown }) => unknown) ? '; a pale bar spans what the unknown ones leave possible.' : '.') +
      (shown.length < all ? ` ${shown.length} of ${all} cohorts are drawn.` : ''),
    charts: [curves(new Timeline(results.study.rounds), lines)],
    data,
    pagesOf,
  };
}

function cohortsGrid(results: Results): Grid {
  const { all, shown } = cohortsOf(results);
  const later = results.study.rounds.slice(1).map(({ label }) => label);
  const rounds = evenly(later, Math.max(...later.map(({ length }) => length)) > 7 ? 5 : 8);
  const lines = LINES.filter(({ column }) => column !== 'unknown' || shown.flat().some(({ unknown }) => unknown));
  const isCut = shown.length < all || rounds.length < later.length;
  return {
    kind: 'grid',
    title: 'What became of each cohort',
    note:
      'A trel page matches and has never lapsed; an intermittent one matches again after a lapse.' +
      (isCut ? ' Cohorts and rounds are shown at even steps; the cohorts table has all.' : ''),
    head: ['First identified in', '', ...rounds],
    labels: 2,
    rows: shown.flatMap(([{ cohort, trel }, ...rows]) =>
      lines.map(({ column, label, pages }, line) => [
        line === 0 ? { text: `${cohort} (total ${whole(trel)})`, pages: { cohort } } : '',
        label,
        ...rounds.map((round) => {
          const [row] = ofRound(rows, round);
          return row ? count(row[column], { cohort, round, ...pages }) : '';
        }),
      ]),
    ),
  };
}

function reasonsFigure({ tables, last, unit }: Results): Figure[] {
  const data = ofRound(tables.reasons, last)
    .filter(({ matchedBefore }) => matchedBefore > 0)
    .map(({ outcome, reason, matchedBefore }) => ({ outcome, reason, pages: matchedBefore }))
    .sort((a, b) => Number(a.outcome === 'unknown') - Number(b.outcome === 'unknown') || b.pages - a.pages);
  type Reason = Pick<ReasonRow, 'outcome' | 'reason' | 'pages'>;
  const pagesOf = ({ outcome, reason }: Reason): Selection => ({
    round: last,
    fate: outcome === 'unknown' ? 'unknown' : 'disappeared',
    outcome,
    reason: reason ?? 'none',
  });
  const largest = new Set(data.toSorted((a, b) => b.pages - a.pages).slice(0, MOST_REASONS));
  const bars = data
    .filter((row) => largest.has(row))
    .map((row, place) => ({
      ...row,
      place,
      name: shortened(row.reason ?? (row.outcome === 'no-match' ? 'term not in document' : 'no reason given'), 24),
    }));
  const legend = [
    { outcome: 'inaccessible', label: 'Inaccessible', colour: COLOURS.inaccessible },
    { outcome: 'no-match', label: 'No longer matches', colour: COLOURS['no-match'] },
    { outcome: 'unknown', label: 'Unknown: not counted as lost', colour: GREY, swatch: 'outline' as const },
  ].filter(({ outcome }) => bars.some((bar) => bar.outcome === outcome));
  const figure: Figure = {
    kind: 'figure',
    id: 'reasons',
    title: `Why ${unit}s that once matched did not ${inRound(last)}`,
    note: bars.length < data.length ? `The ${bars.length} commonest of ${data.length} reasons are drawn.` : undefined,
    legend,
    charts: [
      {
        draw: ({ Plot, link }) => ({
          height: 26 * bars.length + 8,
          margin: 4,
          marginLeft: 12 + Math.max(...bars.map(({ name }) => textWidth(name))),
          marginRight: 60,
          x: { axis: null },
          y: {
            domain: bars.map(({ place }) => place),
            tickFormat: (place: number) => bars[place]?.name,
            tickSize: 0,
            label: null,
            padding: 0.25,
          },
          marks: [
            ...legend.map(({ outcome, colour, swatch }) =>
              Plot.barX(
                bars.filter((bar) => bar.outcome === outcome),
                {
                  x: 'pages',
                  y: 'place',
                  fill: colour,
                  ...(swatch && { fillOpacity: 0.15, stroke: colour }),
                  title: ({ reason, name }) => meaningOf(reason ?? '') ?? name,
                  href: (row: Reason) => link(pagesOf(row)),
                },
              ),
            ),
            Plot.text(bars, { x: 'pages', y: 'place', text: ({ pages }) => whole(pages), textAnchor: 'start', dx: 6 }),
          ],
        }),
      },
    ],
    data,
    pagesOf,
  };
  return data.length > 0 ? [figure] : [];
}

export function lossSection(results: Results): Section {
  const blocks =
    cohortsOf(results).all > 0
      ? [survivalFigure(results), cohortsGrid(results), ...reasonsFigure(results)]
      : [paragraph(`No matching ${results.unit} has been revisited yet. The next round will show which of them last.`)];
  return { id: 'loss', title: 'What was lost', blocks };
}
