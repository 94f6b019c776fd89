import type { PlotOptions } from '@observablehq/plot';
import { share } from '../../analysis/tables/table.js';
import { DAY, HOUR, MINUTE } from '../../system/duration.js';
import { isWide, percentTick, shortened, textWidth } from './theme.js';
import type { Timeline } from './timeline.js';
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
export interface SeriesChart {
  readonly title?: string;
  /**
   * Lines and steps have numbers for x, or else rounds on a timeline. Bars are stacked, and cells have a row for each
   * series.
   */
  readonly kind: 'lines' | 'steps' | 'bars' | 'cells' | Timeline;
  readonly series: readonly Series[];
  readonly xLabel?: string;
  readonly logX?: boolean;
  /** Whether y is a count or a rate, and not a share. */
  readonly amounts?: boolean;
  /** The top of the scale. */
  readonly most?: number;
}

type Datum = Point & { y: number; name: string; colour: string; tip: string };

/** The height of a row of cells. */
const CELL = 22;
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

function dataOf({ series, amounts }: SeriesChart): Datum[] {
  return series.flatMap(({ name, colour, points }) =>
    points.flatMap((point) => {
      const { x, y } = point;
      if (y === null) return [];
      const at = typeof x === 'number' ? rounded(x) : x;
      const tip = `${name}, ${at}: ${amounts ? rounded(y) : percent(y)}`;
      return { ...point, y, name, colour, tip };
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

const X_AXIS = { labelAnchor: 'center', labelArrow: false, labelOffset: 36, tickSize: 4 } as const;
const MARGINS = { marginLeft: 46, marginRight: 16, marginTop: 16 } as const;
/** Up to so many whole numbers, each has a tick of its own. */
const FEW_VALUES = 8;
/** The width that a cell needs to show its percentage. */
const LABELLED_CELL = 44;

const marginBelow = ({ xLabel }: SeriesChart): number => (xLabel ? 42 : 28);

const frameOf = (chart: SeriesChart, width: number): PlotOptions => ({
  ...MARGINS,
  marginBottom: marginBelow(chart),
  height: isWide(width) ? 260 : 220,
});

function scalesOf({ amounts, most }: SeriesChart, data: readonly Datum[]): Pick<PlotOptions, 'color' | 'y'> {
  const tickFormat = amounts ? (value: number): string => COMPACT.format(value) : percentTick;
  // Where every value is 0, the scale would have no height.
  const top = most ?? (data.some(({ y }) => y) ? undefined : 1);
  const domain = top === undefined ? undefined : [0, top];
  return {
    color: { type: 'identity' },
    y: { grid: true, tickSize: 0, ticks: 5, label: null, nice: true, zero: true, tickFormat, domain },
  };
}

/** An axis of categories, with as many labels as fit in `room`. */
function bandAxis({ series, xLabel }: SeriesChart, room: number): PlotOptions['x'] & { domain: string[] } {
  const domain = categoriesOf(series);
  const tickFormat = (text: string): string => shortened(text, 12);
  const widest = Math.max(0, ...domain.map((text) => textWidth(tickFormat(text))));
  const step = Math.ceil(domain.length / Math.max(1, room / (widest + 6)));
  const ticks = domain.filter((_, i) => i % step === 0);
  return { ...X_AXIS, label: xLabel ?? null, type: 'band', domain, ticks, tickFormat };
}

const BAND_MARK = { x: ({ x }: Datum): string => String(x), fill: 'colour', title: 'tip' };

function drawLines(chart: SeriesChart, data: readonly Datum[], canvas: Canvas): PlotOptions {
  const values = [...new Set(data.map(({ x }) => Number(x)))];
  const ticks = values.length <= FEW_VALUES && values.every(Number.isInteger) ? values : canvas.width / 80;
  const scale = chart.logX ? ({ type: 'log', ticks: 4, tickFormat: '~r' } as const) : { ticks, tickFormat: rounded };
  return {
    ...frameOf(chart, canvas.width),
    ...scalesOf(chart, data),
    x: { ...X_AXIS, label: chart.xLabel ?? null, ...scale },
    marks: lineMarks(canvas, data, ({ x }) => Number(x), chart.kind === 'steps'),
  };
}

function drawBars(chart: SeriesChart, data: readonly Datum[], { Plot, width }: Canvas): PlotOptions {
  const x = bandAxis(chart, width - MARGINS.marginLeft - MARGINS.marginRight);
  return {
    ...frameOf(chart, width),
    ...scalesOf(chart, data),
    x: { ...x, padding: x.domain.length < 4 ? 0.55 : 0.15 },
    marks: [Plot.barY(data, { ...BAND_MARK, y: 'y' }), Plot.ruleY([0], { strokeOpacity: 0.5 })],
  };
}

function drawCells(chart: SeriesChart, data: readonly Datum[], { Plot, width }: Canvas): PlotOptions {
  const names = chart.series.map(({ name }) => name);
  const tickFormat = (name: string): string => shortened(name, isWide(width) ? 32 : 18);
  const marginLeft = 16 + Math.max(...names.map((name) => textWidth(tickFormat(name))));
  const room = width - marginLeft - MARGINS.marginRight;
  const x = bandAxis(chart, room);
  const darkest = chart.most ?? Math.max(...data.map(({ y }) => y), Number.EPSILON);
  const labelled = !chart.amounts && x.domain.length * LABELLED_CELL < room ? data : [];
  return {
    ...frameOf(chart, width),
    height: MARGINS.marginTop + marginBelow(chart) + CELL * names.length,
    marginLeft,
    color: { type: 'identity' },
    opacity: { type: 'identity' },
    x: { ...x, padding: 0.05 },
    y: { type: 'band', domain: names, ticks: evenly(names, 30), tickFormat, tickSize: 0, label: null, padding: 0.08 },
    marks: [
      Plot.cell(data, { ...BAND_MARK, y: 'name', fillOpacity: ({ y }: Datum) => 0.05 + (0.7 * y) / darkest }),
      Plot.text(labelled, { x: BAND_MARK.x, y: 'name', text: ({ y }: Datum) => `${Math.round(100 * y)}%` }),
    ],
  };
}

const DRAWERS = { lines: drawLines, steps: drawLines, bars: drawBars, cells: drawCells };

function draw(chart: SeriesChart, canvas: Canvas): PlotOptions {
  const { kind } = chart;
  const data = dataOf(chart);
  if (typeof kind === 'string') return DRAWERS[kind](chart, data, canvas);
  const drawn = data.filter(({ x }) => kind.has(String(x)));
  const marks = lineMarks(canvas, drawn, ({ x }) => kind.at(String(x)), false);
  return kind.plot(canvas, { ...scalesOf(chart, data), marks });
}

const hasPoints = ({ points }: Series): boolean => points.some(({ y }) => y !== null);

/** A figure of those charts that have anything to show; none if none has. */
export function figureOf(
  about: Pick<Figure, 'id' | 'title' | 'note'>,
  wanted: readonly (SeriesChart | false | undefined)[],
): Figure[] {
  const shown = wanted
    .flatMap((chart) => (chart ? { ...chart, series: chart.series.filter(hasPoints) } : []))
    .filter(({ series }) => series.length > 0);
  if (shown.length === 0) return [];
  const named = shown.filter(({ kind, series }) => kind !== 'cells' && series.length > 1);
  const legend = new Map(
    named.flatMap(({ kind, series }) =>
      series.map(({ name, colour }) => [
        name,
        { label: name, colour, swatch: kind === 'bars' ? 'fill' : 'line' } as const,
      ]),
    ),
  );
  const data = shown.flatMap(({ title = null, series }) =>
    series.flatMap(({ name, points }) =>
      points.map(({ x, y, low = null, high = null }) => ({ chart: title, series: name, x, y, low, high })),
    ),
  );
  const charts = shown.map((chart) => ({ title: chart.title, draw: (canvas: Canvas) => draw(chart, canvas) }));
  return [{ kind: 'figure', ...about, legend: [...legend.values()], charts, data }];
}

const BINS = 20;

/** The share of values in each bin from 0 to 1, named by its upper end. */
export function histogram(values: readonly number[]): Point[] {
  const counts = Array.from({ length: BINS }, () => 0);
  for (const value of values) {
    // A value on a bin's upper end belongs to that bin, whatever the rounding error.
    const bin = Math.min(BINS - 1, Math.max(0, Math.ceil(BINS * value - 1e-9) - 1));
    counts[bin] = (counts[bin] ?? 0) + 1;
  }
  return counts.map((count, bin) => ({ x: ((bin + 1) / BINS).toFixed(2), y: share(count, values.length) }));
}

/** The unit in which to draw times of up to so many days, with its length in days. */
export function unitFor(days: number): { name: string; days: number } {
  if (days > MOST_DAYS) return { name: 'years', days: DAYS_IN_A_YEAR };
  if (days > 2) return { name: 'days', days: 1 };
  return days > 0.1 ? { name: 'hours', days: HOUR / DAY } : { name: 'minutes', days: MINUTE / DAY };
}
