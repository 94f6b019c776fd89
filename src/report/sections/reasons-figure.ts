import type { ReasonRow } from '../../analysis/tables/reasons.js';
import { meaningOf } from '../../model/outcome.js';
import { COLOURS, GREY, shortened, textWidth } from '../charts/theme.js';
import type { Figure } from '../model.js';
import { ofRound, type Results } from '../results.js';
import { inRound, whole, type Selection } from '../../analysis/wording.js';

const MOST_REASONS = 12;

export function reasonsFigure({ tables, last, unit }: Results): Figure[] {
  const data = ofRound(tables.reasons, last)
    .filter(({ matchedBefore }) => matchedBefore > 0)
    .map(({ outcome, reason, matchedBefore }) => ({ outcome, reason, pages: matchedBefore }))
    .sort((a, b) => Number(a.outcome === 'unknown') - Number(b.outcome === 'unknown') || b.pages - a.pages);
  type Reason = Pick<ReasonRow, 'outcome' | 'reason' | 'pages'>;
  const pagesOf = ({ outcome, reason }: Reason): Selection => ({
    round: last,
    fate: outcome === 'unknown' ? 'unknown' : 'disappeared',
    outcome,
    reason: reason ?? 'none',
  });
  const largest = new Set(data.toSorted((a, b) => b.pages - a.pages).slice(0, MOST_REASONS));
  const bars = data
    .filter((row) => largest.has(row))
    .map((row, place) => ({
      ...row,
      place,
      name: shortened(row.reason ?? (row.outcome === 'no-match' ? 'term not in document' : 'no reason given'), 24),
    }));
  const legend = [
    { outcome: 'inaccessible', label: 'Inaccessible', colour: COLOURS.inaccessible },
    { outcome: 'no-match', label: 'No longer matches', colour: COLOURS['no-match'] },
    { outcome: 'unknown', label: 'Unknown: not counted as lost', colour: GREY, swatch: 'outline' as const },
  ].filter(({ outcome }) => bars.some((bar) => bar.outcome === outcome));
  const figure: Figure = {
    kind: 'figure',
    id: 'reasons',
    title: `Why ${unit}s that once matched did not ${inRound(last)}`,
    note: bars.length < data.length ? `The ${bars.length} commonest of ${data.length} reasons are drawn.` : undefined,
    legend,
    charts: [
      {
        draw: ({ Plot, link }) => ({
          height: 26 * bars.length + 8,
          margin: 4,
          marginLeft: 12 + Math.max(...bars.map(({ name }) => textWidth(name))),
          marginRight: 60,
          x: { axis: null },
          y: {
            domain: bars.map(({ place }) => place),
            tickFormat: (place: number) => bars[place]?.name,
            tickSize: 0,
            label: null,
            padding: 0.25,
          },
          marks: [
            ...legend.map(({ outcome, colour, swatch }) =>
              Plot.barX(
                bars.filter((bar) => bar.outcome === outcome),
                {
                  x: 'pages',
                  y: 'place',
                  fill: colour,
                  ...(swatch && { fillOpacity: 0.15, stroke: colour }),
                  title: ({ reason, name }) => meaningOf(reason ?? '') ?? name,
                  href: (row: Reason) => link(pagesOf(row)),
                },
              ),
            ),
            Plot.text(bars, { x: 'pages', y: 'place', text: ({ pages }) => whole(pages), textAnchor: 'start', dx: 6 }),
          ],
        }),
      },
    ],
    data,
    pagesOf,
  };
  return data.length > 0 ? [figure] : [];
}
