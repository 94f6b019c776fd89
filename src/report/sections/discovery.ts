import type { OverlapRow } from '../../analysis/tables/overlap.js';
import { COLOURS, shortened, textWidth } from '../charts/theme.js';
import { evenly, paragraph, type Block, type Figure, type Grid, type Section } from '../model.js';
import { ofRound, type Results } from '../results.js';
import { count, inRound, percent, range, whole, type Selection } from '../../analysis/wording.js';
import { RETURNED, seriesOf } from './engine-figures.js';

function discoveryGrid({ tables, unit }: Results): Grid {
  const rows = evenly(tables.discovery, 12);
  const hasLists = rows.some(({ byListOrCrawl }) => byListOrCrawl);
  return {
    kind: 'grid',
    title: `How the matching ${unit}s were found`,
    note: rows.some((row) => row.revisitOnly !== row.revisitOnlyLow)
      ? 'A range means that a search was cut short, and might have returned some of them.'
      : undefined,
    head: ['Round', 'Matching', 'By an engine', ...(hasLists ? ['Only by a list or crawl'] : []), 'Only by revisiting'],
    rows: rows.map(({ round, matches, byEngine, byListOrCrawl, revisitOnly, revisitOnlyLow }) => [
      round,
      count(matches, { round, outcome: 'match' }),
      count(byEngine, { round, found: 'engine' }),
      ...(hasLists ? [count(byListOrCrawl, { round, found: 'list' })] : []),
      {
        text: range(revisitOnlyLow, revisitOnly, whole),
        pages: revisitOnly ? { round, found: 'revisit' } : undefined,
      },
    ]),
  };
}

function overlapFigure(results: Results): Figure[] {
  const engines = seriesOf(results, { engines: true }).map(({ source }) => source);
  const pairs = results.tables.overlap.filter(
    ({ source, other, either }) => either > 0 && engines.includes(source) && engines.includes(other),
  );
  const round = pairs.at(-1)?.round;
  if (round === undefined) return [];
  const data = ofRound(pairs, round);
  const pagesOf = ({ source, other }: OverlapRow, column = 'shared'): Selection | undefined =>
    column === 'shared' ? { round, source, status: RETURNED, also: other } : undefined;
  const across = new Set(data.map(({ source }) => source));
  const down = new Set(data.map(({ other }) => other));
  const figure: Figure = {
    kind: 'figure',
    id: 'overlap',
    title: `Overlap between engines ${inRound(round)}`,
    note:
      `Of the matching ${results.unit}s that either engine returned, the share that both did (Jaccard).` +
      (data.some(({ finished }) => !finished) ? ' † A search was cut short, so only what was read is compared.' : ''),
    charts: [
      {
        draw({ Plot, width, link }) {
          const marginLeft = 12 + Math.max(...[...down].map((name) => textWidth(shortened(name, 14))));
          const side = Math.min(130, (width - marginLeft) / across.size);
          const axis = { tickSize: 0, label: null, padding: 0.06 };
          const cell = { x: 'source', y: 'other' };
          return {
            height: 30 + 44 * down.size,
            marginTop: 0,
            marginLeft,
            marginRight: width - marginLeft - side * across.size,
            x: { ...axis, domain: [...across], tickFormat: (name: string) => shortened(name, Math.floor(side / 7)) },
            y: { ...axis, domain: [...down], tickFormat: (name: string) => shortened(name, 14) },
            opacity: { domain: [0, 1], range: [0.06, 0.75] },
            marks: [
              Plot.cell(data, {
                ...cell,
                fill: COLOURS.retrieved,
                fillOpacity: 'jaccard',
                rx: 3,
                title: (row: OverlapRow) =>
                  `${row.source} and ${row.other}: ${whole(row.shared)} of ${whole(row.either)}`,
                href: (row: OverlapRow) => link(pagesOf(row)),
              }),
              Plot.text(data, {
                ...cell,
                text: ({ jaccard, finished }: OverlapRow) => percent(jaccard) + (finished ? '' : '†'),
                fontWeight: 600,
                fontSize: side < 55 ? 10 : undefined,
                pointerEvents: 'none',
              }),
            ],
          };
        },
      },
    ],
    data,
    pagesOf,
  };
  return [figure];
}

function sizeBlock({ tables, last, unit }: Results): Block {
  const estimates = ofRound(tables.size, last);
  if (estimates.length === 0) {
    return paragraph(
      `The topic's size cannot be estimated ${inRound(last)}. That takes two engines with different indexes of the ` +
        `same scope, which share at least ten matching ${unit}s.`,
    );
  }
  const rows = estimates.filter(
    ({ scope, estimator }) =>
      estimator === 'chao2' || !estimates.some((other) => other.scope === scope && other.estimator === 'chao2'),
  );
  return {
    kind: 'grid',
    title: `The topic's size ${inRound(last)}, by capture and recapture`,
    note:
      `Engines favour the same ${unit}s, so each estimate is a lower bound.` +
      (rows.some(({ finished }) => !finished) ? ' † A search was cut short, which lowers it further.' : ''),
    head: ['Scope', 'Estimator', 'Engines', 'Returned', 'Estimate', '95% interval'],
    labels: 2,
    rows: rows.map(({ scope, estimator, sources, finished, seen, estimate, low, high }) => [
      scope,
      (estimator === 'chao2' ? 'Chao2' : 'Chapman') + (finished ? '' : ' †'),
      whole(sources.split(/[ +]/).length),
      whole(seen),
      whole(estimate),
      range(low, high, whole),
    ]),
  };
}

export function discoverySections(results: Results): Section[] {
  if (results.study.sources.length === 0) return [];
  const hasEngines = seriesOf(results, { engines: true }).length > 0;
  const blocks = [discoveryGrid(results), ...overlapFigure(results), ...(hasEngines ? [sizeBlock(results)] : [])];
  return [{ id: 'reach', title: 'How much the search reaches', blocks }];
}
