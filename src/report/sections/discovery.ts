import { LEAST_SHARED, listsOf } from '../../analysis/measures/drift/topic-size.js';
import type { OverlapRow } from '../../analysis/tables/overlap.js';
import { COLOURS, shortened, textWidth } from '../charts/theme.js';
import { evenly, paragraph, type Block, type Figure, type Grid, type Section } from '../model.js';
import type { ReportPart } from '../parts.js';
import { ofRound, type Results } from '../results.js';
import { count, inRound, listed, percent, range, whole, type Selection } from '../../analysis/wording.js';
import { RETURNED, seriesOf } from './engine-figures.js';

function discoveryGrid({ tables, unit }: Results): Grid {
  const rows = evenly(tables.discovery, 12);
  const hasLists = rows.some(({ byListOrCrawl }) => byListOrCrawl);
  return {
    kind: 'grid',
    title: `How the matching ${unit}s were found`,
    // Where there are engines, the size estimate says more.
    detail: tables.size.length > 0,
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

function whyNoSize({ study, last, unit }: Results): string {
  const lists = listsOf(study, study.rounds.length - 1);
  const scopes = new Set(lists.map(({ scope }) => scope));
  const cannot = `The topic's size cannot be estimated ${inRound(last)}`;
  if (lists.length < 2) return `${cannot}. That needs finished searches of two engines with different indexes.`;
  if (scopes.size < lists.length)
    return `${cannot}: no two engines of one scope share ${LEAST_SHARED} matching ${unit}s.`;
  return (
    `${cannot}: the engines have different scopes (${[...scopes].join(', ')}). ` +
    'If two search the same collection, give both the same "scope" in the topic. It then holds for past rounds too.'
  );
}

function sizeBlock(results: Results): Block {
  const { tables, last, unit } = results;
  const rows = ofRound(tables.size, last).filter(({ estimator }) => estimator !== 'chao2');
  if (rows.length === 0) return paragraph(whyNoSize(results));
  const hasScopes = new Set(rows.map(({ scope }) => scope)).size > 1;
  return {
    kind: 'grid',
    title: `The topic's size ${inRound(last)}, from the engines' overlap`,
    note: `A pair whose estimate is much lower than the others favours the same ${unit}s.`,
    head: ['Engines', 'Returned', 'Estimate', '95% interval'],
    rows: rows.map(({ scope, estimator, sources, seen, estimate, lowBySite, highBySite }) => [
      (estimator === 'chapman' ? listed(sources.split(' ')) : 'All together') + (hasScopes ? ` (${scope})` : ''),
      whole(seen),
      whole(Math.max(estimate, lowBySite ?? 0)),
      range(lowBySite, highBySite, whole),
    ]),
  };
}

function discoverySections(results: Results): Section[] {
  if (results.study.sources.length === 0) return [];
  const hasEngines = seriesOf(results, { engines: true }).length > 0;
  const blocks = [...(hasEngines ? [sizeBlock(results)] : []), ...overlapFigure(results), discoveryGrid(results)];
  return [{ id: 'reach', title: 'How much of the topic was found', blocks }];
}

export const discoveryPart: ReportPart = { write: (results) => ({ sections: discoverySections(results) }) };
