import type { DriftRow } from '../../analysis/tables/drift.js';
import { period, points, range, whole } from '../../analysis/wording.js';
import { COLOURS, GREY } from '../charts/theme.js';
import { Timeline } from '../charts/timeline.js';
import type { Chart, Figure, LegendEntry } from '../model.js';
import { hasChanged, type Results } from '../results.js';
import type { SourceSeries } from './engine-figures.js';

/** One part of a round's bar, from one count of pages to another. Dropped pages lie below the axis. */
interface Piece extends LegendEntry {
  ends(row: DriftRow): readonly [from: number, to: number];
}

const PIECES: readonly Piece[] = [
  { label: 'Caught up', colour: COLOURS.retrieved, ends: ({ caughtUp }) => [0, caughtUp] },
  { label: 'Dropped', colour: COLOURS.forgotten, ends: ({ dropped }) => [0, -dropped] },
  { label: 'May have dropped', colour: GREY, swatch: 'outline', ends: (row) => [-row.dropped, -row.droppedHigh] },
];
const NET: LegendEntry = { label: 'Drift: the two together', colour: 'currentColor', swatch: 'dot' };

/** The scale reaches at least this far, so that a few pages do not look like an upheaval. */
const LEAST_EXTENT = 0.04;
/** Room above the bars for the word that marks a change. */
const HEADROOM = 1.2;

const isDrawn = (piece: Piece, row: DriftRow): boolean => new Set(piece.ends(row)).size > 1;

const tipOf = ({ round, caughtUp, dropped, droppedHigh, panel }: DriftRow): string =>
  `${round}: caught up ${whole(caughtUp)} and dropped ${range(dropped, droppedHigh, whole)} of ${whole(panel)}`;

export function driftFigure({ study, unit, tables, findings }: Results, series: readonly SourceSeries[]): Figure[] {
  const measured = series
    .map(({ source, rows }) => ({ source, rows: rows.filter(({ panel }) => panel > 0) }))
    .filter(({ rows }) => rows.length > 0);
  const all = measured.flatMap(({ rows }) => rows);
  if (all.length === 0) return [];
  const isChange = (row: DriftRow): boolean => hasChanged({ findings }, row);
  const timeline = new Timeline(study.rounds, new Set(all.filter(isChange).map(({ round }) => round)));
  // What is in doubt can span everything, so only what is known sets the scale.
  const extent =
    HEADROOM * Math.max(LEAST_EXTENT, ...all.map((row) => Math.max(row.dropped, row.caughtUp) / row.panel));
  const pieces = PIECES.filter((piece) => all.some((row) => isDrawn(piece, row)));

  function chartOf({ source, rows: own }: (typeof measured)[number]): Chart {
    const rows = own.filter(({ round }) => timeline.has(round));
    const lagDays = tables.engines.find((engine) => engine.source === source)?.lagDays;
    const x = ({ round }: DriftRow): number => timeline.at(round);
    return {
      title: lagDays ? `${source}, with a lag of ${period(lagDays)}` : source,
      draw(canvas) {
        const { Plot } = canvas;
        const bars = pieces.map((piece) =>
          Plot.rect(
            rows.filter((row) => isDrawn(piece, row)),
            {
              x1: ({ round }: DriftRow) => timeline.bar(round).x1,
              x2: ({ round }: DriftRow) => timeline.bar(round).x2,
              y1: (row: DriftRow) => piece.ends(row)[0] / row.panel,
              y2: (row: DriftRow) => piece.ends(row)[1] / row.panel,
              fill: piece.colour,
              ...(piece.swatch && { fillOpacity: 0.15, stroke: piece.colour, strokeWidth: timeline.isDense ? 0.2 : 1 }),
              title: tipOf,
            },
          ),
        );
        const mark = timeline.isDense ? '!' : 'changed';
        return timeline.plot(canvas, {
          height: 180,
          y: { domain: [-extent, extent], clamp: true, tickFormat: (share: number) => points(share).replace('.0', '') },
          marks: [
            ...bars,
            Plot.ruleY([0], { strokeOpacity: 0.5 }),
            Plot.dot(rows, { x, y: 'drift', r: timeline.isDense ? 1 : 3, fill: NET.colour, pointerEvents: 'none' }),
            Plot.text(rows.filter(isChange), { x, text: () => mark, frameAnchor: 'top', fontWeight: 600 }),
          ],
        });
      },
    };
  }

  const figure: Figure = {
    kind: 'figure',
    id: 'drift',
    title: `What each engine dropped and caught up, per 100 ${unit}s`,
    note:
      `Of the ${unit}s that match both in a round and in the one before. Drift is the net change in its coverage of ` +
      'them. An engine that merely lags is always catching up, so drift alone is no sign of a change.',
    legend: [...pieces, NET],
    charts: measured.map(chartOf),
    data: all.map(
      ({
        source,
        round,
        panel,
        caughtUp,
        dropped,
        droppedHigh,
        drift,
        driftLow,
        driftHigh,
        steadyDrift,
        noiseFloor,
      }) => ({
        source,
        round,
        panel,
        caughtUp,
        dropped,
        droppedHigh,
        drift,
        driftLow,
        driftHigh,
        steadyDrift,
        noiseFloor,
      }),
    ),
  };
  return [figure];
}
