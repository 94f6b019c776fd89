import type { Copy } from '../../model/facts.js';
import { isLapse } from '../../model/outcome.js';
import type { Page } from '../classify/pages.js';
import type { Study } from '../study.js';
import { ROUND, column, datetime, type Table } from '../tables/table.js';

/**
 * The places of a lost page's last match, and of the first lapse after it. A page is lost if it has not matched
 * since.
 */
export function lossOf({ history, cohort }: Page): { lastMatch: number; lapse: number } | undefined {
  if (cohort < 0) return undefined;
  const lastMatch = history.findLastIndex((seen) => seen?.outcome === 'match');
  const lapse = history.findIndex((seen, t) => t > lastMatch && isLapse(seen?.outcome));
  return lapse < 0 ? undefined : { lastMatch, lapse };
}

/** What `copies` found for a page: the newest copy of any of its URLs. It gives nothing if none was looked for. */
export function copyOf({ facts }: Study, { urls }: Pick<Page, 'urls'>): Copy | undefined {
  const copies = urls.flatMap(({ id }) => facts.copy(id) ?? []);
  return copies.sort((a, b) => (b.at ?? 0) - (a.at ?? 0))[0];
}

export const copies: Table = {
  name: 'copies',
  rowFor: 'lost page, with its last good capture in a web archive',
  columns: () => [
    column('url', 'string', 'The page.'),
    column('date', 'datetime', 'When the copy was captured.'),
    column('copy', 'string', 'The address of its last capture that matches. Empty if none was found.'),
    { ...ROUND, description: 'The round in which it was lost.' },
    column('checked', 'datetime', 'When "topictrail copies" looked for it. Empty if it has not.'),
  ],
  *rows(study) {
    for (const page of study.pages()) {
      const loss = lossOf(page);
      if (!loss) continue;
      const copy = copyOf(study, page);
      yield {
        url: page.url,
        date: copy?.at === undefined ? null : datetime(copy.at),
        copy: copy?.address ?? null,
        round: study.rounds[loss.lapse]?.label ?? null,
        checked: copy ? datetime(copy.checkedAt) : null,
      };
    }
  },
};
