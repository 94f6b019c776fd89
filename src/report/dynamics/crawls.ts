import { crawlsOf } from '../../analysis/measures/dynamics/depths.js';
import type { SiteCoverageRow } from '../../analysis/measures/dynamics/site-coverage.js';
import { share } from '../../analysis/tables/table.js';
import { counted } from '../../system/printable.js';
import { sumOf } from '../../system/sum.js';
import { COLOURS, seriesColour } from '../charts/theme.js';
import { Timeline } from '../charts/timeline.js';
import { paragraph, type Block } from '../model.js';
import { NONE, inRound, percent, range, whole } from '../../analysis/wording.js';
import { figureOf, type SeriesChart } from '../charts/series.js';
import type { Dynamics } from './results.js';

const MOST_SITES = 12;

function coverageBlocks(all: readonly SiteCoverageRow[], timeline: Timeline): Block[] {
  const round = all.at(-1)?.round;
  if (round === undefined) return [];
  const rows = all.filter((row) => row.round === round).sort((a, b) => b.pages - a.pages);
  const sites = new Set(rows.map(({ site }) => site));
  const engines = [...new Set(all.map(({ source }) => source))];
  function cellOf(row: SiteCoverageRow | undefined): string {
    return row ? range(row.returned / row.pages, (row.returned + row.unknown) / row.pages, percent) : NONE;
  }
  const series = engines.map((name, place) => ({
    name,
    colour: seriesColour(place),
    points: [...new Set(all.map((row) => row.round))].map((x) => {
      const own = all.filter((row) => row.round === x && row.source === name);
      const known = own.every(({ unknown }) => unknown === 0);
      return {
        x,
        y: known
          ? share(
              sumOf(own, ({ returned }) => returned),
              sumOf(own, ({ pages }) => pages),
            )
          : null,
      };
    }),
  }));
  return [
    {
      kind: 'grid',
      title: `The share of a crawled site's matching pages that each engine returned ${inRound(round)}`,
      note:
        sites.size > MOST_SITES
          ? `The largest ${MOST_SITES} of ${sites.size} sites; the site-coverage table has all.`
          : undefined,
      head: ['Site', 'Pages', ...engines],
      rows: [...sites].slice(0, MOST_SITES).map((site) => {
        const own = rows.filter((row) => row.site === site);
        return [
          site,
          whole(own[0]?.pages ?? null),
          ...engines.map((name) => cellOf(own.find(({ source }) => source === name))),
        ];
      }),
    },
    ...figureOf(
      {
        id: 'site-coverage',
        title: "Engines' coverage of the crawled sites",
        note: 'Unfinished searches are left out.',
      },
      [all[0]?.round !== round && { kind: timeline, most: 1, series }],
    ),
  ];
}

function reliabilityBlocks({ resurrections = [], gone = [] }: Dynamics, timeline: Timeline): Block[] {
  const breaksBy = (keyOf: (row: (typeof resurrections)[number]) => string): SeriesChart['series'] => {
    const points = [...new Set(resurrections.map(keyOf))].map((x) => {
      const rows = resurrections.filter((row) => keyOf(row) === x);
      return {
        x,
        y: share(
          sumOf(rows, ({ breaks }) => breaks),
          sumOf(rows, ({ pages }) => pages),
        ),
      };
    });
    return [{ name: 'Breaks', colour: COLOURS.disappeared, points }];
  };
  const total = (column: Exclude<keyof (typeof gone)[number], 'round'>): number => sumOf(gone, (row) => row[column]);
  const causes = {
    inaccessible: total('inaccessible'),
    'no match': total('noMatch'),
    unlinked: total('unlinked'),
    break: total('breaks'),
  };
  const breaks = sumOf(resurrections, (row) => row.breaks);
  const misses = sumOf(resurrections, (row) => row.stillMatching);
  const sentences = [
    breaks > 0 &&
      `${counted(breaks, 'time')}, a page was missing from a round between two that found it; ` +
        `in ${whole(misses)} of them it was there and the crawl did not come to it.`,
    gone.length > 0 &&
      `Of ${counted(total('links'), 'link')} to pages that went, ` +
        `${whole(total('breaks'))} break the gone-is-gone test, ` +
        `and ${whole(total('stillLinked'))} stayed on their page.`,
  ].filter(Boolean);
  return [
    ...(sentences.length > 0 ? [paragraph(sentences.join(' '))] : []),
    ...figureOf({ id: 'reliability', title: 'How far an absence from the crawl can be believed' }, [
      breaks > 0 && {
        title: 'Missing, but found before and after',
        kind: timeline,
        series: breaksBy(({ round }) => round),
      },
      breaks > 0 && {
        title: 'The same, by depth',
        kind: 'bars',
        xLabel: 'Links from a seed',
        series: breaksBy(({ depth }) => String(depth ?? 'none')),
      },
      gone.length > 0 && {
        title: 'Links to pages that went',
        kind: 'bars',
        xLabel: 'Why the page went',
        amounts: true,
        series: [{ name: 'Links', colour: COLOURS.match, points: Object.entries(causes).map(([x, y]) => ({ x, y })) }],
      },
    ]),
  ];
}

export function crawlBlocks(dynamics: Dynamics): Block[] {
  const { study, siteCoverage = [], depths = [] } = dynamics;
  if (crawlsOf(study).length === 0) return [];
  const timeline = new Timeline(study.rounds);
  const depthChart = (kind: string, title: string, xLabel: string): SeriesChart => {
    const points = depths.filter((row) => row.kind === kind).map((row) => ({ x: row.depth ?? 'none', y: row.share }));
    return { title, xLabel, kind: 'bars', series: [{ name: 'Pages', colour: COLOURS.match, points }] };
  };
  return [
    ...coverageBlocks(siteCoverage, timeline),
    ...figureOf({ id: 'depths', title: 'How deep the matching pages lie' }, [
      depthChart('crawl', 'Crawl depth', 'Links from a seed'),
      depthChart('syntactic', 'Syntactic depth', 'Slashes in the path'),
    ]),
    ...reliabilityBlocks(dynamics, timeline),
  ];
}
