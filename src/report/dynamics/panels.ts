import type { PlotOptions } from '@observablehq/plot';
import { DAY, HOUR, MINUTE } from '../../system/duration.js';
import { percentTick, shortened, textWidth } from '../charts/theme.js';
import type { Timeline } from '../charts/timeline.js';
import { evenly, type Canvas, type Figure } from '../model.js';
import { DAYS_IN_A_YEAR, MOST_DAYS, percent, rounded } from '../../analysis/wording.js';

export interface Point {
  readonly x: number | string;
  readonly y: number | null;
  /** The edges of a band around it. */
  readonly low?: number | null;
  readonly high?: number | null;
}

export interface Series {
  readonly name: string;
  readonly colour: string;
  readonly points: readonly Point[];
}

/** One chart of a figure. */
export interface Panel {
  readonly title?: string;
  /** Lines and steps have numbers for x, or else rounds on a timeline. Bars are stacked, and cells have a row for each series. */
  readonly kind: 'lines' | 'steps' | 'bars' | 'cells' | Timeline;
  readonly series: readonly Series[];
  readonly xLabel?: string;
  readonly logX?: boolean;
  /** Whether y is a count or a rate, and not a share. */
  readonly amounts?: boolean;
  /** The top of the scale. */
  readonly most?: number;
}

type Datum = Point & { name: string; colour: string; tip: string };

const CELL = 22;
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

function dataOf({ series, amounts }: Panel): Datum[] {
  return series.flatMap(({ name, colour, points }) =>
    points.flatMap((point) => {
      const { x, y } = point;
      if (y === null) return [];
      const tip = `${name}, ${typeof x === 'number' ? rounded(x) : x}: ${amounts ? rounded(y) : percent(y)}`;
      return { ...point, name, colour, tip };
    }),
  );
}

function lineMarks(
  { Plot, width }: Canvas,
  data: readonly Datum[],
  x: (datum: Datum) => number,
  steps: boolean,
): PlotOptions['marks'] {
  const shared = { x, z: 'name', curve: steps ? 'step-after' : 'linear' } as const;
  const withBands = new Set(data.filter(({ low }) => low !== undefined).map(({ name }) => name));
  const banded = data.filter(({ name }) => withBands.has(name));
  const isCrowded = steps || new Set(data.map(x)).size * 18 > width;
  return [
    Plot.ruleY([0], { strokeOpacity: 0.5 }),
    Plot.areaY(banded, {
      ...shared,
      y1: (d: Datum) => d.low ?? d.y,
      y2: (d: Datum) => d.high ?? d.y,
      fill: 'colour',
      fillOpacity: 0.18,
    }),
    Plot.line(data, { ...shared, y: 'y', stroke: 'colour', strokeWidth: 2 }),
    Plot.dot(isCrowded ? [] : data, { x, y: 'y', fill: 'colour', r: 3, title: 'tip' }),
  ];
}

/** Whole numbers keep the places of those between them that have no bar. */
function categoriesOf(series: readonly Series[]): string[] {
  const xs = [...new Set(series.flatMap(({ points }) => points.map(({ x }) => x)))];
  if (!xs.every(Number.isInteger)) return xs.map(String);
  const least = Math.min(...xs.map(Number));
  const most = Math.max(...xs.map(Number));
  return Array.from({ length: most - least + 1 }, (_, i) => String(least + i));
}

function draw(panel: Panel, canvas: Canvas): PlotOptions {
  const { Plot, width } = canvas;
  const { kind, series, xLabel = null, logX, amounts, most } = panel;
  const data = dataOf(panel);
  const tickFormat = amounts ? (value: number): string => COMPACT.format(value) : percentTick;
  const top = most ?? (data.some(({ y }) => y) ? undefined : 1);
  const y = {
    grid: true,
    tickSize: 0,
    ticks: 5,
    label: null,
    nice: true,
    zero: true,
    tickFormat,
    domain: top && [0, top],
  };
  const frame = {
    height: width > 500 ? 260 : 220,
    marginLeft: 46,
    marginRight: 16,
    marginTop: 16,
    marginBottom: xLabel ? 42 : 28,
  };
  const axis = { label: xLabel, labelAnchor: 'center', labelArrow: false, labelOffset: 36, tickSize: 4 } as const;
  const common = { color: { type: 'identity' }, y: y as PlotOptions['y'] } as const;

  if (typeof kind !== 'string') {
    return kind.plot(canvas, { ...common, marks: lineMarks(canvas, data, ({ x }) => kind.at(String(x)), false) });
  }
  if (kind === 'lines' || kind === 'steps') {
    const xs = data.map(({ x }) => Number(x));
    const few = new Set(xs).size <= 8 && xs.every(Number.isInteger) ? [...new Set(xs)] : undefined;
    const scale = logX ? ({ type: 'log', ticks: 4 } as const) : { ticks: few ?? width / 80 };
    const x = { ...axis, ...scale, tickFormat: logX ? '~r' : rounded };
    return { ...frame, ...common, x, marks: lineMarks(canvas, data, (d) => Number(d.x), kind === 'steps') };
  }

  const domain = categoriesOf(series);
  const label = (text: string): string => shortened(text, 12);
  const longest = domain.map(label).reduce((a, b) => (b.length > a.length ? b : a), '');
  const names = series.map(({ name }) => name);
  const rowLabel = (name: string): string => shortened(name, width > 500 ? 32 : 18);
  const marginLeft =
    kind === 'bars' ? frame.marginLeft : 16 + Math.max(...names.map((name) => textWidth(rowLabel(name))));
  const inner = width - marginLeft - frame.marginRight;
  const room = inner / (textWidth(longest) + 6);
  const step = Math.ceil(domain.length / Math.max(1, room));
  const x = {
    ...axis,
    type: 'band',
    domain,
    ticks: domain.filter((_, i) => i % step === 0),
    tickFormat: label,
  } as const;
  const mark = { x: (d: Datum) => String(d.x), fill: 'colour', title: 'tip' };
  if (kind === 'bars') {
    return {
      ...frame,
      ...common,
      x: { ...x, padding: domain.length < 4 ? 0.55 : 0.15 },
      marks: [Plot.barY(data, { ...mark, y: 'y' }), Plot.ruleY([0], { strokeOpacity: 0.5 })],
    };
  }
  const darkest = most ?? Math.max(...data.map((d) => d.y ?? 0), 1e-9);
  const hasRoom = !amounts && domain.length * 44 < inner;
  return {
    ...frame,
    height: frame.marginTop + frame.marginBottom + CELL * names.length,
    marginLeft,
    color: common.color,
    opacity: { type: 'identity' },
    x: { ...x, padding: 0.05 },
    y: {
      type: 'band',
      domain: names,
      ticks: evenly(names, 30),
      tickFormat: rowLabel,
      tickSize: 0,
      label: null,
      padding: 0.08,
    },
    marks: [
      Plot.cell(data, { ...mark, y: 'name', fillOpacity: (d: Datum) => 0.05 + (0.7 * (d.y ?? 0)) / darkest }),
      Plot.text(hasRoom ? data : [], { x: mark.x, y: 'name', text: (d: Datum) => `${Math.round(100 * (d.y ?? 0))}%` }),
    ],
  };
}

const hasPoints = ({ points }: Series): boolean => points.some(({ y }) => y !== null);

/** A figure of those panels that have anything to show; none if none has. */
export function figureOf(
  about: Pick<Figure, 'id' | 'title' | 'note'>,
  wanted: readonly (Panel | false | undefined)[],
): Figure[] {
  const panels = wanted
    .flatMap((panel) => (panel ? { ...panel, series: panel.series.filter(hasPoints) } : []))
    .filter(({ series }) => series.length > 0);
  if (panels.length === 0) return [];
  const named = panels.filter(({ kind, series }) => kind !== 'cells' && series.length > 1);
  const legend = new Map(
    named.flatMap(({ kind, series }) =>
      series.map(({ name, colour }) => [
        name,
        { label: name, colour, swatch: kind === 'bars' ? 'fill' : 'line' } as const,
      ]),
    ),
  );
  const data = panels.flatMap(({ title = null, series }) =>
    series.flatMap(({ name, points }) =>
      points.map(({ x, y, low = null, high = null }) => ({ chart: title, series: name, x, y, low, high })),
    ),
  );
  const charts = panels.map((panel) => ({ title: panel.title, draw: (canvas: Canvas) => draw(panel, canvas) }));
  return [{ kind: 'figure', ...about, legend: [...legend.values()], charts, data }];
}

/** The share of values in each of twenty bins from 0 to 1, named by its upper end. */
export function histogram(values: readonly number[]): Point[] {
  const counts = Array.from({ length: 20 }, () => 0);
  for (const value of values) {
    const bin = Math.min(19, Math.max(0, Math.ceil(20 * value - 1e-9) - 1));
    counts[bin] = (counts[bin] ?? 0) + 1;
  }
  return counts.map((count, bin) => ({
    x: ((bin + 1) / 20).toFixed(2),
    y: values.length > 0 ? count / values.length : null,
  }));
}

/** The unit in which to draw times of up to so many days, with its length in days. */
export function unitFor(days: number): { name: string; days: number } {
  if (days > MOST_DAYS) return { name: 'years', days: DAYS_IN_A_YEAR };
  if (days > 2) return { name: 'days', days: 1 };
  return days > 0.1 ? { name: 'hours', days: HOUR / DAY } : { name: 'minutes', days: MINUTE / DAY };
}
