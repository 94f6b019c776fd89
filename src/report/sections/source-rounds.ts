import type { DriftRow } from '../../analysis/tables/drift.js';
import type { Grid } from '../model.js';
import { hasChanged, type Results } from '../results.js';
import { NONE, capitalised, count, percent, range, whole, type Phrase } from '../../analysis/wording.js';
import { RETURNED, type SourceSeries } from './engine-figures.js';

/** A table of up to so many rows is shown whole. A longer one is folded, behind the rounds that matter most. */
const FEW_ROWS = 12;
const MOST_ROWS = 32;
const ROUNDS_SHOWN = { least: 4, most: 12 };

function cellsOf(row: DriftRow): Phrase[] {
  const { round, source } = row;
  const status = (name: 'recovered' | 'missed'): Phrase => count(row[name], { round, source, status: name });
  const bounded = (name: 'forgotten' | 'uncovered', high: number): Phrase =>
    high === row[name]
      ? count(high, { round, source, status: name })
      : { text: range(row[name], high, whole), pages: { round, source, status: `${name},maybe-${name}` } };
  return [
    round + (row.finished ? '' : ' †') + (row.change === 'reconfigured' ? ' ‡' : ''),
    count(row.returned, { round, source, status: RETURNED }),
    range(row.coverage, row.coverageHigh, percent),
    row.panel > 0 ? range(row.dropped, row.droppedHigh, whole) : NONE,
    row.panel > 0 ? whole(row.caughtUp) : NONE,
    bounded('forgotten', row.forgottenHigh),
    status('recovered'),
    status('missed'),
    bounded('uncovered', row.uncovered + row.unknown - (row.forgottenHigh - row.forgotten)),
  ];
}

function gridOf(
  title: string,
  heading: string,
  shown: readonly (readonly DriftRow[])[],
  leftOut: string | false,
): Grid {
  const any = (test: (row: DriftRow) => unknown): boolean => shown.flat().some(test);
  const notes = [
    'Dropped and caught up: since the round before. Missed: returned at last, after other sources. ' +
      'Uncovered: never returned.',
    any(({ finished }) => !finished) && '† The search was cut short, so what it did not return is given as a range.',
    any(({ change }) => change === 'reconfigured') && '‡ The source was reconfigured.',
    leftOut,
  ];
  return {
    kind: 'grid',
    title,
    note: notes.filter(Boolean).join(' ') || undefined,
    // prettier-ignore
    head: [
      heading, 'Round', 'Returned', 'Coverage', 'Dropped', 'Caught up', 'Forgotten', 'Recovered', 'Missed', 'Uncovered',
    ],
    labels: 2,
    rows: shown.flatMap((rows) => rows.map((row, place) => [place === 0 ? row.source : '', ...cellsOf(row)])),
  };
}

/** Each source's counts, round by round. `what` names one of them, as in `engine`. */
export function sourceRoundsGrids(results: Results, what: string, series: readonly SourceSeries[]): Grid[] {
  const heading = capitalised(what);
  const most = Math.max(ROUNDS_SHOWN.least, Math.min(ROUNDS_SHOWN.most, Math.floor(MOST_ROWS / series.length)));
  const latest = series.map(({ rows }) => rows.slice(-most));
  const isCut = series.some(({ rows }) => rows.length > most);
  const all = gridOf(`Each ${what}, round by round`, heading, latest, isCut && `The last ${most} rounds are shown.`);
  if (all.rows.length <= FEW_ROWS) return [all];

  const isChange = (row: DriftRow): boolean => hasChanged(results, row);
  const notable = series.map(({ rows }) =>
    rows.filter((row) => row === rows.at(-1) || isChange(row)).slice(-ROUNDS_SHOWN.least),
  );
  const title = `Each ${what} in its last round${notable.flat().some(isChange) ? ', and where it changed' : ''}`;
  return [gridOf(title, heading, notable, 'The drift table has every round.'), { ...all, detail: true }];
}
