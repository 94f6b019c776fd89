import { entryOf } from '../../system/maps.js';
import type { Outcome } from '../../model/outcome.js';
import type { Study, Tally } from '../study.js';
import { ROUND, column, type Table } from './table.js';

export type ReasonRow = {
  round: string;
  outcome: Outcome;
  reason: string | null;
  pages: number;
  matchedBefore: number;
};

export function reasonsTally({ rounds }: Study): Tally<ReasonRow[]> {
  const byReason = (): Map<string | null, ReasonRow> => new Map();
  const all = rounds.map(({ label }) => ({
    label,
    outcomes: { 'no-match': byReason(), inaccessible: byReason(), unknown: byReason() },
  }));
  return {
    add({ history, fates }) {
      all.forEach(({ label, outcomes }, t) => {
        const { outcome = 'match', reason = null } = history[t] ?? {};
        if (outcome === 'match') return;
        const blank = (): ReasonRow => ({ round: label, outcome, reason, pages: 0, matchedBefore: 0 });
        const row = entryOf(outcomes[outcome], reason, blank);
        row.pages += 1;
        if (fates[t]) row.matchedBefore += 1;
      });
    },
    result: () =>
      all.flatMap(({ outcomes }) =>
        Object.values(outcomes).flatMap((rows) =>
          [...rows.values()].sort((a, b) => b.pages - a.pages || ((a.reason ?? '') < (b.reason ?? '') ? -1 : 1)),
        ),
      ),
  };
}

export const reasons: Table = {
  name: 'reasons',
  rowFor: 'round, outcome other than match, and reason',
  columns: () => [
    ROUND,
    column('outcome', 'string', 'no-match, inaccessible or unknown.'),
    column('reason', 'string', 'Why the pages were inaccessible or unknown.'),
    column('pages', 'integer', 'Pages with this outcome and reason.'),
    column('matchedBefore', 'integer', 'Those that matched in an earlier round.'),
  ],
  rows: (study) => study.tally({ rows: reasonsTally(study) }).rows,
};
