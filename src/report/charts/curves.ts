import type { SymbolImplementation } from '@observablehq/plot';
import type { Canvas, Chart } from '../model.js';
import { percent, range, type Selection } from '../../analysis/wording.js';
import { FONT_SIZE, percentTick, shortened, textWidth } from './theme.js';
import type { Timeline } from './timeline.js';

/** A share in one round. Without a `value`, only its bounds are known. */
export interface SharePoint {
  readonly round: string;
  readonly value: number | null;
  readonly low: number;
  readonly high: number;
  readonly symbol?: 'triangle' | 'diamond' | 'cross';
  readonly pages: Selection;
}

export interface ShareCurve {
  readonly name: string;
  readonly colour: string;
  readonly points: readonly SharePoint[];
}

const SYMBOLS = { triangle: 'triangle', diamond: 'diamond2', cross: 'times' } as const;
const HEIGHT = 300;

/** A piece of the curve's own line stands before its name, since curves may end close together. */
const KEY_LENGTH = 22;
const LINE_KEY: SymbolImplementation = {
  draw(path: { moveTo(x: number, y: number): void; lineTo(x: number, y: number): void }): void {
    path.moveTo(0, 0);
    path.lineTo(KEY_LENGTH, 0);
  },
};

/** Where each curve's name goes: level with its end, but clear of the others. */
function names(curves: readonly ShareCurve[]): { name: string; colour: string; y: number }[] {
  const line = (FONT_SIZE + 2) / (HEIGHT - 48);
  const ends = curves
    .map(({ name, colour, points }) => ({
      name: shortened(name, 16),
      colour,
      y: points.at(-1)?.value ?? points.at(-1)?.low ?? 0,
    }))
    .sort((a, b) => b.y - a.y);
  ends.forEach((end, place) => (end.y = Math.min(end.y, (ends[place - 1]?.y ?? Infinity) - line)));
  ends.reverse().forEach((end, place) => (end.y = Math.max(end.y, place * line)));
  return ends;
}

/** Shares over time, named at their ends. A line is dotted where it passes rounds for which it has no value. */
export function curves(timeline: Timeline, given: readonly ShareCurve[]): Chart {
  const all = given.map((curve) => ({ ...curve, points: curve.points.filter(({ round }) => timeline.has(round)) }));
  const points = all.flatMap(({ name, colour, points: own }) =>
    own.map((point) => {
      const shown = point.value === null ? range(point.low, point.high, percent) : percent(point.value);
      return { ...point, colour, x: timeline.at(point.round), tip: `${name}, ${point.round}: ${shown}` };
    }),
  );
  const steps = all.flatMap(({ colour, points: own }) =>
    own
      .filter(({ value }) => value !== null)
      .flatMap((to, place, known) => {
        const from = known[place - 1];
        if (!from) return [];
        const x1 = timeline.at(from.round);
        const x2 = timeline.at(to.round);
        return { x1, x2, y1: from.value, y2: to.value, colour, solid: timeline.adjoins(from.round, to.round) };
      }),
  );
  const labels = names(all);

  function draw(canvas: Canvas): ReturnType<Chart['draw']> {
    const { Plot, link, width } = canvas;
    const crowded = Math.max(...all.map((curve) => curve.points.length)) * 14 > width;
    const step = { x1: 'x1', x2: 'x2', y1: 'y1', y2: 'y2', stroke: 'colour', strokeLinecap: 'round' };
    const dot = { x: 'x', title: 'tip', href: ({ pages }: SharePoint) => link(pages) };
    const key = { y: 'y', frameAnchor: 'right' } as const;
    const some = <T>(items: readonly T[], keep: (item: T) => unknown): T[] => items.filter(keep);
    return timeline.plot(canvas, {
      height: HEIGHT,
      marginRight: KEY_LENGTH + 17 + Math.max(...labels.map(({ name }) => textWidth(name))),
      y: { domain: [0, 1], tickFormat: percentTick },
      color: { type: 'identity' },
      marks: [
        Plot.ruleY([0], { strokeOpacity: 0.5 }),
        Plot.ruleX(
          some(points, ({ low, high }) => low < high),
          {
            ...dot,
            y1: 'low',
            y2: 'high',
            stroke: 'colour',
            strokeWidth: crowded ? 2 : 7,
            strokeOpacity: 0.3,
          },
        ),
        Plot.link(
          some(steps, ({ solid }) => solid),
          { ...step, strokeWidth: crowded ? 1.5 : 2 },
        ),
        Plot.link(
          some(steps, ({ solid }) => !solid),
          { ...step, strokeWidth: 1.5, strokeDasharray: '0.1 5' },
        ),
        Plot.dot(
          some(points, ({ value }) => value !== null),
          { ...dot, y: 'value', fill: 'colour', r: crowded ? 1 : 3.5 },
        ),
        Plot.dot(
          some(points, ({ value }) => value === null),
          { ...dot, y: 'low', stroke: 'colour', r: crowded ? 2 : 4 },
        ),
        ...Object.entries(SYMBOLS).map(([name, symbol]) =>
          Plot.dot(
            some(points, (point) => point.symbol === name),
            {
              x: 'x',
              y: ({ value, low }: SharePoint) => value ?? low,
              symbol,
              r: 7.5,
              stroke: 'currentColor',
              strokeWidth: 1.2,
              pointerEvents: 'none',
            },
          ),
        ),
        Plot.dot(labels, { ...key, dx: 6, stroke: 'colour', strokeWidth: 2, symbol: LINE_KEY, className: 'line-key' }),
        Plot.text(labels, { ...key, dx: KEY_LENGTH + 10, text: 'name', textAnchor: 'start' }),
      ],
    });
  }
  return { draw };
}
