import type { ChangeRates } from '../../analysis/measures/dynamics/change-rates.js';
import { currencyOf, type CurrencyPlan } from '../../analysis/measures/dynamics/currency.js';
import { quantile } from '../../analysis/measures/measure.js';
import {
  frequencyOf,
  predictabilityOf,
  type FrequencyRow,
  type PageChange,
} from '../../analysis/measures/dynamics/page-changes.js';
import { correctionOf, updatesPerPageOf, type PageActivity } from '../../analysis/measures/dynamics/updates.js';
import { weibullCdf, weibullQuantile } from '../../analysis/measures/dynamics/weibull.js';
import type { Study } from '../../analysis/study.js';
import { counted } from '../../system/printable.js';
import { COLOURS, seriesColour } from '../charts/theme.js';
import { asDetail, paragraph, type Block } from '../model.js';
import { NONE, metric, percent, period, rounded, whole } from '../../analysis/wording.js';
import { figureOf, histogram, unitFor, type SeriesChart, type Point, type Series } from '../charts/series.js';
import { supported, type Dynamics } from './results.js';

const MOST_SITES = 6;

const bars = (title: string, xLabel: string, points: readonly Point[]): SeriesChart => ({
  title,
  xLabel,
  kind: 'bars',
  series: [{ name: title, colour: COLOURS.match, points }],
});

function frequencyCharts(rows: readonly FrequencyRow[]): (SeriesChart | false)[] {
  const series = (name: string, place: number, column: keyof FrequencyRow): Series => ({
    name,
    colour: seriesColour(place),
    points: rows.filter(({ changes }) => changes > 0).map((row) => ({ x: row.changes, y: row[column] })),
  });
  const degrees = [
    series('Cosine, each change', 0, 'meanCosine'),
    series('Cosine, first to last', 5, 'cumulativeCosine'),
    series('Words, each change', 1, 'meanWord'),
    series('Words, first to last', 4, 'cumulativeWord'),
  ];
  return [
    bars(
      'Pages read in every round',
      'Changes seen',
      rows.map(({ changes, share }) => ({ x: changes, y: share })),
    ),
    rows.length > 2 && { title: 'Their mean distance', kind: 'lines', xLabel: 'Changes seen', series: degrees },
  ];
}

function degreeBlocks(pages: readonly PageChange[], study: Study): Block[] {
  const each = pages.flatMap(({ changes }) => changes);
  if (each.length === 0)
    return pages.length > 0
      ? [paragraph(`None of the ${counted(pages.length, 'page')} that were read again changed.`)]
      : [];
  const words = each.map(({ wordDistance }) => wordDistance).sort((a, b) => a - b);
  const changed = pages.filter(({ changes }) => changes.length > 0).length;
  const frequency = supported(frequencyOf(pages, study));
  const bands =
    supported(predictabilityOf(pages, study))
      ?.filter(({ span }) => span === 1)
      .slice(0, MOST_SITES + 1) ?? [];
  const rows = bands.map(({ site, band80, band90, band95 }) => ({
    name: site ?? 'All pages',
    colour: COLOURS.match,
    points: Object.entries({ '80%': band80, '90%': band90, '95%': band95 }).map(([x, y]) => ({ x, y })),
  }));
  for (const { shuffled80, shuffled90, shuffled95 } of bands.slice(0, 1)) {
    const points = Object.entries({ '80%': shuffled80, '90%': shuffled90, '95%': shuffled95 });
    rows.splice(1, 0, { name: 'By chance', colour: COLOURS.match, points: points.map(([x, y]) => ({ x, y })) });
  }
  return [
    paragraph(
      `Of ${counted(pages.length, 'page')} read more than once, ${percent(changed / pages.length)} changed. ` +
        `In the median of ${counted(each.length, 'change')}, ` +
        `${percent(quantile(words, 0.5))} of the two versions' words were not in both (word distance).`,
    ),
    ...figureOf(
      {
        id: 'degree',
        title: 'How much a page changes when it does',
        note: 'Each bar is the share of changes with a distance up to its label.',
      },
      [
        bars('TF-IDF cosine distance', 'Distance', histogram(each.map(({ cosineDistance }) => cosineDistance))),
        bars('Word distance', 'Distance', histogram(words)),
      ],
    ),
    ...asDetail(
      figureOf(
        { id: 'frequency', title: 'How often pages change, and how far that takes them' },
        frequency ? frequencyCharts(frequency) : [],
      ),
    ),
    ...asDetail(
      figureOf(
        {
          id: 'predictability',
          title: 'How well one change foretells the next',
          note:
            "For this share of pages, the cosine distance in a page's second interval is within so many points " +
            'of that in its first. By chance: the same, with pages paired at random.',
        },
        [{ kind: 'cells', xLabel: 'Share of pages', most: 1, series: rows }],
      ),
    ),
  ];
}

function updateBlocks(pageActivity: PageActivity, { view }: Study): Block[] {
  const correction = supported(correctionOf(pageActivity, view.minorEdit));
  if (!correction) return [];
  const { updates, b, minorEdit, factor } = correction;
  const perPage = updatesPerPageOf(pageActivity).map((row) => ({ x: row.updates, y: row.share }));
  return [
    paragraph(
      `Without menus and banners there ${updates === 1 ? 'was' : 'were'} ${counted(updates, 'update')}. ` +
        `${percent(1 - b)} were minor (an edit distance of up to ${minorEdit}), ` +
        `and leaving those out keeps ${percent(factor)} of all creations and updates.` +
        (pageActivity.note ? ` ${pageActivity.note}` : ''),
    ),
    ...figureOf({ id: 'updates', title: 'Updates to main content' }, [
      bars('Pages', 'Updates', perPage),
      bars('Updates', 'Edit distance', histogram(pageActivity.updates.map(({ edit = 0 }) => edit))),
    ]),
  ];
}

function currencyBlocks(rates: ChangeRates, plans: readonly CurrencyPlan[]): Block[] {
  const unit = unitFor(rates.scale);
  const across = (from: number, to: number, y: (days: number) => number): Point[] =>
    Array.from({ length: 61 }, (_, i) => from * (to / from) ** (i / 60)).map((days) => ({
      x: days / unit.days,
      y: y(days),
    }));
  const periods = plans.map(({ periodDays }) => periodDays);
  const lifetimes = across(weibullQuantile(rates, 0.02), weibullQuantile(rates, 0.99), (days) =>
    weibullCdf(rates, days),
  );
  const currencies = plans.map(({ graceDays }, place) => ({
    name: `Within ${period(graceDays)}`,
    colour: seriesColour(place),
    points: across(Math.min(...periods) / 3, Math.max(...periods) * 30, (days) => currencyOf(rates, days, graceDays)),
  }));
  const shared = { kind: 'lines', logX: true, most: 1 } as const;
  return [
    {
      kind: 'grid',
      title: 'How often to collect in order to keep 95% of pages current',
      head: ['To within', 'Collect every', 'Requests a day', 'Download a day'],
      rows: plans.map(({ graceDays, periodDays, requestsPerDay, bytesPerDay }) => [
        period(graceDays),
        period(periodDays),
        requestsPerDay === null ? NONE : rounded(requestsPerDay),
        bytesPerDay === null ? NONE : metric(bytesPerDay, 'B'),
      ]),
      note:
        `The median page changes every ${period(weibullQuantile(rates, 0.5))} ` +
        `(a Weibull of shape ${rounded(rates.shape)}, fitted to ${whole(rates.intervals)} revisits), ` +
        'and deaths count too. "topictrail currency" gives other targets, with intervals.',
    },
    ...figureOf({ id: 'currency', title: 'How fast pages change, and how current a study stays' }, [
      {
        ...shared,
        title: 'Pages that change at least this often',
        xLabel: `Mean time between changes, in ${unit.name}`,
        series: [{ name: 'Pages', colour: COLOURS.match, points: lifetimes }],
      },
      {
        ...shared,
        title: 'Pages whose copy is current',
        xLabel: `Time between rounds, in ${unit.name}`,
        series: currencies,
      },
    ]),
  ];
}

export const changeBlocks = ({ study, changes = [], pageActivity, rates, plans = [] }: Dynamics): Block[] => [
  ...degreeBlocks(changes, study),
  ...(pageActivity ? asDetail(updateBlocks(pageActivity, study)) : []),
  ...(rates && plans.length > 0 ? currencyBlocks(rates, plans) : []),
];
