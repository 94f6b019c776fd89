import type { History, Observation } from '../../../model/facts.js';
import { addTo } from '../../../system/maps.js';
import { sum } from '../../../system/sum.js';
import type { Study, Tally } from '../../study.js';
import { cohortPeriodsOf } from '../../tables/cohort-periods.js';
import { PAGE_URL, ROUND, column, share, type Table } from '../../tables/table.js';

const SHAPES = ['appeared', 'departed', 'plateau', 'resurrected'] as const;
export type Shape = (typeof SHAPES)[number];

const symbolOf = (seen: Observation | undefined): string =>
  seen?.outcome === 'match' ? '1' : seen?.outcome === 'unknown' ? '?' : '0';

/**
 * The appearance trace: 1 for a match, 0 for a lapse or not yet found, ? for unknown (Bordino and others 2008, 4.1).
 */
export function traceOf(history: History): string {
  let trace = '';
  for (const seen of history) trace += symbolOf(seen);
  return trace;
}

/** Gap filling: up to `width` lapses between two matches become matches (Bordino and others 2008, 4.5). */
const withGapsFilled = (trace: string, width = 0): string =>
  width === 0
    ? trace
    : trace.replace(/(?<=1)[0?]+(?=1)/g, (gap) =>
        gap.split('0').length - 1 <= width ? gap.replaceAll('0', '1') : gap,
      );

/**
 * Ignoring ?: appeared is 0*1+, departed 1+0+, plateau 0+1+0+, and all else resurrected (Bordino and others 2008,
 * 4.4.1).
 */
export function shapeOf(trace: string): Shape {
  const known = trace.replaceAll('?', '');
  if (known.includes('01', known.indexOf('1'))) return 'resurrected';
  if (known.endsWith('1')) return 'appeared';
  return known.startsWith('1') ? 'departed' : 'plateau';
}

/** The share of 1s among the known outcomes from the first match to the last (Bordino and others 2008, 4.3). */
function persistenceOf(trace: string): number {
  const life = trace.slice(trace.indexOf('1'), trace.lastIndexOf('1') + 1).replaceAll('?', '');
  return life.replaceAll('0', '').length / life.length;
}

/** The place of the first lapse after the last match, or -1. */
export const finalLapseOf = (trace: string): number => trace.indexOf('0', trace.lastIndexOf('1'));

/** How many pages have each trace. Pages are many and their traces few, so the measures below start from this. */
export type TraceCounts = ReadonlyMap<string, number>;

export function tracesTally(): Tally<TraceCounts> {
  const counts = new Map<string, number>();
  return {
    add({ cohort, history }) {
      if (cohort < 0) return;
      const trace = traceOf(history);
      addTo(counts, trace);
    },
    result: () => counts,
  };
}

const traceCountsOf = (study: Study): TraceCounts => study.tally({ counts: tracesTally() }).counts;

export type ShapeRow = { shape: Shape; pages: number; share: number | null; persistence: number | null };

/** The pages of each shape (Bordino and others 2008, Tables 4 and 8). */
export function shapesOf(counts: TraceCounts, fillGaps?: number): ShapeRow[] {
  const filled = [...counts].map(([trace, pages]) => ({ trace: withGapsFilled(trace, fillGaps), pages }));
  const total = sum([...counts.values()]);
  return SHAPES.map((shape) => {
    const ofShape = filled.filter(({ trace }) => shapeOf(trace) === shape);
    const pages = sum(ofShape.map((each) => each.pages));
    const persistence = sum(ofShape.map((each) => each.pages * persistenceOf(each.trace)));
    return { shape, pages, share: share(pages, total), persistence: share(persistence, pages) };
  });
}

export type RoundOverlapRow = { round: string; other: string; pages: number; share: number | null; unknown: number };

/** Round overlap: the pages that match in both of two rounds (Bordino and others 2008, Table 2). */
export function* roundOverlapOf(
  counts: TraceCounts,
  { rounds, view }: Study,
  places: readonly number[],
): Iterable<RoundOverlapRow> {
  const filled = [...counts].map(([trace, pages]) => ({ trace: withGapsFilled(trace, view.fillGaps), pages }));
  for (const [i, t] of places.entries()) {
    const matching = filled.filter(({ trace }) => trace[t] === '1');
    for (const u of places.slice(i)) {
      const later = { '0': 0, '1': 0, '?': 0 };
      for (const { trace, pages } of matching) later[trace[u] as keyof typeof later] += pages;
      const round = rounds[t]?.label ?? '';
      const other = rounds[u]?.label ?? '';
      yield { round, other, pages: later[1], share: share(later[1], later[1] + later[0]), unknown: later['?'] };
    }
  }
}

const SHAPE = column('shape', 'string', 'appeared, departed, plateau or resurrected.');

export const traces: Table = {
  name: 'traces',
  rowFor: 'page with a cohort: the rounds in which it matched',
  columns: () => [
    PAGE_URL,
    column('trace', 'string', 'For each round: 1 for a match, 0 for a lapse or not yet found, ? for unknown.'),
    SHAPE,
    column('persistence', 'number', 'The share of matches among its known outcomes, from its first match to its last.'),
    column('disappearedAt', 'string', 'The round of the lapse from which it never returned.'),
    column('cohort', 'string', 'The first round in which it matched.'),
  ],
  *rows(study) {
    const labelOf = (round: number): string | null => study.rounds[round]?.label ?? null;
    for (const { url, cohort, history } of study.pages()) {
      if (cohort < 0) continue;
      const trace = withGapsFilled(traceOf(history), study.view.fillGaps);
      const shape = shapeOf(trace);
      const persistence = persistenceOf(trace);
      yield { url, trace, shape, persistence, disappearedAt: labelOf(finalLapseOf(trace)), cohort: labelOf(cohort) };
    }
  },
};

export const shapes: Table = {
  name: 'shapes',
  rowFor: 'shape of trace',
  columns: () => [
    SHAPE,
    column('pages', 'integer', 'Pages whose trace has this shape.'),
    column('share', 'number', 'Their share of the pages with a cohort.'),
    column('persistence', 'number', 'Their mean persistence.'),
  ],
  rows: (study) => shapesOf(traceCountsOf(study), study.view.fillGaps),
};

export const roundOverlap: Table = {
  name: 'round-overlap',
  rowFor: 'pair of rounds, or in a long study of those that end a period',
  columns: () => [
    ROUND,
    column('other', 'string', 'The same round, or a later one.'),
    column('pages', 'integer', 'Pages that match in both.'),
    column('share', 'number', "Their share of the round's matches whose outcome in the other is known."),
    column('unknown', 'integer', "The round's matches whose outcome in the other is unknown."),
  ],
  rows(study) {
    const ends = new Set(cohortPeriodsOf(study).map(({ last }) => last));
    return roundOverlapOf(traceCountsOf(study), study, [...ends]);
  },
};
