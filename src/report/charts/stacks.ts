import { sumOf } from '../../system/sum.js';
import type { Chart, LegendEntry } from '../model.js';
import { whole, type Selection } from '../../analysis/wording.js';
import { textWidth } from './theme.js';
import type { Timeline } from './timeline.js';

/** One layer of a stack. An outlined one stands for what is not known. */
export interface Layer<R> extends LegendEntry {
  value(row: R): number;
  pages(row: R): Selection;
}

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

const countTick = (value: number): string => (Number.isInteger(value) ? COMPACT.format(value) : '');

export const heightOf = <R>(layers: readonly Layer<R>[], row: R): number => sumOf(layers, (layer) => layer.value(row));

/** The layers that have anything in them. */
export const occurring = <R>(layers: readonly Layer<R>[], rows: readonly R[]): Layer<R>[] =>
  layers.filter((layer) => rows.some((row) => layer.value(row) > 0));

interface StackOptions<R> {
  readonly title?: string;
  /** The top of the scale, for charts that are to be compared. */
  readonly most?: number;
  /** The number written over a bar, where there is room. */
  readonly total?: (row: R) => number;
}

/** A bar of counts for each round. */
export function stacks<R extends { round: string }>(
  timeline: Timeline,
  all: readonly R[],
  layers: readonly Layer<R>[],
  { title, most, total }: StackOptions<R> = {},
): Chart {
  const rows = all.filter(({ round }) => timeline.has(round));
  const pieces = rows.flatMap((row) =>
    layers.flatMap((layer, place) => {
      const y1 = heightOf(layers.slice(0, place), row);
      const value = layer.value(row);
      const tip = `${row.round}, ${layer.label}: ${whole(value)}`;
      return value > 0 ? { ...timeline.bar(row.round), y1, y2: y1 + value, layer, tip, pages: layer.pages(row) } : [];
    }),
  );
  const top = most ?? Math.max(...rows.map((row) => heightOf(layers, row)));
  return {
    title,
    draw(canvas) {
      const { Plot, link, width } = canvas;
      const hasRoom = rows.length * (textWidth(whole(top)) + 20) < width - 60;
      const bars = layers.map(({ colour, swatch }, place) =>
        Plot.rect(
          pieces.filter(({ layer }) => layer === layers[place]),
          {
            x1: 'x1',
            x2: 'x2',
            y1: 'y1',
            y2: 'y2',
            title: 'tip',
            href: ({ pages }) => link(pages),
            fill: colour,
            shapeRendering: timeline.isDense ? 'crispEdges' : undefined,
            ...(swatch === 'outline' && { fillOpacity: 0.15, stroke: colour, strokeWidth: timeline.isDense ? 0.3 : 1 }),
          },
        ),
      );
      return timeline.plot(canvas, {
        y: { domain: [0, Math.max(1, top)], nice: true, tickFormat: countTick },
        marks: [
          ...bars,
          Plot.ruleY([0], { strokeOpacity: 0.5 }),
          total &&
            hasRoom &&
            Plot.text(rows, {
              x: ({ round }: R) => timeline.at(round),
              y: (row: R) => heightOf(layers, row),
              text: (row: R) => whole(total(row)),
              dy: -9,
              fontWeight: 600,
            }),
        ].filter((mark) => mark !== false),
      });
    },
  };
}
