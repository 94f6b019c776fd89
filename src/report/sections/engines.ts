import type { DriftRow } from '../../analysis/tables/drift.js';
import { share } from '../../analysis/tables/table.js';
import { sumOf } from '../../system/sum.js';
import type { Grid, Section } from '../model.js';
import type { Results } from '../results.js';
import { count, percent, points, range, whole, type Phrase } from '../../analysis/wording.js';
import { driftFigure } from './drift-figure.js';
import {
  RETURNED,
  coverageFigure,
  firstResultsFigure,
  statusesFigure,
  seriesOf,
  type SourceSeries,
} from './engine-figures.js';

const MOST_ROWS = 32;

/** An engine over the whole period. */
export interface Standing {
  readonly source: string;
  readonly forgettingRate: number | null;
  readonly forgettable: number;
  readonly recoveryRate: number | null;
  readonly latest: DriftRow | undefined;
}

/** Engines by their rate of forgetting, the highest first. Rounds that leave a rate in doubt are left out of it. */
export function standingsOf(series: readonly SourceSeries[]): Standing[] {
  return series
    .map(({ source, rows }) => {
      const forgetting = rows.filter((row) => row.forgettingRate === row.forgettingRateHigh);
      const recovery = rows.filter((row) => row.recoveryRate === row.recoveryRateHigh);
      const forgettable = sumOf(forgetting, (row) => row.forgettable);
      return {
        source,
        forgettable,
        forgettingRate: share(
          sumOf(forgetting, (row) => row.newlyForgotten),
          forgettable,
        ),
        recoveryRate: share(
          sumOf(recovery, (row) => row.newlyRecovered),
          sumOf(recovery, (row) => row.recoverable),
        ),
        latest: rows.at(-1),
      };
    })
    .sort((a, b) => (b.forgettingRate ?? -1) - (a.forgettingRate ?? -1));
}

function standingsGrid({ unit, last }: Results, series: readonly SourceSeries[]): Grid {
  return {
    kind: 'grid',
    title: 'Engines, by how fast they forget',
    note:
      `Forgets: of the matching ${unit}s that it held, the share that it dropped in a round. Recovers: of those it had ` +
      'dropped, the share that it returned again. Both are over all rounds that leave no doubt; the rest is from its latest.',
    head: ['Engine', 'Forgets', 'Recovers', 'Coverage', 'Precision', 'Stale', 'Unique', 'Noise floor'],
    rows: standingsOf(series).flatMap(({ source, forgettingRate, recoveryRate, latest }) => {
      if (!latest) return [];
      const { round } = latest;
      const row = [
        round === last ? source : `${source} (until ${round})`,
        percent(forgettingRate),
        percent(recoveryRate),
        range(latest.coverage, latest.coverageHigh, percent),
        percent(latest.precision),
        count(latest.stale, { round, source, status: 'stale' }),
        { text: range(latest.uniqueLow, latest.unique, whole), pages: { round, source, found: 'alone' } },
        percent(latest.noiseFloor),
      ];
      return [row];
    }),
  };
}

function cellsOf(row: DriftRow): Phrase[] {
  const { round, source } = row;
  const status = (name: 'recovered' | 'missed'): Phrase => count(row[name], { round, source, status: name });
  const bounded = (name: 'forgotten' | 'uncovered', high: number): Phrase =>
    high === row[name]
      ? count(high, { round, source, status: name })
      : { text: range(row[name], high, whole), pages: { round, source, status: `${name},unknown` } };
  return [
    round + (row.finished ? '' : ' †') + (row.change === 'reconfigured' ? ' ‡' : ''),
    count(row.returned, { round, source, status: RETURNED }),
    range(row.coverage, row.coverageHigh, percent),
    row.withinNoise ? `(${points(row.drift)})` : range(row.driftLow, row.driftHigh, points),
    bounded('forgotten', row.forgottenHigh),
    status('recovered'),
    status('missed'),
    bounded('uncovered', row.uncovered + row.unknown - (row.forgottenHigh - row.forgotten)),
  ];
}

function roundsGrid(title: string, heading: string, series: readonly SourceSeries[]): Grid {
  const most = Math.max(4, Math.min(12, Math.floor(MOST_ROWS / series.length)));
  const shown = series.map(({ rows }) => rows.slice(-most));
  const any = (test: (row: DriftRow) => unknown): boolean => shown.flat().some(test);
  const notes = [
    any(({ panel }) => panel) && 'Drift is in percentage points.',
    any(({ withinNoise }) => withinNoise) && 'In brackets, it is within the noise floor, and no finding.',
    any(({ drift, steadyDrift }) => drift !== null && steadyDrift !== drift) &&
      'A source that joined later has widened the panel; steadyDrift in the drift table leaves out what it brought.',
    any(({ finished }) => !finished) && '† The search was cut short, so what it did not return is given as a range.',
    any(({ change }) => change === 'reconfigured') && '‡ The source was reconfigured.',
    series.some(({ rows }) => rows.length > most) && `The last ${most} rounds are shown; the drift table has all.`,
  ];
  return {
    kind: 'grid',
    title,
    note: notes.filter(Boolean).join(' ') || undefined,
    head: [heading, 'Round', 'Returned', 'Coverage', 'Drift', 'Forgotten', 'Recovered', 'Missed', 'Uncovered'],
    labels: 2,
    rows: shown.flatMap((rows) => rows.map((row, place) => [place === 0 ? row.source : '', ...cellsOf(row)])),
  };
}

export function engineSections(results: Results): Section[] {
  const engines = seriesOf(results, { engines: true });
  const others = seriesOf(results, { engines: false });
  const sections: Section[] = [];
  if (engines.some(({ rows }) => rows.some(({ matches }) => matches > 0))) {
    const blocks = [
      standingsGrid(results, engines),
      ...(results.first === results.last ? [] : [coverageFigure(results, engines)]),
      ...driftFigure(results, engines),
      statusesFigure(results, engines),
      ...firstResultsFigure(results, engines),
      roundsGrid('Each engine, round by round', 'Engine', engines),
    ];
    sections.push({ id: 'engines', title: 'What the engines cover and forget', blocks });
  }
  if (others.length > 0) {
    const blocks = [roundsGrid('Each list and crawl, round by round', 'Source', others)];
    sections.push({ id: 'lists', title: 'Lists and crawls', blocks });
  }
  return sections;
}
