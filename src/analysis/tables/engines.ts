import { sum, sumOf } from '../../system/sum.js';
import { showsCoverage } from '../classify/pages.js';
import { timesCovered } from '../classify/statuses.js';
import { shareOf } from '../inference/intervals.js';
import { countsTally } from '../measures/drift/counts.js';
import { Flow, flowsTally } from '../measures/drift/flows.js';
import { Scan } from '../scan.js';
import type { Study, Tally } from '../study.js';
import { SOURCE, column, share, type Table } from './table.js';

interface Returns {
  /** For each source, how many pages it returned in exactly 0, 1, 2... rounds. */
  readonly byRounds: readonly (readonly number[])[];
  /** The pages that any engine returned in any round. */
  readonly union: number;
}

/** It counts a page only in the rounds in which the page matched. */
function returnsTally({ rounds, sources }: Study): Tally<Returns> {
  const isEngine = sources.map(showsCoverage);
  const byRounds = sources.map(() => Array.from({ length: rounds.length + 1 }, () => 0));
  let union = 0;
  return {
    add({ statuses }) {
      let isInUnion = false;
      byRounds.forEach((pages, s) => {
        let times = 0;
        for (const status of statuses[s] ?? []) times += timesCovered(status);
        pages[times] = (pages[times] ?? 0) + 1;
        if (times > 0 && isEngine[s]) isInUnion = true;
      });
      union += Number(isInUnion);
    },
    result: () => ({ byRounds, union }),
  };
}

type Rate = number | null;

export type EngineRow = Record<'returned' | 'droppable' | 'dropped' | 'recoverable' | 'recovered', number> &
  Record<'relativeCoverage' | 'dropRate' | 'dropRateMost' | 'dropRateLow' | 'dropRateHigh' | 'lagDays', Rate> & {
    source: string;
  };

export const ENGINE_NEEDS = [returnsTally, flowsTally, countsTally];

/** The engine that surely forgets fastest comes first, so that one loss among two pages does not lead. */
export function engineRows(scan: Scan): EngineRow[] {
  const { byRounds, union } = scan.resultOf(returnsTally);
  const rows = scan.study.sources.flatMap((source, s): EngineRow | [] => {
    if (!showsCoverage(source)) return [];
    const counts = scan.resultOf(countsTally)[s] ?? [];
    const flows = scan.resultOf(flowsTally)[s] ?? [];
    const { pages, moved, inDoubt } = Flow.sum(flows.flatMap((round) => round?.dropped ?? []));
    const interval = pages.total > 0 ? shareOf(moved, pages, inDoubt) : undefined;
    const returned = sum(byRounds[s]?.slice(1) ?? []);
    const daysWaited = sumOf(counts, (cell) => cell.daysWaited);
    const takenUp = sumOf(counts, (cell) => cell.takenUp);
    return {
      source: source.name,
      returned,
      relativeCoverage: share(returned, union),
      droppable: pages.total,
      dropped: Math.round(moved.total),
      dropRate: share(moved.total, pages.total),
      dropRateMost: share(moved.total + inDoubt.total, pages.total),
      dropRateLow: interval?.low ?? null,
      dropRateHigh: interval?.high ?? null,
      recoverable: sumOf(counts, ({ recovery }) => recovery.could),
      recovered: sumOf(counts, ({ recovery }) => recovery.did),
      lagDays: share(daysWaited, takenUp),
    };
  });
  return rows.sort((a, b) => (b.dropRateLow ?? -1) - (a.dropRateLow ?? -1));
}

export const engines: Table = {
  name: 'engines',
  rowFor: 'engine, over the whole period',
  columns: () => [
    SOURCE,
    column('returned', 'integer', 'Pages that it returned in any round while they matched.'),
    column('relativeCoverage', 'number', 'Their share of those that any engine returned (Bar-Ilan 2002).'),
    column('droppable', 'integer', 'Over all rounds, the matching pages that it had returned the round before.'),
    column('dropped', 'integer', 'Those that it no longer returned. From a sample of probes, the low end.'),
    column('dropRate', 'number', 'dropped / droppable.'),
    column('dropRateMost', 'number', 'The rate if it dropped every page whose absence is in doubt.'),
    column('dropRateLow', 'number', 'The start of a 95% interval that spans both rates.'),
    column('dropRateHigh', 'number', 'The end of that interval.'),
    column('recoverable', 'integer', 'Over all rounds, the matching pages that it had forgotten.'),
    column('recovered', 'integer', 'Those that it returned again.'),
    column('lagDays', 'number', "The mean days from a page's first match until this engine returned it, if it did."),
  ],
  rows: (study) => engineRows(new Scan(study, ENGINE_NEEDS)),
};

export type RecurrenceRow = { source: string; rounds: number; pages: number; share: number | null };

export function recurrenceRows(scan: Scan): RecurrenceRow[] {
  const { byRounds } = scan.resultOf(returnsTally);
  return scan.study.sources.flatMap(({ name, searches }, s) => {
    const counts = byRounds[s]?.slice(1, 1 + searches.filter(Boolean).length) ?? [];
    const returned = sum(counts);
    return counts.map((pages, place) => ({ source: name, rounds: place + 1, pages, share: share(pages, returned) }));
  });
}

export const recurrence: Table = {
  name: 'recurrence',
  rowFor: 'source and number of rounds (the self-overlap of Bar-Ilan 2002)',
  columns: () => [
    SOURCE,
    column('rounds', 'integer', 'A number of rounds.'),
    column('pages', 'integer', 'Pages that it returned, while they matched, in exactly so many rounds.'),
    column('share', 'number', 'Their share of all that it returned.'),
  ],
  rows: (study) => recurrenceRows(new Scan(study, [returnsTally])),
};
