import { entryOf } from '../../../system/maps.js';
import { capabilitiesOf } from '../../../model/search.js';
import { hostOf } from '../../../model/url.js';
import { STATUS, isCovered } from '../../classify/statuses.js';
import type { Study, Tally } from '../../study.js';
import { ROUND, SOURCE, column, share } from '../../tables/table.js';
import { crawlsOf } from './depths.js';
import { Unsupported, measureTable, type Measured } from '../measure.js';

type SiteCounts = { round: string; site: string; source: string; pages: number; returned: number; unknown: number };
export type SiteCoverageRow = SiteCounts & { coverage: number | null };

/**
 * Of a site's matching pages that a crawl found, the share that each engine returned. Its denominator owes nothing to
 * engines.
 */
export function siteCoverageTally(study: Study): Tally<Measured<SiteCoverageRow[]>> {
  const crawls = crawlsOf(study);
  const engines = study.sources.flatMap(({ name, profile }, place) =>
    capabilitiesOf(profile).showsCoverage ? { name, place } : [],
  );
  const rounds = study.rounds.map(() => new Map<string, SiteCounts>());
  return {
    add({ url, history, statuses }) {
      let host: string | undefined;
      for (const [t, counts] of crawls.length > 0 ? rounds.entries() : []) {
        if (history[t]?.outcome !== 'match' || !crawls.some((crawl) => history[t]?.sources.includes(crawl))) continue;
        host ??= hostOf(url).replace(/^www\./, '');
        for (const { name, place } of engines) {
          const status = statuses[place]?.[t];
          if (!status) continue;
          const blank = {
            round: study.label(t),
            site: host,
            source: name,
            pages: 0,
            returned: 0,
            unknown: 0,
          };
          const row = entryOf(counts, `${host} ${name}`, () => blank);
          row.pages += 1;
          row.returned += Number(isCovered(status));
          row.unknown += Number(status === STATUS.unknown);
        }
      }
    },
    result() {
      const rows = rounds.flatMap((counts) => [...counts].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row));
      if (rows.length === 0)
        return new Unsupported('This needs a round in which a crawl found a match and an engine was asked.');
      return rows.map((row) => ({ ...row, coverage: row.unknown > 0 ? null : share(row.returned, row.pages) }));
    },
  };
}

export const siteCoverage = measureTable({
  name: 'site-coverage',
  rowFor: 'round, crawled site and engine',
  columns: [
    ROUND,
    column('site', 'string', 'The host, without www.'),
    SOURCE,
    column('pages', 'integer', 'Its matching pages that a crawl found in this round.'),
    column('returned', 'integer', 'Those that the engine returned.'),
    column('unknown', 'integer', 'Those whose absence proves nothing, since its search was unfinished.'),
    column('coverage', 'number', 'returned / pages. Empty where some are unknown: that ratio is then a lower bound.'),
  ],
  rows: (study) => study.tally({ rows: siteCoverageTally(study) }).rows,
});
