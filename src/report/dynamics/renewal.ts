import { mean } from '../../analysis/measures/measure.js';
import type { TurnoverRow } from '../../analysis/measures/dynamics/turnover.js';
import { share } from '../../analysis/tables/table.js';
import { sumOf } from '../../system/sum.js';
import { seriesColour } from '../charts/theme.js';
import { Timeline } from '../charts/timeline.js';
import { asDetail, paragraph, type Block } from '../model.js';
import { listed, percent, whole } from '../../analysis/wording.js';
import { figureOf, type Series } from '../charts/series.js';
import type { Dynamics } from './results.js';

type RenewalRow = Partial<TurnoverRow> & { round: string };
type Measure = Exclude<keyof TurnoverRow, 'round'>;

function summaryOf(rows: readonly RenewalRow[]): string {
  const meanOf = (measure: Measure): number | null => mean(rows.flatMap((row) => row[measure] ?? []));
  const parts = Object.entries({
    pages: meanOf('birthRate'),
    content: meanOf('newContent'),
    links: meanOf('newLinks'),
  });
  const known = parts.flatMap(([name, value]) => (value === null ? [] : `${percent(value)} of the ${name}`));
  const byNewSource = sumOf(rows, (row) => row.firstSeenByNewSource ?? 0);
  const aside =
    byNewSource > 0
      ? ` Of the ${whole(sumOf(rows, (row) => row.firstSeen ?? 0))} pages, ` +
        `only a new source found ${whole(byNewSource)}.`
      : '';
  return (
    `In an average round after the first, ${listed(known)} had not been seen before. ` +
    `First seen is not newly made.${aside}`
  );
}

export function renewalBlocks({ study, births, turnover, duplicates }: Dynamics): Block[] {
  const rows: readonly RenewalRow[] = turnover ?? births;
  if (rows.every(({ birthRate }) => birthRate === null)) return [];
  const kind = new Timeline(study.rounds);
  const series = (
    name: string,
    place: number,
    valueOf: (row: RenewalRow, t: number) => number | null | undefined,
  ): Series => ({
    name,
    colour: seriesColour(place),
    points: rows.map((row, t) => ({ x: row.round, y: valueOf(row, t) ?? null })),
  });
  const three = (...measures: Measure[]): Series[] =>
    ['Pages', 'Content', 'Links'].map((name, place) => series(name, place, (row) => row[measures[place] ?? 'matches']));
  const sample = rows[0]?.shingleSample ?? 1;
  const note =
    turnover &&
    `Content is counted in runs of 50 words${sample < 1 ? `, of which 1 in ${whole(1 / sample)} was followed` : ''}.`;
  const hasTexts = rows.some(({ shingles }) => shingles);
  return [
    paragraph(summaryOf(rows)),
    ...figureOf(
      { id: 'turnover', title: 'What is new, and what is left of the first round', note: hasTexts ? note : undefined },
      [
        { title: 'Never seen before', kind, series: three('birthRate', 'newContent', 'newLinks') },
        {
          title: 'Left of the first round',
          kind,
          most: 1,
          series: three('survival', 'contentSurvival', 'linkSurvival'),
        },
      ],
    ),
    ...asDetail(
      figureOf({ id: 'links-and-sizes', title: 'Links, sizes and copies' }, [
        {
          title: 'Links never seen before',
          kind,
          series: [
            series('On old pages', 3, (row) => row.newLinksOnOldPages),
            series('On new pages', 5, (row) => row.newLinksOnNewPages),
          ],
        },
        { title: 'Mean words in a page', kind, amounts: true, series: [series('Words', 0, (row) => row.meanWords)] },
        duplicates?.some(Boolean) && {
          title: 'Pages with the text of another',
          kind,
          series: [series('Duplicates', 0, (row, t) => share(duplicates[t] ?? 0, row.matches ?? 0))],
        },
      ]),
    ),
  ];
}
