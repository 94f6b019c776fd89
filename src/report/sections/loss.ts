import { NO_FATES, type CohortRow } from '../../analysis/tables/cohorts.js';
import { share } from '../../analysis/tables/table.js';
import { sumOf } from '../../system/sum.js';
import { curves } from '../charts/curves.js';
import { seriesColour } from '../charts/theme.js';
import { Timeline } from '../charts/timeline.js';
import { evenly, type Figure, type Grid, type Section } from '../model.js';
import type { ReportPart } from '../parts.js';
import { ofRound, type Results } from '../results.js';
import { count, whole, type Selection } from '../../analysis/wording.js';
import { reasonsFigure } from './reasons-figure.js';

/** The lines of the paper's Table 2, and ours for what is not known. */
const LINES = [
  { column: 'trel', label: 'trel (never lapsed)', pages: { fate: 'trel' } },
  { column: 'intermittent', label: 'intermittent', pages: { fate: 'intermittent' } },
  { column: 'inaccessible', label: 'inaccessible/disappeared', pages: { outcome: 'inaccessible' } },
  { column: 'noMatch', label: 'term not in document', pages: { outcome: 'no-match' } },
  { column: 'unknown', label: 'unknown', pages: { fate: 'unknown' } },
] as const;

const MOST_COHORTS = 8;

/** One cohort, or several in a row where a study has too many to show. It is followed from the last of them. */
interface Pool {
  readonly name: string;
  readonly size: number;
  readonly pages: Selection;
  readonly rows: readonly CohortRow[];
}

const sizeOf = (row: CohortRow): number => sumOf(LINES, ({ column }) => row[column]);

function poolOf({ tables }: Results, cohorts: readonly string[]): Pool {
  const members = new Set(cohorts);
  const pooled = tables.cohorts.filter(({ cohort }) => members.has(cohort));
  const first = pooled[0]?.since;
  const last = cohorts.at(-1) ?? '';
  const name = first === last ? last : `up to ${last}`;
  const rows = new Map<string, CohortRow>();
  for (const row of pooled) if (row.cohort === last) rows.set(row.round, { ...row, cohort: name, ...NO_FATES });
  for (const part of pooled) {
    const row = rows.get(part.round);
    for (const { column } of LINES) if (row) row[column] += part[column];
  }
  const pages = { cohort: first, lastCohort: first === last ? undefined : last };
  return { name, size: sumOf([...rows.values()].slice(0, 1), sizeOf), pages, rows: [...rows.values()] };
}

/** The cohorts that have been revisited. The first always stands alone. */
function poolsOf(results: Results): Pool[] {
  const firsts = results.tables.cohorts.filter(({ cohort, round }) => cohort === round && cohort !== results.last);
  const [first, ...later] = firsts.map(({ cohort }) => cohort);
  const each = Math.ceil(later.length / (MOST_COHORTS - 1));
  const pools = later.flatMap((_, place) => (place % each === 0 ? [later.slice(place, place + each)] : []));
  return first === undefined ? [] : [[first], ...pools].map((cohorts) => poolOf(results, cohorts));
}

const poolingNote = (pools: readonly Pool[]): string =>
  pools.some(({ pages }) => pages.lastCohort)
    ? ' Later cohorts are pooled, each pool taking up where the last left off.'
    : '';

function survivalFigure({ study, unit }: Results, pools: readonly Pool[]): Figure {
  const data = pools.flatMap(({ size: pages, rows }) =>
    rows.map(({ cohort, round, trel, intermittent, unknown }) => {
      const matches = trel + intermittent;
      const low = matches / pages;
      const high = (matches + unknown) / pages;
      return { cohort, round, pages, matches, unknown, survival: share(matches, pages - unknown), low, high };
    }),
  );
  function pagesOf({ cohort, round }: (typeof data)[number], column: string): Selection | undefined {
    const { pages } = pools.find(({ name }) => name === cohort) ?? {};
    return { pages, matches: { ...pages, round, outcome: 'match' }, unknown: { ...pages, round, outcome: 'unknown' } }[
      column
    ];
  }
  const lines = pools.map(({ name }, place) => ({
    name,
    colour: seriesColour(place),
    points: data
      .filter(({ cohort }) => cohort === name)
      .map((row) => ({ ...row, value: row.survival, pages: pagesOf(row, 'matches') ?? {} })),
  }));
  return {
    kind: 'figure',
    id: 'survival',
    title: 'The share of each cohort that still matches',
    note:
      `A cohort is the ${unit}s that first matched in one round. Shares are of known outcomes` +
      (data.some(({ unknown }) => unknown) ? '; a pale bar spans what the unknown ones leave possible.' : '.') +
      poolingNote(pools),
    charts: [curves(new Timeline(study.rounds), lines)],
    data,
    pagesOf,
  };
}

function cohortsGrid({ study, unit }: Results, pools: readonly Pool[]): Grid {
  const later = study.rounds.slice(1).map(({ label }) => label);
  const rounds = evenly(later, Math.max(...later.map(({ length }) => length)) > 7 ? 5 : 8);
  const hasUnknown = pools.some(({ rows }) => rows.some(({ unknown }) => unknown));
  const lines = LINES.filter(({ column }) => column !== 'unknown' || hasUnknown);
  return {
    kind: 'grid',
    title: 'What became of each cohort',
    note:
      `Matching ${unit}s are trel or intermittent (back after a lapse).` +
      poolingNote(pools) +
      (rounds.length < later.length ? ' Rounds are shown at even steps; the cohorts table has all.' : ''),
    head: ['First identified in', '', ...rounds],
    labels: 2,
    rows: pools.flatMap(({ name, size, pages: pool, rows }) =>
      lines.map(({ column, label, pages }, line) => [
        line === 0 ? { text: `${name} (total ${whole(size)})`, pages: pool } : '',
        label,
        ...rounds.map((round) => {
          const [row] = ofRound(rows.slice(1), round);
          return row ? count(row[column], { ...pool, round, ...pages }) : '';
        }),
      ]),
    ),
  };
}

function lossSections(results: Results): Section[] {
  const pools = poolsOf(results);
  if (pools.length === 0) return [];
  const blocks = [survivalFigure(results, pools), cohortsGrid(results, pools), ...reasonsFigure(results)];
  return [{ id: 'loss', title: 'What was lost', blocks }];
}

export const lossPart: ReportPart = { write: (results) => ({ sections: lossSections(results) }) };
