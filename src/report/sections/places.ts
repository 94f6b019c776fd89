import { readableUrl } from '../../model/url.js';
import { share } from '../../analysis/tables/table.js';
import { sumOf } from '../../system/sum.js';
import { COLOURS, GREY, percentTick, shortened, textWidth } from '../charts/theme.js';
import type { Figure, Grid, Section } from '../model.js';
import type { ReportPart } from '../parts.js';
import { ofRound, type Results, type SiteRow } from '../results.js';
import { count, inRound, percent, whole, type Selection } from '../../analysis/wording.js';

const MOST = 10;

function domainsFigure({ tables, unit }: Results): Figure[] {
  const matching = tables.discovery.filter(({ matches }) => matches > 0).map(({ round }) => round);
  const rounds = matching.filter((_, place) => place === 0 || place === matching.length - 1);
  const all = rounds.flatMap((round) => {
    const rows = ofRound(tables.domains, round);
    const total = sumOf(rows, ({ matches }) => matches);
    return rows.map(({ domain, matches, unknown }) => ({ domain, round, matches, unknown, share: matches / total }));
  });
  type Share = (typeof all)[number];
  const largest = [...new Set(all.toSorted((a, b) => b.share - a.share).map(({ domain }) => domain))];
  if (largest.length < 2) return [];
  const data = all.filter(({ domain }) => largest.indexOf(domain) < MOST);
  const latest = ofRound(data, rounds.at(-1) ?? '').sort((a, b) => b.share - a.share);
  const shifts = latest.map((now) => ({ ...now, was: data.find(({ domain }) => domain === now.domain)?.share ?? 0 }));
  const nameOf = (domain: string): string => shortened(domain.startsWith('(') ? domain : `.${readableUrl(domain)}`, 16);
  const pagesOf = ({ round, domain }: Share, column = 'matches'): Selection | undefined =>
    ({ matches: { round, domain, outcome: 'match' }, unknown: { round, domain, fate: 'unknown' } })[column];
  const legend = rounds.map((label, place) =>
    place < rounds.length - 1
      ? ({ label, colour: GREY, swatch: 'ring' } as const)
      : { label, colour: COLOURS.match, swatch: 'dot' as const },
  );
  const figure: Figure = {
    kind: 'figure',
    id: 'domains',
    title: `Each top-level domain's share of the matching ${unit}s`,
    note: largest.length > MOST ? `The ${MOST} largest of ${largest.length} domains are drawn.` : undefined,
    legend,
    charts: [
      {
        draw: ({ Plot, link }) => ({
          height: 26 * latest.length + 36,
          marginTop: 4,
          marginLeft: 20 + Math.max(...latest.map(({ domain }) => textWidth(nameOf(domain)))),
          x: { zero: true, nice: true, grid: true, ticks: 5, tickSize: 0, tickFormat: percentTick, label: null },
          y: {
            domain: latest.map(({ domain }) => domain),
            tickFormat: nameOf,
            tickSize: 0,
            tickPadding: 12,
            label: null,
          },
          marks: [
            Plot.ruleY(shifts, {
              y: 'domain',
              x1: 'was',
              x2: 'share',
              stroke: GREY,
              strokeWidth: 2,
              strokeOpacity: 0.5,
            }),
            ...legend.map(({ label, colour, swatch }) =>
              Plot.dot(ofRound(data, label), {
                x: 'share',
                y: 'domain',
                r: 5,
                ...(swatch === 'ring' ? { stroke: colour, fill: colour, fillOpacity: 0 } : { fill: colour }),
                title: (row: Share) => `${row.round}: ${percent(row.share)} (${whole(row.matches)})`,
                href: (row: Share) => link(pagesOf(row)),
              }),
            ),
          ],
        }),
      },
    ],
    data,
    pagesOf,
  };
  return [figure];
}

function sitesGrid({ sites, last: round, unit }: Results): Grid {
  const ever = ({ matches, disappeared, unknown }: SiteRow): number => matches + disappeared + unknown;
  const total = sumOf(sites, ({ matches }) => matches);
  return {
    kind: 'grid',
    title: `The sites with most ${unit}s, ${inRound(round)}`,
    note: sites.length > MOST ? `Of ${whole(sites.length)} sites. The sites table has all, in every round.` : undefined,
    head: ['Site', 'Ever matched', 'Matching', 'Share of topic', 'Disappeared', 'Unknown'],
    rows: sites
      .toSorted((a, b) => ever(b) - ever(a))
      .slice(0, MOST)
      .map((counts) => {
        const { site } = counts;
        return [
          readableUrl(site),
          count(ever(counts), { site, outcome: 'match' }),
          count(counts.matches, { site, round, outcome: 'match' }),
          percent(share(counts.matches, total)),
          count(counts.disappeared, { site, round, fate: 'disappeared' }),
          count(counts.unknown, { site, round, fate: 'unknown' }),
        ];
      }),
    detail: true,
  };
}

const placesSection = (results: Results): Section => ({
  id: 'places',
  title: 'Where the topic lives',
  blocks: [...domainsFigure(results), sitesGrid(results)],
});

export const placesPart: ReportPart = { write: (results) => ({ sections: [placesSection(results)] }) };
