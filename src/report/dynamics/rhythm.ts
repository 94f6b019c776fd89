import { agesOf, lifetimesOf, modificationTimesOf, type Dated } from '../../analysis/measures/dynamics/ages.js';
import { WEEKDAYS } from '../../analysis/measures/dynamics/calendar.js';
import { quantile } from '../../analysis/measures/measure.js';
import { DEFAULT_TIME_ZONE } from '../../analysis/view.js';
import { counted } from '../../system/printable.js';
import { COLOURS, GREY, seriesColour } from '../charts/theme.js';
import { asDetail, paragraph, type Block } from '../model.js';
import { percent, period } from '../../analysis/wording.js';
import { figureOf, unitFor, type SeriesChart, type Point } from '../charts/series.js';
import type { Dynamics } from './results.js';

/** Fewer stamps show no pattern over the 168 hours of a week. */
const LEAST_STAMPS = 50;

const hourly = (values: readonly number[]): Point[] => values.map((y, x) => ({ x, y }));

function ageBlocks(dated: readonly Dated[], zone: string): Block[] {
  const sorted = (days: number[]): number[] => days.sort((a, b) => a - b);
  const ages = sorted(agesOf(dated).map(({ ageDays }) => ageDays));
  const lifetimes = sorted(lifetimesOf(dated).map(({ days }) => days));
  if (ages.length === 0) return [];
  const unit = unitFor(quantile(ages, 0.5));
  const cumulative = (days: readonly number[]): Point[] =>
    Array.from({ length: Math.min(100, days.length) }, (_, i) => (i + 1) / Math.min(100, days.length)).map((y) => ({
      x: quantile(days, y) / unit.days,
      y,
    }));
  const series = [
    { name: 'Ages', colour: seriesColour(0), points: cumulative(ages) },
    { name: 'Observed lifetimes', colour: seriesColour(1), points: cumulative(lifetimes) },
  ];
  const times = modificationTimesOf(dated, zone);
  const week = WEEKDAYS.map((name) => ({
    name,
    colour: COLOURS.match,
    points: hourly(times.filter(({ weekday }) => weekday === name).map(({ versions }) => versions)),
  }));
  return [
    paragraph(
      `By their Last-Modified dates, the median age of ${counted(ages.length, 'page')} is ` +
        `${period(quantile(ages, 0.5))}.`,
    ),
    ...figureOf(
      {
        id: 'ages',
        title: 'What Last-Modified dates say',
        note:
          'An age is the time since a page last changed. A lifetime is the time between two of its ' +
          'versions, not the life of the page. ' +
          'Pages that are made for each request give no date, so these are the steadier ones.',
      },
      [
        ages.length > 1 && {
          title: 'Up to each length of time',
          kind: 'steps',
          logX: true,
          most: 1,
          xLabel: `Time in ${unit.name}`,
          series,
        },
        ages.length + lifetimes.length >= LEAST_STAMPS && {
          title: 'When versions were made',
          kind: 'cells',
          amounts: true,
          xLabel: `Hour (${zone})`,
          series: week,
        },
      ],
    ),
  ];
}

function activityBlocks({ activity = [], busiest, kinds }: Dynamics, zone: string): Block[] {
  const chartOf = (unit: string, title: string, xLabel?: string): SeriesChart => {
    const rows = activity.filter((row) => row.unit === unit);
    const series = (['creations', 'updates'] as const).map((column, place) => ({
      name: place === 0 ? 'Creations' : 'Updates',
      colour: seriesColour(place),
      points: rows.map((row) => ({ x: row.at.slice(0, unit === 'hour' ? 2 : 3), y: row[column] })),
    }));
    return { title, xLabel, kind: 'bars', amounts: true, series };
  };
  const byHour = { kind: 'lines', amounts: true, xLabel: `Hour (${zone})` } as const;
  const kindSeries = kinds?.map(({ sample, assigned, rates, low, high }, place) => {
    const days = [...sample, ...assigned];
    const weekend = days.filter(({ weekday }) => weekday === 'Saturday' || weekday === 'Sunday').length;
    return {
      name: `Kind ${place + 1}: ${counted(days.length, 'day')}, ${weekend} at weekends`,
      colour: seriesColour(place + 2),
      points: rates.map((y, x) => ({ x, y, low: low[x], high: high[x] })),
    };
  });
  const gains = busiest?.tests.filter(({ significant }) => significant).map(({ degree }) => degree + 1) ?? [];
  const fit = busiest?.varies
    ? `The busiest day's explains ${percent(busiest.adjustedR2 && Math.max(0, busiest.adjustedR2))} ` +
      `of its variation; degrees that the F test finds better than the one below: ${gains.join(', ') || 'none'}.`
    : "The busiest day's rate shows no clear difference from a flat one.";
  const note = busiest && `Models are exponential polynomials of degree 7. ${fit}`;
  return [
    ...figureOf({ id: 'activity', title: 'Mean creations and updates' }, [
      chartOf('hour', 'In each hour', byHour.xLabel),
      chartOf('day', 'On each day'),
    ]),
    ...figureOf({ id: 'days', title: 'Changes an hour, as modelled', note }, [
      busiest && {
        ...byHour,
        title: `The busiest day, ${busiest.day}`,
        series: [
          { name: 'Measured', colour: GREY, points: hourly(busiest.rates) },
          { name: 'Model', colour: seriesColour(0), points: hourly(busiest.curve) },
        ],
      },
      kindSeries && { ...byHour, title: 'Kinds of day, with their envelopes', series: kindSeries },
    ]),
  ];
}

export function rhythmBlocks(dynamics: Dynamics): Block[] {
  const { timeZone = DEFAULT_TIME_ZONE } = dynamics.study.view;
  return [...asDetail(ageBlocks(dynamics.dated ?? [], timeZone)), ...activityBlocks(dynamics, timeZone)];
}
