import { share } from '../../analysis/tables/table.js';
import type { Grid, Section } from '../model.js';
import type { ReportPart } from '../parts.js';
import type { Results } from '../results.js';
import { NONE, count, percent, period, range, whole } from '../../analysis/wording.js';
import { driftFigure } from './drift-figure.js';
import { engineBehaviour } from './engine-behaviour.js';
import { coverageFigure, firstResultsFigure, seriesOf, statusesFigure } from './engine-figures.js';
import { sourceRoundsGrids } from './source-rounds.js';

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
      `Coverage: its share of the last round's matching ${unit}s. Precision: the share of its results that match.` +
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
      `Relative coverage is its share of the matching ${unit}s that any engine returned. ` +
      'Unique ones only it returned. Stale results are dead or do not match. ' +
      `A forgotten ${unit} is elsewhere if the engine returns the same text at ` +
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

function engineSections(results: Results): Section[] {
  const engines = seriesOf(results, { engines: true });
  const others = seriesOf(results, { engines: false });
  const sections: Section[] = [];
  if (engines.some(({ rows }) => rows.some(({ matches }) => matches > 0))) {
    const blocks = [
      enginesGrid(results),
      ...engineBehaviour(results),
      ...(results.first === results.last ? [] : [coverageFigure(results, engines)]),
      ...driftFigure(results, engines),
      statusesFigure(results, engines),
      ...sourceRoundsGrids(results, 'engine', engines),
      overlapGrid(results),
      ...firstResultsFigure(results, engines),
    ];
    sections.push({ id: 'engines', title: 'What the engines cover and forget', blocks, papers: ['barIlan'] });
  }
  if (others.length > 0) {
    const blocks = sourceRoundsGrids(results, 'source', others);
    sections.push({ id: 'lists', title: 'Lists and crawls', blocks });
  }
  return sections;
}

export const enginesPart: ReportPart = { write: (results) => ({ sections: engineSections(results) }) };
