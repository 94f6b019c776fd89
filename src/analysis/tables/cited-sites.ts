import { siteOf } from '../../model/url.js';
import { addTo, entryOf } from '../../system/maps.js';
import type { Study } from '../study.js';
import { ROUND, column, type Row, type Table } from './table.js';

interface Citations {
  readonly sites: Set<string>;
  pages: number;
  links: number;
}

/** How many distinct links a document has to each site but its own. */
function outwardLinks({ facts }: Study, document: number, address: string, own: string): Map<string, number> {
  const homes = [own, siteOf(address)];
  const counts = new Map<string, number>();
  for (const link of facts.links(document, address)) {
    const site = siteOf(link);
    if (!homes.includes(site)) addTo(counts, site);
  }
  return counts;
}

export const citedSites: Table = {
  name: 'cited-sites',
  rowFor: "round and site to which other sites' matching pages link",
  columns: () => [
    ROUND,
    column('site', 'string', 'The site that is cited: a registrable domain.'),
    column(
      'citingSites',
      'integer',
      'The sites whose matching pages link to it. A link in a template counts once here.',
    ),
    column('citingPages', 'integer', 'The matching pages that link to it.'),
    column('links', 'integer', 'Their distinct links to it, page by page.'),
    column('inTopic', 'boolean', 'Whether it has a matching page itself in the round.'),
  ],
  *rows(study) {
    const rounds = study.rounds.map(({ label }) => ({
      label,
      cited: new Map<string, Citations>(),
      matching: new Set<string>(),
    }));
    for (const { url, site, history } of study.pages()) {
      const known = new Map<number, Map<string, number>>();
      for (const [t, { cited, matching }] of rounds.entries()) {
        const { outcome, document, final } = history[t] ?? {};
        if (outcome !== 'match') continue;
        matching.add(site);
        if (document === undefined) continue;
        const address = final === undefined ? url : study.facts.url(final);
        for (const [target, links] of entryOf(known, document, () => outwardLinks(study, document, address, site))) {
          const citations = entryOf(cited, target, (): Citations => ({ sites: new Set(), pages: 0, links: 0 }));
          citations.sites.add(site);
          citations.pages += 1;
          citations.links += links;
        }
      }
    }
    for (const { label, cited, matching } of rounds) {
      yield* [...cited]
        .sort(([a, x], [b, y]) => y.sites.size - x.sites.size || y.pages - x.pages || (a < b ? -1 : 1))
        .map(([site, { sites, pages, links }]): Row => ({
          round: label,
          site,
          citingSites: sites.size,
          citingPages: pages,
          links,
          inTopic: matching.has(site),
        }));
    }
  },
};
