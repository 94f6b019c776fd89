import type { DriftRow } from '../../analysis/tables/drift.js';
import type { SourceCohortRow } from '../../analysis/tables/source-cohorts.js';
import { capabilitiesOf } from '../../model/search.js';
import { curves, type SharePoint } from '../charts/curves.js';
import { heightOf, occurring, stacks, type Layer } from '../charts/stacks.js';
import { COLOURS, GREY, seriesColour } from '../charts/theme.js';
import { Timeline } from '../charts/timeline.js';
import type { Figure, LegendEntry } from '../model.js';
import type { Results } from '../results.js';
import { capitalised, inRound, whole, type Selection } from '../../analysis/wording.js';

/** One source's rows in the drift table. */
export interface SourceSeries {
  readonly source: string;
  readonly colour: string;
  readonly rows: readonly DriftRow[];
}

export const RETURNED = 'retrieved,recovered,missed';

/** The engines, or the lists and crawls. */
export function seriesOf({ study, tables }: Results, { engines }: { engines: boolean }): SourceSeries[] {
  return study.sources
    .filter(({ profile }) => (engines ? capabilitiesOf(profile).showsCoverage : !capabilitiesOf(profile).hasIndex))
    .map(({ name }, place) => ({
      source: name,
      colour: seriesColour(place),
      rows: tables.drift.filter(({ source }) => source === name),
    }));
}

const MARKS: readonly LegendEntry[] = [
  { label: 'Joined', colour: 'currentColor', swatch: 'triangle' },
  { label: 'Reconfigured', colour: 'currentColor', swatch: 'diamond' },
  { label: 'Left after this round', colour: 'currentColor', swatch: 'cross' },
  { label: 'Search cut short: at least this, at most the top of the bar', colour: 'currentColor', swatch: 'ring' },
];

export function coverageFigure({ study, unit }: Results, series: readonly SourceSeries[]): Figure {
  const following = new Map(study.rounds.map(({ label }, t) => [label, study.rounds[t + 1]]));
  function symbolOf({ round, source, change }: DriftRow): SharePoint['symbol'] {
    if (change) return change === 'joined' ? 'triangle' : 'diamond';
    const next = following.get(round);
    return next && !next.searches.some((search) => search.source === source) ? 'cross' : undefined;
  }
  const pagesOf = ({ round, source }: Pick<DriftRow, 'round' | 'source'>, column: string): Selection | undefined =>
    ({ returned: { round, source, status: RETURNED }, matches: { round, outcome: 'match' } })[column];
  const lines = series.map(({ source, colour, rows }) => ({
    name: source,
    colour,
    points: rows.flatMap((row): SharePoint | [] => {
      const { round, coverage: low, coverageHigh: high } = row;
      if (low === null || high === null) return [];
      return {
        round,
        low,
        high,
        value: low === high ? low : null,
        symbol: symbolOf(row),
        pages: pagesOf(row, 'returned') ?? {},
      };
    }),
  }));
  const points = lines.flatMap((line) => line.points);
  return {
    kind: 'figure',
    id: 'coverage',
    title: `Each engine's coverage of the matching ${unit}s`,
    note: 'The whole grows with every revisit and every new source, so even a steady engine may slope down.',
    legend: MARKS.filter(({ swatch }) =>
      points.some(({ symbol, value }) => symbol === swatch || (swatch === 'ring' && value === null)),
    ),
    charts: [
      curves(
        new Timeline(study.rounds),
        lines.filter((line) => line.points.length > 0),
      ),
    ],
    data: series.flatMap(({ rows }) =>
      rows.map(({ source, round, returned, matches, coverage, coverageHigh, change }) => ({
        source,
        round,
        returned,
        matches,
        coverage,
        coverageHigh,
        change,
      })),
    ),
    pagesOf,
  };
}

function layersOf<Name extends keyof typeof COLOURS, R extends Record<Name, number>>(
  names: readonly Name[],
  pagesOf: (row: R, name: Name) => Selection,
): Layer<R>[] {
  return names.map((name) => ({
    label: capitalised(name),
    colour: COLOURS[name],
    swatch: COLOURS[name] === GREY ? 'outline' : 'fill',
    value: (row) => row[name],
    pages: (row) => pagesOf(row, name),
  }));
}

const OF_MATCHES = ['retrieved', 'missed', 'recovered', 'forgotten', 'uncovered', 'unknown'] as const;

export function statusesFigure({ study, unit }: Results, series: readonly SourceSeries[]): Figure {
  const all = series.flatMap(({ rows }) => rows);
  const pagesOf = ({ round, source }: DriftRow, status: string): Selection => ({ round, source, status });
  const layers = occurring(layersOf(OF_MATCHES, pagesOf), all);
  const timeline = new Timeline(study.rounds);
  const most = Math.max(...all.map((row) => heightOf(layers, row)));
  return {
    kind: 'figure',
    id: 'statuses',
    title: `Every matching ${unit}, by its status at each engine`,
    note:
      'The engine returned the retrieved, missed and recovered ones. ' +
      'It had returned the forgotten ones before, and has ' +
      'never returned the uncovered ones. Missed ones are those that it found later than another source did.',
    legend: layers,
    charts: series.map(({ source, rows }) => stacks(timeline, rows, layers, { title: source, most })),
    data: all.map((row) => ({
      source: row.source,
      round: row.round,
      ...Object.fromEntries(OF_MATCHES.map((status) => [status, row[status]])),
    })),
    pagesOf,
  };
}

/** The paper's Figure 4, for the first set of pages that each engine returned. */
export function firstResultsFigure({ study, tables, unit }: Results, series: readonly SourceSeries[]): Figure[] {
  const sets = series.flatMap(({ source }) => {
    const first = tables['source-cohorts'].find((row) => row.source === source);
    const rows = tables['source-cohorts'].filter((row) => row.source === source && row.firstReturned === first?.round);
    return first && rows.length > 1
      ? { title: `${source}: ${whole(first.retrieved)} ${inRound(first.round)}`, rows }
      : [];
  });
  function pagesOf({ source, firstReturned, round }: SourceCohortRow, name: string): Selection {
    const set = { source, firstReturned, round };
    if (name === 'disappeared') return { ...set, fate: name };
    return { ...set, status: { retrieved: 'retrieved,missed', unknown: 'undecided' }[name] ?? name };
  }
  const data = sets.flatMap(({ rows }) => rows);
  const layers = occurring(layersOf(['retrieved', 'recovered', 'forgotten', 'disappeared', 'unknown'], pagesOf), data);
  const timeline = new Timeline(study.rounds);
  const figure: Figure = {
    kind: 'figure',
    id: 'first-results',
    detail: true,
    title: `What became of the ${unit}s that each engine returned first`,
    note:
      `A disappeared ${unit} is gone or no longer matches, which is no fault of the engine's. ` +
      'A forgotten one is still there.',
    legend: layers,
    charts: sets.map(({ title, rows }) => stacks(timeline, rows, layers, { title })),
    data,
    pagesOf,
  };
  return sets.length > 0 ? [figure] : [];
}
