import type { DriftRow } from '../../analysis/tables/drift.js';
import { share } from '../../analysis/tables/table.js';
import type { Grid, Section } from '../model.js';
import type { ReportPart } from '../parts.js';
import type { Results } from '../results.js';
import { NONE, count, percent, period, range, whole, type Phrase } from '../../analysis/wording.js';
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

const rateOf = (least: number | null, most: number | null, pages: number): string =>
  pages > 0 ? `${range(least, most, percent)} of ${whole(pages)}` : NONE;

function enginesGrid({ tables, unit, first, last }: Results): Grid {
  const overTime = first !== last;
  const rows = tables.engines.flatMap((engine) => {
    const { source, droppable, recoverable, recovered, lagDays } = engine;
    const latest = tables.drift.findLast((row) => row.source === source);
    if (!latest) return [];
    const recovery = share(recovered, recoverable);
    const rates = [
      rateOf(engine.dropRate, engine.dropRateMost, droppable),
      range(engine.dropRateLow, engine.dropRateHigh, percent),
      rateOf(recovery, recovery, recoverable),
      lagDays ? period(lagDays) : whole(lagDays),
    ];
    const name = latest.round === last ? source : `${source} (until ${latest.round})`;
    const coverage = range(latest.coverage, latest.coverageHigh, percent);
    return [[name, coverage, percent(latest.precision), ...(overTime ? rates : [])]];
  });
  return {
    kind: 'grid',
    title: overTime ? 'Engines, by how fast they forget' : 'Engines',
    note:
      `Coverage: its share of the last round's matching ${unit}s. Precision: the share of its results that match the query.` +
      (overTime ? ` Drops and recovers are per round. Lag: its mean delay in returning a known ${unit}.` : ''),
    head: ['Engine', 'Coverage', 'Precision', ...(overTime ? ['Drops', '95% interval', 'Recovers', 'Lag'] : [])],
    rows,
  };
}

/** The measures of Bar-Ilan (2002), and what else sets an engine apart. */
function overlapGrid({ tables, unit }: Results): Grid {
  return {
    kind: 'grid',
    title: 'Engines, beside each other and themselves',
    note:
      `Relative coverage is its share of the matching ${unit}s that any engine returned. Unique ones only it returned. ` +
      `Stale results are dead or do not match. A forgotten ${unit} is elsewhere if the engine returns the same text at ` +
      'another address. The noise floor is the share of results that differed when a query was sent twice.',
    // prettier-ignore
    head: [
      'Engine', 'Relative coverage', 'Over the period', 'Returned only once', 'Unique', 'Stale', 'Forgotten, but elsewhere',
      'Noise floor',
    ],
    rows: tables.engines.flatMap(({ source, relativeCoverage }) => {
      const latest = tables.drift.findLast((row) => row.source === source);
      if (!latest) return [];
      const { round } = latest;
      const row = [
        source,
        percent(latest.relativeCoverage),
        percent(relativeCoverage),
        percent(tables.recurrence.find((each) => each.source === source)?.share ?? null),
        { text: range(latest.uniqueLow, latest.unique, whole), pages: { round, source, found: 'alone' } },
        count(latest.stale, { round, source, status: 'stale' }),
        whole(latest.forgottenElsewhere),
        percent(latest.noiseFloor),
      ];
      return [row];
    }),
    detail: true,
  };
}

function cellsOf(row: DriftRow): Phrase[] {
  const { round, source } = row;
  const status = (name: 'recovered' | 'missed'): Phrase => count(row[name], { round, source, status: name });
  const bounded = (name: 'forgotten' | 'uncovered', high: number): Phrase =>
    high === row[name]
      ? count(high, { round, source, status: name })
      : { text: range(row[name], high, whole), pages: { round, source, status: `${name},maybe-${name}` } };
  return [
    round + (row.finished ? '' : ' †') + (row.change === 'reconfigured' ? ' ‡' : ''),
    count(row.returned, { round, source, status: RETURNED }),
    range(row.coverage, row.coverageHigh, percent),
    row.panel > 0 ? range(row.dropped, row.droppedHigh, whole) : NONE,
    row.panel > 0 ? whole(row.caughtUp) : NONE,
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
    'Dropped and caught up are since the round before. Missed: returned at last, after other sources. Uncovered: never returned.',
    any(({ finished }) => !finished) && '† The search was cut short, so what it did not return is given as a range.',
    any(({ change }) => change === 'reconfigured') && '‡ The source was reconfigured.',
    series.some(({ rows }) => rows.length > most) && `The last ${most} rounds are shown; the drift table has all.`,
  ];
  return {
    kind: 'grid',
    title,
    note: notes.filter(Boolean).join(' ') || undefined,
    head: [
      heading,
      'Round',
      'Returned',
      'Coverage',
      'Dropped',
      'Caught up',
      'Forgotten',
      'Recovered',
      'Missed',
      'Uncovered',
    ],
    labels: 2,
    rows: shown.flatMap((rows) => rows.map((row, place) => [place === 0 ? row.source : '', ...cellsOf(row)])),
  };
}

function engineSections(results: Results): Section[] {
  const engines = seriesOf(results, { engines: true });
  const others = seriesOf(results, { engines: false });
  const sections: Section[] = [];
  if (engines.some(({ rows }) => rows.some(({ matches }) => matches > 0))) {
    const blocks = [
      enginesGrid(results),
      ...(results.first === results.last ? [] : [coverageFigure(results, engines)]),
      ...driftFigure(results, engines),
      statusesFigure(results, engines),
      ...firstResultsFigure(results, engines),
      roundsGrid('Each engine, round by round', 'Engine', engines),
      overlapGrid(results),
    ];
    sections.push({ id: 'engines', title: 'What the engines cover and forget', blocks, papers: ['barIlan'] });
  }
  if (others.length > 0) {
    const blocks = [roundsGrid('Each list and crawl, round by round', 'Source', others)];
    sections.push({ id: 'lists', title: 'Lists and crawls', blocks });
  }
  return sections;
}

export const enginesPart: ReportPart = { write: (results) => ({ sections: engineSections(results) }) };
