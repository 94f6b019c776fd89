import type { DriftRow } from '../../analysis/tables/drift.js';
import { COLOURS, GREY } from '../charts/theme.js';
import { Timeline } from '../charts/timeline.js';
import type { Chart, Figure, LegendEntry } from '../model.js';
import type { Results } from '../results.js';
import { points, range } from '../../analysis/wording.js';
import type { SourceSeries } from './engine-figures.js';

const KINDS = {
  gain: { label: 'Gain', colour: COLOURS.retrieved },
  loss: { label: 'Loss', colour: COLOURS.forgotten },
  noise: { label: 'Within the noise floor', colour: GREY },
  bounds: { label: 'Bounds only, as a search was cut short', colour: GREY, swatch: 'outline' },
} satisfies Record<string, LegendEntry>;

function kindOf({ drift, withinNoise }: DriftRow): LegendEntry {
  if (drift === null) return KINDS.bounds;
  if (withinNoise) return KINDS.noise;
  return drift < 0 ? KINDS.loss : KINDS.gain;
}

export function driftFigure({ study, unit }: Results, series: readonly SourceSeries[]): Figure[] {
  const measured = series
    .map(({ source, rows }) => ({ source, rows: rows.filter(({ panel }) => panel > 0) }))
    .filter(({ rows }) => rows.length > 0);
  const all = measured.flatMap(({ rows }) => rows);
  const timeline = new Timeline(study.rounds);
  // Bounds can span everything, so only what is known sets the scale.
  const reach = 1.15 * Math.max(0.04, ...all.map(({ drift }) => Math.abs(drift ?? 0)));
  const legend = Object.values<LegendEntry>(KINDS).filter((kind) => all.some((row) => kindOf(row) === kind));

  const chartOf = ({ source, rows }: (typeof measured)[number]): Chart => ({
    title: source,
    draw: (canvas) =>
      timeline.plot(canvas, {
        height: 180,

        y: { domain: [-reach, reach], clamp: true, tickFormat: (change: number) => points(change).replace('.0', '') },
        marks: [
          ...legend.map((kind) =>
            canvas.Plot.rect(
              rows.filter((row) => kindOf(row) === kind),
              {
                x1: ({ round }: DriftRow) => timeline.bar(round).x1,
                x2: ({ round }: DriftRow) => timeline.bar(round).x2,
                y1: ({ drift, driftLow }: DriftRow) => (drift === null ? driftLow : 0),
                y2: 'driftHigh',
                fill: kind.colour,
                ...(kind.swatch && { fillOpacity: 0.15, stroke: kind.colour, strokeWidth: timeline.isDense ? 0.2 : 1 }),
                title: ({ round, driftLow, driftHigh }: DriftRow) =>
                  `${round}: ${range(driftLow, driftHigh, points)} points`,
              },
            ),
          ),
          canvas.Plot.ruleY([0], { strokeOpacity: 0.5 }),
        ],
      }),
  });
  const figure: Figure = {
    kind: 'figure',
    id: 'drift',
    title: 'Drift, in percentage points',
    note:
      `The change in an engine's coverage of the panel: the ${unit}s that match both in a round and in the one before.` +
      (legend.includes(KINDS.bounds) ? ' Bounds may run past the scale.' : ''),
    legend,
    charts: measured.map(chartOf),
    data: all.map(({ source, round, panel, drift, driftLow, driftHigh, steadyDrift, noiseFloor }) => ({
      source,
      round,
      panel,
      drift,
      driftLow,
      driftHigh,
      steadyDrift,
      noiseFloor,
    })),
  };
  return all.length > 0 ? [figure] : [];
}
